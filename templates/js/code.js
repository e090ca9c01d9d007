import { element, part } from "./dom.js";
import { reveal } from "./measure.js";

/** @import {View} from "./run.js" */

/** @type {Record<string, string>} */
const TOKENS = { k: "keyword", l: "literal", c: "comment" };

/**
 * @param {string} line
 * @param {string} tokens for each character, the first letter of its kind
 */
function highlighted(line, tokens) {
  const pieces = [...tokens.matchAll(/(.)\1*/g)].map(({ 0: run, 1: kind, index }) =>
    element("span", TOKENS[kind], line.slice(index, index + run.length)),
  );
  return element("div", "", ...pieces, " ");
}

/**
 * Returns a function that shows a program, with one of its lines marked and in sight.
 * @param {HTMLElement} box
 * @returns {(code: {lines: string[], tokens: string[]}, line: number) => void}
 */
export function createListing(box) {
  let listed = /** @type {unknown} */ (null);
  return (code, at) => {
    if (listed !== code)
      box.replaceChildren(...code.lines.map((line, at) => highlighted(line, code.tokens[at])));
    listed = code;
    const line = /** @type {HTMLElement | undefined} */ (box.children[at]);
    box.querySelector("[aria-current]")?.removeAttribute("aria-current");
    line?.setAttribute("aria-current", "step");
    reveal(box, line);
  };
}

/**
 * The solver's program, at the line of the step.
 * @param {HTMLElement} widget
 * @returns {(view: View) => void}
 */
export function createCode(widget) {
  const box = part(widget, "code");
  const listing = createListing(box);
  return ({ lesson, run, step, kind, call }) => {
    if (!box) return;
    const language = /** @type {HTMLSelectElement} */ (part(widget, "language")).selectedIndex;
    const code = lesson.code[run.method][language];
    const lines = code.marks[kind] ?? [];
    const choice = run.moves[call] - lesson.states.firstMove[run.states[run.calls.caller[call]]];
    const sourceLine = run.recording.lines[step - 1];
    listing(code, sourceLine ? sourceLine - 1 : lines[lines.length > 1 ? choice : 0]);
  };
}
