import { element, part } from "./dom.js";
import { bestMove, createSideName, getSide, moveOperands, movesOf, playerName } from "./lesson.js";
import { number, sentence } from "./words.js";

/** @import {Turn} from "./board.js" */
/** @import {Lesson} from "./lesson.js" */

/**
 * @param {Lesson} lesson
 * @param {Turn[]} turns
 */
export const stateAfter = (lesson, turns) =>
  turns.length > 0 ? lesson.moves.to[turns[turns.length - 1].move] : lesson.start;

/**
 * The turns so far, and then perfect play to the end.
 * @param {Lesson} lesson
 * @param {Turn[]} turns
 */
export function finished(lesson, turns) {
  const line = [...turns];
  for (let state = stateAfter(lesson, line); bestMove(lesson, state) >= 0; state = stateAfter(lesson, line))
    line.push({ state, move: bestMove(lesson, state), turn: line.length });
  return line;
}

/**
 * The sum of one of the moves' columns, for each side.
 * @param {Lesson} lesson
 * @param {number[]} column
 * @param {Turn[]} turns
 */
export const sums = (lesson, column, turns) =>
  [0, 1].map((side) =>
    turns.reduce((sum, { move, turn }) => sum + (getSide(lesson, turn) === side ? column[move] : 0), 0),
  );

/**
 * Each side's score after `turns`, with the value of the final state if the game is over.
 * @param {Lesson} lesson
 * @param {Turn[]} turns
 */
export function computeTotals(lesson, turns) {
  const { terminalOwn, terminalOther } = lesson.states;
  const state = stateAfter(lesson, turns);
  return sums(lesson, lesson.moves.gain, turns).map(
    (gain, side) => gain + (side === getSide(lesson, turns.length) ? terminalOwn : terminalOther)[state],
  );
}

/**
 * @param {Lesson} lesson
 * @param {Turn} turn
 * @param {boolean} isGraded
 */
export function describeTurn(lesson, { state, move, turn }, isGraded) {
  const operands = { ...moveOperands(lesson, state, move), mover: playerName(lesson, turn) };
  const isBest = lesson.moves.loss[move] === 0;
  const verdict = element(
    "b",
    isBest ? "right" : "wrong",
    ...sentence(isBest ? lesson.say.best : lesson.say.mistake, operands),
  );
  return [...sentence(lesson.say.moved, operands), " ", isGraded ? verdict : ""];
}

/**
 * Shows the score, and returns the result in words if the game is over.
 * @param {Lesson} lesson
 * @param {HTMLElement} box
 * @param {Turn[]} turns
 */
export function showScore(lesson, box, turns) {
  const [first, second] = computeTotals(lesson, turns);
  part(box, "score").replaceChildren(
    createSideName(lesson, 0),
    ` ${number(first)} · `,
    createSideName(lesson, 1),
    ` ${number(second)}`,
  );
  if (movesOf(lesson, stateAfter(lesson, turns)).length > 0) return [];
  const winner = lesson.winners[Math.sign(first - second) + 1];
  const result = {
    winner: createSideName(lesson, winner ?? 0),
    high: number(Math.max(first, second)),
    low: number(Math.min(first, second)),
  };
  return sentence(winner === null ? lesson.say.tied : lesson.say.won, result);
}
