import {
  bestMove,
  fillForm,
  formatStateValue,
  listSubproblems,
  moveOperands,
  movesOf,
  stateName,
} from "./lesson.js";
import { counted, grouped, number, sentence } from "./words.js";

/** @import {Lesson} from "./lesson.js" */

const MAX_TERMS = 6;

/**
 * Explains the number that one view of the heatmap shows for a state.
 * @param {Lesson} lesson
 * @param {string} view
 * @param {number} state
 * @returns {{words: (Node | string)[], move: number}} `move` is the move that it speaks of, or -1
 */
export function explainCell(lesson, view, state) {
  const { say, states, views } = lesson;
  const measure = views[view]?.[state];
  const operands = { state: stateName(lesson, state), value: formatStateValue(lesson, state) };
  /**
   * @param {string} key
   * @param {number} move
   * @param {Record<string, string>} more
   */
  const explain = (key, move = -1, more = {}) => ({
    words: sentence(say[key], {
      ...(move < 0 ? {} : moveOperands(lesson, state, move)),
      ...operands,
      ...more,
    }),
    move,
  });
  const best = bestMove(lesson, state);
  const explainValue = () => {
    if (states.isBaseCase[state]) return explain("base_cell");
    if (best >= 0) return explain("cell", best);
    // No one choice gives the value of a sum, or of a state that is false or has no solution.
    const terms = movesOf(lesson, state).flatMap(
      (move) =>
        fillForm(lesson, move, stateName) ||
        listSubproblems(lesson, move).map((subproblem) => stateName(lesson, subproblem)),
    );
    return explain("sum_cell", -1, {
      terms: [...terms.slice(0, MAX_TERMS), ...(terms.length > MAX_TERMS ? ["…"] : [])].join(", "),
    });
  };
  switch (view) {
    case "lead":
      return explain("lead_cell", -1, { lead: number(measure) });
    case "visits":
      return explain("visits_cell", -1, { times: counted(measure, "time") });
    case "order":
      return explain("order_cell", -1, { rank: grouped(measure) });
    case "choice":
    case "move": {
      const bestCount = movesOf(lesson, state).filter((move) => lesson.moves.loss[move] === 0).length;
      if (best >= 0) return explain(bestCount > 1 ? "tied_move_cell" : "move_cell", best);
      return explainValue();
    }
    case "regret": {
      // For this view the measure is the strategy's choice, which the page lacks for some base cases.
      const move = movesOf(lesson, state)[measure];
      if (move === undefined) return explain(measure < 0 ? "no_regret_cell" : "base_cell");
      return explain(lesson.moves.loss[move] > 0 ? "regret_cell" : "zero_regret_cell", move);
    }
    default:
      return explainValue();
  }
}
