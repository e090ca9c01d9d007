import { element, range } from "./dom.js";
import { getSide } from "./lesson.js";
import { sizeOf } from "./measure.js";
import { digitWidth, grouped, number, SIDES } from "./words.js";

/** @import {Lesson} from "./lesson.js" */

/**
 * A move that has been made, or is only being considered.
 * @typedef {{state: number, move: number, turn: number, isConsidered?: boolean}} Turn
 */

/** The room, in pixels, for piles that are left out: as dots, and as a count. */
const [DOTS_WIDTH, COUNT_WIDTH] = [16, 54];

/**
 * The piles to draw: as many as fit of the landmarks, in order, and then of their neighbours.
 * @param {number} count
 * @param {number[]} landmarks
 * @param {(shown: number[]) => boolean} fits
 */
function nearest(count, landmarks, fits) {
  /** @type {number[]} */
  let shown = [];
  /** @param {number} pile */
  const show = (pile) => {
    if (pile < 0 || pile >= count || shown.includes(pile)) return true;
    const more = [...shown, pile].sort((a, b) => a - b);
    if (shown.length > 0 && !fits(more)) return false;
    shown = more;
    return true;
  };
  for (let away = 0; away < count; away += 1)
    if (!landmarks.every((landmark) => show(landmark + away) && show(landmark - away))) break;
  // A count that stands for one pile takes more room than the pile.
  for (const pile of shown) if (shown.includes(pile + 2)) show(pile + 1);
  return shown;
}

/**
 * Returns a function that draws the piles in a state, with those of the given turns in their takers'
 * colours. A row too long for the box keeps to the ends of what remains, the latest turn, and what is within reach.
 * @param {Lesson} lesson
 * @param {HTMLElement} box
 */
export function createBoard(lesson, box) {
  const { piles, states, moves } = lesson;
  const least = piles.reduce((least, pile) => Math.min(least, pile), 0);
  const most = piles.reduce((most, pile) => Math.max(most, pile), 0);
  const span = Math.max(most - least, 1);
  const digits = Math.max(...[least, most, piles.length - 1].map((value) => String(value).length));
  // Long numbers need more than a word space between them.
  const pitch = digits * digitWidth(14) + (digits > 4 ? 14 : 6);
  box.style.setProperty("--pitch", `${pitch}px`);
  box.className = "board";
  box.setAttribute("role", "img");
  /**
   * @param {number} state
   * @param {number} pile
   */
  const holds = (state, pile) => states.firstPile[state] <= pile && pile < states.endPile[state];

  /**
   * The first and the last pile that a turn takes.
   * @param {Turn} turn
   */
  const endsOf = ({ state, move }) => {
    const next = moves.to[move];
    const isFront = !holds(next, states.firstPile[state]);
    const isLast = states.firstPile[next] >= states.endPile[next];
    const first = isFront ? states.firstPile[state] : states.endPile[next];
    return [first, (isFront && !isLast ? states.firstPile[next] : states.endPile[state]) - 1];
  };

  /**
   * @param {number} pile
   * @param {string} look
   */
  const drawPile = (pile, look) => {
    const bar = element("span", "stones");
    bar.style.setProperty("--share", String(Math.abs(piles[pile]) / span));
    bar.style.setProperty("--lift", String((Math.min(piles[pile], 0) - least) / span));
    return element(
      "span",
      `pile ${look}`,
      element("b", "", number(piles[pile])),
      bar,
      element("small", "", String(pile)),
    );
  };

  /**
   * @param {number} state
   * @param {Turn[]} turns
   * @param {number} widest a move whose piles must be in sight too
   */
  return (state, turns, widest = -1) => {
    /** @param {number} pile */
    const lookOf = (pile) => {
      const taker = turns.find((turn) => holds(turn.state, pile) && !holds(moves.to[turn.move], pile));
      if (!taker) return holds(state, pile) ? "free" : "gone";
      return `by-${SIDES[getSide(lesson, taker.turn)]}${taker.isConsidered ? " considered" : ""}`;
    };
    const latest = turns.slice(-3).toReversed().map(endsOf);
    /**
     * How many piles one of the latest turns takes from this one on.
     * @param {number} pile
     */
    const countedFrom = (pile) =>
      (latest.find(([first, last]) => first <= pile && pile <= last)?.[1] ?? pile - 1) + 1 - pile;
    /**
     * The first of the piles left out before each shown one, and after the last, with how many they are.
     * @param {number[]} shown
     */
    const gaps = (shown) =>
      [...shown, piles.length].map((pile, at) => {
        const from = (shown[at - 1] ?? -1) + 1;
        return { from, count: pile - from };
      });
    const width = sizeOf(box).width || 320;
    /** @param {number[]} shown */
    const fits = (shown) =>
      gaps(shown).reduce(
        (sum, { from, count }) =>
          sum +
          (count > countedFrom(from) ? DOTS_WIDTH : 0) +
          (count > 0 && countedFrom(from) > 0 ? COUNT_WIDTH : 0),
        shown.length * pitch,
      ) <= width;
    const [front, end] = [states.firstPile[state], states.endPile[state]];
    const ends = [front, ...(lesson.takesFromBack ? [end - 1] : [])];
    const last = widest < 0 ? front : endsOf({ state, move: widest, turn: 0 })[1];
    const reach = lesson.takesFromBack
      ? []
      : range(front, Math.min(last + 1, front + Math.floor(width / pitch)));
    const landmarks = [...ends, ...(latest[0] ?? []), last, ...reach, ...latest.flat()];
    const shown =
      piles.length * pitch <= width ? range(0, piles.length) : nearest(piles.length, landmarks, fits);
    box.replaceChildren(
      ...gaps(shown).flatMap(({ from, count }, at) => {
        const told = Math.min(count, countedFrom(from));
        const counted = () =>
          element("span", `gap counted ${lookOf(from)}`, `${grouped(told)} more`, element("span", "stones"));
        return [
          ...(told > 0 ? [counted()] : []),
          ...(count > told ? [element("span", "gap", "…")] : []),
          ...(at < shown.length ? [drawPile(shown[at], lookOf(shown[at]))] : []),
        ];
      }),
    );
    const left = piles.slice(front, Math.min(end, front + 20));
    box.setAttribute(
      "aria-label",
      left.length ? `The row now begins ${left.join(", ")}` : "No piles are left",
    );
  };
}
