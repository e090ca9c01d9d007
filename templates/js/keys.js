import { all, part } from "./dom.js";

/** @type {Record<string, string>} */
const KEYS = {
  arrowright: "forward",
  arrowleft: "back",
  home: "start",
  end: "answer",
  o: "over",
  u: "out",
  h: "hit",
  b: "best",
  " ": "play",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
  f: "fold",
};

/**
 * Keys work while the focus is in the stepper, so that several can share a page with the site's own keys.
 * @param {HTMLElement} widget
 * @param {Record<string, () => void>} actions
 */
export function bindKeys(widget, actions) {
  /** @param {number} by */
  const changeSpeed = (by) => {
    const speed = /** @type {HTMLSelectElement} */ (part(widget, "speed"));
    if (speed.options[speed.selectedIndex + by]) speed.selectedIndex += by;
    speed.dispatchEvent(new Event("change"));
  };
  const nextMethod = () => {
    const methods = all(widget, "[data-method]");
    methods[(methods.findIndex((method) => method.ariaPressed === "true") + 1) % methods.length]?.click();
  };
  /** @type {Record<string, () => void>} */
  const switches = {
    p: () => part(widget, "predicts")?.click(),
    c: () => part(widget, "shows-code")?.click(),
    m: nextMethod,
    "[": () => changeSpeed(-1),
    "]": () => changeSpeed(1),
  };
  widget.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [target, key] = [/** @type {HTMLElement} */ (event.target), event.key.toLowerCase()];
    /** @type {(() => void) | undefined} */
    const act = switches[key] ?? actions[KEYS[key]];
    const isTyping = target.matches("select, input:not([type])");
    // Sites turn the page on an arrow key, and open their search on a letter.
    if (key in switches || key in KEYS || isTyping) event.stopPropagation();
    if (!act || isTyping || (key === " " && target.matches("button, input, summary"))) return;
    event.preventDefault();
    act();
  });
}
