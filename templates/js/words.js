import { element } from "./dom.js";

/** @typedef {Record<string, string | Node>} Operands */

/** As in `html/mod.rs`. */
const LONGEST_UNBROKEN = 28;

export const SIDES = ["first", "second"];

/** @param {number} value */
export const number = (value) => String(value).replace("-", "−");

/**
 * The width of a bold digit in the widest of the usual fonts.
 * @param {number} size the font's, in pixels
 */
export const digitWidth = (size) => 0.7 * size;

/** @param {number} count */
export const grouped = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {number} value
 * @param {string} noun
 */
export const amount = (value, noun) => `${number(value)} ${noun}${Math.abs(value) === 1 ? "" : "s"}`;

/**
 * In a formula, a letter that stands alone is a variable.
 * @param {Node | string} piece
 * @returns {(Node | string)[]}
 */
const withVariables = (piece) =>
  typeof piece === "string"
    ? piece.split(/\b([a-z])\b/i).map((text, at) => (at % 2 ? element("var", "", text) : text))
    : [piece];

/**
 * One of the lesson's sentences with its operands filled in. Formulas stand between U+0003 marks.
 * @param {string} phrase
 * @param {Operands} operands
 * @returns {(Node | string)[]}
 */
export function sentence(phrase, operands = {}) {
  return phrase.split("\u0003").flatMap((stretch, at) => {
    const pieces = stretch.split(/\{(\w+)\}/).map((piece, place) => {
      const filled = place % 2 ? operands[piece] : piece;
      return filled instanceof Node ? filled.cloneNode(true) : filled;
    });
    if (at % 2 === 0) return pieces;
    const formula = element("span", "formula", ...pieces.flatMap(withVariables));
    formula.classList.toggle("long", formula.textContent.length > LONGEST_UNBROKEN);
    return [formula];
  });
}
