import { createBoard } from "./board.js";
import { all, bindActions, button, element, ignoreRepeatedClicks, offerActions, part } from "./dom.js";
import { argumentsOf, bestMove, getSide, moveName, moveOperands, movesOf, playerName } from "./lesson.js";
import { computeTotals, describeTurn, finished, showScore, stateAfter, sums } from "./turns.js";
import { amount, number, sentence } from "./words.js";

/** @import {Turn} from "./board.js" */
/** @import {Lesson} from "./lesson.js" */

/**
 * The reader against perfect play.
 * @param {Lesson} lesson
 * @param {HTMLElement} widget
 */
export function mountPlay(lesson, widget) {
  const [board, status, options] = [
    createBoard(lesson, part(widget, "board")),
    part(widget, "status"),
    part(widget, "options"),
  ];
  /** @type {Turn[]} */
  const turns = [];
  let side = 0;
  const state = () => stateAfter(lesson, turns);
  const turnOf = (/** @type {number} */ move) => ({ state: state(), move, turn: turns.length });
  /** The move that the hint names, and the one under the pointer; -1 for none. */
  let [hinted, pointed] = [-1, -1];
  const drawBoard = () => {
    const move = pointed < 0 ? hinted : pointed;
    const considered = move < 0 ? [] : [{ ...turnOf(move), isConsidered: true }];
    board(state(), [...turns, ...considered], movesOf(lesson, state()).at(-1));
  };
  /** @param {number} move */
  const point = (move) => {
    pointed = move;
    drawBoard();
  };

  /** @param {number} move */
  const option = (move) => {
    const made = button(
      `Take ${moveName(lesson, state(), move).object} (${number(lesson.moves.gain[move])})`,
      () => {
        turns.push(turnOf(move));
        draw();
        status.focus({ preventScroll: true });
      },
    );
    for (const type of ["pointermove", "focus"]) made.addEventListener(type, () => point(move));
    for (const type of ["pointerleave", "blur"]) made.addEventListener(type, () => point(-1));
    return made;
  };

  const draw = () => {
    [hinted, pointed] = [-1, -1];
    if (getSide(lesson, turns.length) !== side && bestMove(lesson, state()) >= 0)
      turns.push(turnOf(bestMove(lesson, state())));
    const [result, lost] = [showScore(lesson, widget, turns), sums(lesson, lesson.moves.loss, turns)[side]];
    const log = /** @type {HTMLOListElement} */ (part(widget, "log"));
    log.start = Math.max(0, turns.length - 6) + 1;
    log.replaceChildren(
      ...turns
        .slice(-6)
        .map((turn) => element("li", "", ...describeTurn(lesson, turn, getSide(lesson, turn.turn) === side))),
    );
    const summary = sentence(lost > 0 ? lesson.say.flawed : lesson.say.flawless, {
      loss: amount(lost, lesson.unit),
    });
    status.replaceChildren(
      ...(result.length > 0
        ? [...result, " ", ...summary]
        : sentence(lesson.say.your_turn, {
            ...argumentsOf(lesson, state()),
            mover: playerName(lesson, side),
          })),
    );
    options.replaceChildren(...movesOf(lesson, state()).map(option));
    for (const choice of all(widget, "[data-side]"))
      choice.setAttribute("aria-pressed", String(Number(choice.dataset.side) === side));
    offerActions(widget, {
      undo: turns.length > side,
      restart: turns.length > side,
      hint: result.length === 0,
    });
    drawBoard();
  };

  /** @param {number} length */
  const rewind = (length) => {
    turns.length = Math.max(0, length);
    draw();
  };
  ignoreRepeatedClicks(widget, options);
  bindActions(widget, {
    undo: () => rewind(turns.findLastIndex(({ turn }) => getSide(lesson, turn) === side)),
    restart: () => rewind(0),
    hint() {
      hinted = bestMove(lesson, state());
      if (hinted < 0) return;
      const totals = computeTotals(lesson, finished(lesson, turns)).map(number);
      const outcome = { own: totals[side], other: totals[1 - side] };
      status.replaceChildren(
        ...sentence(lesson.say.hint, { ...moveOperands(lesson, state(), hinted), ...outcome }),
      );
      drawBoard();
    },
  });
  for (const choice of all(widget, "[data-side]")) {
    choice.addEventListener("click", () => {
      side = Number(choice.dataset.side);
      rewind(0);
    });
  }
  draw();
  new ResizeObserver(() => drawBoard()).observe(widget);
}
