import { createBoard } from "./board.js";
import { all, bindActions, clamp, field, offerActions, part } from "./dom.js";
import { describeTurn, showScore, stateAfter } from "./turns.js";
import { sentence } from "./words.js";

/** @import {Turn} from "./board.js" */
/** @import {Lesson} from "./lesson.js" */

/**
 * The contest and perfect play, moved on together.
 * @param {Lesson} lesson
 * @param {HTMLElement} widget
 */
export function mountReplay(lesson, widget) {
  const scrubber = field(widget, "scrubber");
  const games = all(widget, "[data-game]").map((box, at) => {
    /** @type {Turn[]} */
    const line = [];
    for (const choice of lesson.lines[at]) {
      const state = stateAfter(lesson, line);
      line.push({ state, move: lesson.states.firstMove[state] + choice, turn: line.length });
    }
    return { box, line, board: createBoard(lesson, part(box, "board")) };
  });
  const longest = Math.max(...lesson.lines.map((line) => line.length));
  scrubber.max = String(longest);
  const move = (/** @type {number} */ by) => {
    const count = clamp(Number(scrubber.value) + by, 0, longest);
    scrubber.value = String(count);
    offerActions(widget, { back: count > 0, forward: count < longest });
    for (const { box, line, board } of games) {
      const turns = line.slice(0, count);
      const last = turns.at(-1);
      const words = last
        ? describeTurn(lesson, last, lesson.moves.loss[last.move] > 0)
        : sentence(lesson.say.not_begun);
      part(box, "status").replaceChildren(...words, " ", ...showScore(lesson, box, turns));
      board(stateAfter(lesson, turns), turns);
    }
  };
  bindActions(widget, { back: () => move(-1), forward: () => move(1) });
  scrubber.addEventListener("input", () => move(0));
  // Sites turn the page on an arrow key.
  scrubber.addEventListener("keydown", (event) => event.stopPropagation());
  new ResizeObserver(() => move(0)).observe(widget);
  move(0);
}
