import { createHistoryWriter } from "./address.js";
import { isKeyForLiveBlock, releaseFocus, setUpLiveBlocks } from "./deck-live.js";

/** How often the notes window asks the deck for its position, in milliseconds. */
const POLL_INTERVAL = 400;

/** These keys affect one window only, so the notes window does not pass them to the projector's. */
const WINDOW_KEYS = ["n", "s", "f"];

/**
 * Shows one slide at a time. Without this script the slides are below each other, with their notes.
 * @param {string} liveStyles the CSS of a live block on a slide
 */
export function present(liveStyles) {
  const slides = [...document.querySelectorAll(".slide")];
  const bodyClasses = document.body.classList;
  /** The current slide, and how many of its incremental list items are shown. */
  let position = { slide: 0, fragmentCount: 0 };
  /** The notes are this same file in another window. There, this is the window of the deck. */
  const deckWindow = location.search === "?notes" ? /** @type {Window | null} */ (opener) : null;
  /** @type {Window | null} */
  let notesWindow = null;
  const writeAddress = createHistoryWriter(() => `#${position.slide + 1}`).schedule;

  /** @param {number} index */
  const listFragments = (index) => [...(slides[index]?.querySelectorAll(".fragment") ?? [])];

  /**
   * @param {number} index
   * @param {number} fragmentCount
   */
  const showSlide = (index, fragmentCount = 0) => {
    const slide = Math.max(0, Math.min(slides.length - 1, index));
    position = { slide, fragmentCount };
    for (const [other, element] of slides.entries()) {
      element.classList.toggle("current", other === slide);
      element.classList.toggle("next", other === slide + 1);
    }
    for (const [other, fragment] of listFragments(slide).entries())
      fragment.classList.toggle("pending", other >= fragmentCount);
    bodyClasses.toggle("at-start", slide === 0);
    writeAddress();
    notesWindow?.postMessage(position, "*");
  };

  const goForward = () => {
    const { slide, fragmentCount } = position;
    if (fragmentCount < listFragments(slide).length) showSlide(slide, fragmentCount + 1);
    else if (slide + 1 < slides.length) showSlide(slide + 1);
  };
  const goBack = () => {
    const { slide, fragmentCount } = position;
    if (fragmentCount > 0) showSlide(slide, fragmentCount - 1);
    else showSlide(slide - 1, listFragments(slide - 1).length);
  };

  /** @type {Record<string, () => void>} */
  const actions = {
    ArrowRight: goForward,
    ArrowDown: goForward,
    PageDown: goForward,
    " ": goForward,
    ArrowLeft: goBack,
    ArrowUp: goBack,
    PageUp: goBack,
    Home: () => showSlide(0),
    End: () => showSlide(slides.length, listFragments(slides.length - 1).length),
    n: () => bodyClasses.toggle("with-notes"),
    f: () =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
    s() {
      notesWindow = open("?notes", "notes", "popup,width=1000,height=680");
    },
  };

  /** @param {string} key */
  const runAction = (key) => {
    if (!deckWindow) actions[key]();
    else if (!WINDOW_KEYS.includes(key)) deckWindow.postMessage({ key }, "*");
  };

  /** @param {KeyboardEvent} event */
  const handleKey = (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Escape") releaseFocus();
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;
    const isOnButton = event.target instanceof Element && event.target.matches("button");
    if (isKeyForLiveBlock(event) || (key === " " && isOnButton)) return;
    event.preventDefault();
    event.stopPropagation();
    runAction(key);
  };

  /** @param {MessageEvent} event */
  const handleMessage = ({ source, data }) => {
    const sender = /** @type {Window | null} */ (source);
    if (deckWindow && sender === deckWindow) return showSlide(Number(data.slide), Number(data.fragmentCount));
    if (deckWindow || sender?.opener !== self) return;
    notesWindow = sender;
    if (Object.hasOwn(actions, data.key)) actions[data.key]();
    notesWindow?.postMessage(position, "*");
  };

  const followAddress = () => showSlide((Number.parseInt(location.hash.slice(1), 10) || 1) - 1);
  // In the capture phase, because a live block stops the keys that it listens to.
  addEventListener("keydown", handleKey, true);
  addEventListener("hashchange", followAddress);
  addEventListener("message", handleMessage);
  if (deckWindow) setInterval(() => deckWindow.postMessage({}, "*"), POLL_INTERVAL);
  bindClicks(runAction);
  setUpLiveBlocks(liveStyles);
  document.querySelector("nav")?.removeAttribute("hidden");
  bodyClasses.add("presenting");
  bodyClasses.toggle("for-speaker", deckWindow !== null);
  followAddress();
}

/** @param {(key: string) => void} runAction */
function bindClicks(runAction) {
  /** @param {MouseEvent} event */
  const isOnControl = ({ target }) => target instanceof Element && target.closest(".runs, a") !== null;
  for (const stage of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".stage"))) {
    // The second click of a double click would select a word.
    stage.addEventListener("mousedown", (event) => {
      if (event.detail > 1 && !isOnControl(event)) event.preventDefault();
    });
    stage.addEventListener("click", (event) => {
      if (isOnControl(event) || getSelection()?.type === "Range") return;
      runAction(event.clientX < innerWidth / 4 ? "ArrowLeft" : "ArrowRight");
    });
  }
  for (const button of document.querySelectorAll("button")) {
    button.addEventListener("click", (event) => {
      // After a click, Space should turn the slide, and not press the button again.
      if (event.detail > 0) button.blur();
      runAction(button.dataset.key ?? "");
    });
  }
}
