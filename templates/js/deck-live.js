/** The width of a slide in the units of its layout. */
const SLIDE_WIDTH = 1280;

/**
 * The stepper's button for each key that both a stepper and the deck use.
 * @type {Record<string, string>}
 */
const STEPPER_ACTIONS = { ArrowRight: "forward", ArrowLeft: "back", Home: "start", End: "answer", f: "fold" };

/**
 * Gives each live block its styles for a slide, and scales it with its slide.
 * @param {string} styles
 */
export function setUpLiveBlocks(styles) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  const observer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const { style } = /** @type {HTMLElement} */ (target);
      style.setProperty("--slide-scale", `${contentRect.width / SLIDE_WIDTH}`);
    }
  });
  for (const embed of document.querySelectorAll("stonetrace-embed")) {
    embed.shadowRoot?.adoptedStyleSheets.push(sheet);
    observer.observe(/** @type {Element} */ (embed.closest(".canvas")));
  }
}

/**
 * A focused stepper keeps a key only while its action is available, so the arrow keys turn the slide again at
 * its first and its last step.
 * @param {KeyboardEvent} event
 */
export function isKeyForLiveBlock(event) {
  const target = /** @type {Element} */ (event.composedPath()[0]);
  if (!target.closest?.(".live") || event.key.startsWith("Page")) return false;
  if (target.matches("input:not([type])") || (target.matches("select") && /Up|Down/.test(event.key)))
    return true;
  const stepper = target.closest(".stepper");
  if (event.key === " ") return stepper !== null || target.matches("button");
  const action = STEPPER_ACTIONS[event.key] ?? STEPPER_ACTIONS[event.key.toLowerCase()];
  return Boolean(stepper?.querySelector(`[data-action="${action}"]:not([aria-disabled="true"])`));
}

export function releaseFocus() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
