import { createHistoryWriter } from "./address.js";
import { all } from "./dom.js";
import { captureReaderState, getStoredReaderState, restoreReaderState, watchReader } from "./reader-state.js";

/** @import {Stepper} from "./stepper.js" */

/** @param {URLSearchParams} settings */
export const stepIn = (settings) => Number(settings.get("step")?.match(/^\d+$/) ?? 0);

/**
 * Keeps `#step=N&method=M` and the stepper in agreement, and the reader's state in the history. An embed does
 * neither, because its page's address and history belong to the host.
 * @param {HTMLElement} article
 * @param {Stepper} stepper
 */
export function linkToAddress(article, stepper) {
  const { lesson, widget } = stepper;
  let hasStepped = false;
  /** @type {{method: string, step: number} | null} Where the stepper was before a link moved it. Back returns there. */
  let beforeLink = null;
  const getHash = () => {
    const step = stepper.isPresent() ? [`step=${stepper.step}`] : [];
    const method = stepper.method === lesson.method ? [] : [`method=${stepper.method}`];
    return hasStepped ? `#${[...step, ...method].join("&")}` : location.hash;
  };
  const readAddress = () => {
    const settings = new URLSearchParams(location.hash.slice(1));
    if (settings.has("step") || settings.has("method")) {
      // After Back or Forward, the browser restores the scroll position.
      const isNewEntry = !getStoredReaderState();
      if (isNewEntry) beforeLink ??= { method: stepper.method, step: stepper.step };
      stepper.switchTo(settings.get("method") ?? "", stepIn(settings));
      if (isNewEntry) {
        widget.scrollIntoView({ block: "start" });
        widget.focus({ preventScroll: true });
      }
    } else if (!location.hash && beforeLink) {
      stepper.switchTo(beforeLink.method, beforeLink.step);
      beforeLink = null;
    } else stepper.play(false);
    hasStepped = false;
  };
  const storedState = getStoredReaderState();
  if (storedState) restoreReaderState(article, stepper, storedState);
  else readAddress();
  const writer = createHistoryWriter(getHash, () => captureReaderState(article, stepper));
  widget.addEventListener("step", () => {
    hasStepped = true;
    writer.schedule();
  });
  addEventListener("popstate", readAddress);
  watchReader(writer);
}

/** Marks the section that is being read in the contents bar. */
export function followContents() {
  const watcher = new IntersectionObserver(
    (entries) => {
      const section = entries.find((entry) => entry.isIntersecting)?.target;
      for (const link of section ? all(document, ".contents a") : []) {
        link.ariaCurrent = link.getAttribute("href") === `#${section?.id}` ? "location" : null;
        if (link.ariaCurrent) link.parentElement?.scrollTo({ left: link.offsetLeft - 60 });
      }
    },
    { rootMargin: "-20% 0px -79% 0px" },
  );
  for (const section of all(document, "section[id]")) watcher.observe(section);
  return watcher;
}

/** After Back, a browser restores what was typed for the next lesson, above this one. */
export function resetFormsOnReturn() {
  addEventListener("pageshow", () => {
    for (const form of document.forms) if (form.matches(".settings")) form.reset();
  });
}

/**
 * A field of one line would make spaces of pasted line ends, and so a pile of a count above the row. They
 * become the sign that `request/form.rs` reads as one.
 */
export function keepPastedLines() {
  for (const piles of all(document, '.settings [name="piles"]')) {
    piles.addEventListener("paste", (event) => {
      const lines =
        event.clipboardData
          ?.getData("text")
          .trimEnd()
          .split(/\r\n?|\n/) ?? [];
      if (lines.length < 2) return;
      event.preventDefault();
      // Unlike setting the value, this can be undone, and tells those who listen.
      document.execCommand("insertText", false, lines.join("\u21b5"));
    });
  }
}
