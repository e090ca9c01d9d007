import { inflate } from "./packed.js";
import { watchPictures } from "./scrolling.js";

/**
 * Whether a colour in any notation is light. Only painting it converts them all.
 * @param {string} colour
 */
function isLight(colour) {
  const brush = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!brush) return false;
  brush.fillStyle = colour;
  brush.fillRect(0, 0, 1, 1);
  const [red, green, blue] = brush.getImageData(0, 0, 1, 1).data;
  return red + green + blue > 420;
}

/** @param {HTMLElement} embed */
async function openEmbed(embed) {
  const { panel } = embed.dataset;
  const html = panel && (await inflate(panel).text());
  // Only the page's own parser builds a declared shadow root; a site that swaps pages by script does not.
  const template = embed.querySelector("template");
  if (!embed.shadowRoot && html) embed.attachShadow({ mode: "open" }).innerHTML = html;
  else if (!embed.shadowRoot && template) embed.attachShadow({ mode: "open" }).append(template.content);
  if (embed.shadowRoot) watchPictures(embed.shadowRoot);
}

/**
 * Makes `window.print` wait for the embeds that are still being inflated. mdBook's print page calls it on a timer.
 * @param {Set<Promise<void>>} pendingEmbeds
 */
function deferPrinting(pendingEmbeds) {
  const printNow = window.print.bind(window);
  window.print = () => {
    if (pendingEmbeds.size === 0) printNow();
    else Promise.allSettled(pendingEmbeds).then(() => printNow());
  };
}

/** Opens each embed, and makes it follow the light or dark of the page around it. */
export function joinHost() {
  /** @param {HTMLElement} embed */
  const settle = (embed) => {
    // Sites name their themes in many ways, but in every dark one the text is light.
    embed.style.colorScheme = isLight(getComputedStyle(embed).color) ? "dark" : "light";
  };
  const settleAll = () => {
    for (const embed of document.querySelectorAll("stonetrace-embed"))
      settle(/** @type {HTMLElement} */ (embed));
  };
  /**
   * Books turn the page on an arrow key, which here steps or scrolls.
   * @param {KeyboardEvent} event
   */
  const keepArrows = (event) => event.key.startsWith("Arrow") && event.stopPropagation();

  const begin = () => {
    /** @type {Set<Promise<void>>} */
    const pendingEmbeds = new Set();
    deferPrinting(pendingEmbeds);
    customElements.define(
      "stonetrace-embed",
      class extends HTMLElement {
        connectedCallback() {
          this.addEventListener("keydown", keepArrows);
          settle(this);
          const opening = openEmbed(this).finally(() => pendingEmbeds.delete(opening));
          pendingEmbeds.add(opening);
        }
      },
    );
    for (const root of [document.documentElement, document.body])
      new MutationObserver(settleAll).observe(root, { attributes: true });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", settleAll);
    addEventListener("transitionend", (event) => event.propertyName === "color" && settleAll());
  };
  const beginOnce = () => customElements.get("stonetrace-embed") || begin();
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", beginOnce);
  else beginOnce();
}
