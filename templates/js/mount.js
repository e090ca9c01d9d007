import { all } from "./dom.js";
import { mountFigures, unpackFigures } from "./figures.js";
import { unpack } from "./lesson.js";
import { mountPlay } from "./play.js";
import { mountReplay } from "./replay.js";
import { Stepper } from "./stepper.js";

/**
 * Shows the live parts of one lesson, and returns its stepper if it has one.
 * @param {HTMLElement} root
 * @param {() => void} enter puts it into the page if it is not there yet; nothing is waited for after that
 */
export async function mount(root, enter = () => {}) {
  const [lesson] = await Promise.all([unpack(root.dataset.lesson ?? ""), unpackFigures(root)]);
  enter();
  for (const live of all(root, ".live")) live.hidden = false;
  // The stepper takes the place of the steps in words, except on paper.
  for (const account of all(root, ".account")) account.removeAttribute("open");
  root.classList.add("is-live");
  mountFigures(lesson, root);
  for (const widget of all(root, '[data-widget="play"]')) mountPlay(lesson, widget);
  for (const widget of all(root, '[data-widget="replay"]')) mountReplay(lesson, widget);
  return all(root, '[data-widget="stepper"]').map((widget) => new Stepper(lesson, widget))[0];
}

/**
 * Gives a page or an embed the styles of the live parts, and has it print the steps in words.
 * @param {HTMLElement} root
 * @param {CSSStyleSheet} sheet
 */
export function prepare(root, sheet) {
  const scope = /** @type {Document | ShadowRoot} */ (root.getRootNode());
  scope.adoptedStyleSheets.push(sheet);
  addEventListener("beforeprint", () => {
    for (const account of all(root, ".account")) account.setAttribute("open", "");
  });
}
