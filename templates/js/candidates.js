import { element, part } from "./dom.js";
import { arithmetic, formatStateValue, listSubproblems, moveName, stateName } from "./lesson.js";
import { reveal } from "./measure.js";

/** @import {View} from "./run.js" */

const MAX_LISTED_SUBPROBLEMS = 3;

/** @param {string[]} names */
const abridgeNames = (names) =>
  [...names.slice(0, MAX_LISTED_SUBPROBLEMS), ...(names.length > MAX_LISTED_SUBPROBLEMS ? ["…"] : [])].join(
    ", ",
  );

/**
 * The call whose moves are on show: the pointed state's, or else the one that is trying moves.
 * @param {View} view
 */
function examinedCall({ run, step, kind, frame, pointed }) {
  if (pointed >= 0 && run.firstCall[pointed] >= 0) return run.firstCall[pointed];
  const isLeaf = run.calls.end[frame] === frame + 1 || kind === "visit";
  return isLeaf && step > 0 && run.calls.caller[frame] >= 0 ? run.calls.caller[frame] : frame;
}

/**
 * The moves of one state, each with its arithmetic once it has been weighed.
 * @param {HTMLElement} widget
 * @returns {(view: View) => void}
 */
export function createCandidates(widget) {
  const box = part(widget, "moves");
  return (view) => {
    const { lesson, run, predicts } = view;
    // Pointing at a state shows it solved, unless the reader is meant to predict it.
    const step = view.pointed >= 0 && !predicts ? run.length + 1 : view.step;
    const call = examinedCall(view);
    const [state, bestValue] = [run.states[call], run.getBestValue(call, step)];
    const isAnswered = run.outcome(call, step) !== "open";
    const showsAll = !predicts && (view.pointed >= 0 || run.calls.began[call] < view.step);
    const children = run.children(call);
    const firstCall = lesson.moves.firstCall[lesson.states.firstMove[state]];
    const candidates = run.listEvaluations(call).map((event) => {
      const move = run.moveAt[event];
      const child =
        listSubproblems(lesson, move).length > 0 ? children[lesson.moves.firstCall[move] - firstCall] : -1;
      return { event, move, child, began: run.calls.began[child] ?? event };
    });
    const shown = candidates.filter(({ began }) => showsAll || began < view.step);
    const rows = shown.map(({ event, move, child }) => {
      const isWeighed = event < step;
      const isBest = isWeighed && lesson.moves.value[move] === bestValue && (isAnswered || !predicts);
      // In predict mode, a subproblem that is not yet called is the answer to a later question.
      const subproblems = listSubproblems(lesson, move).filter(
        (_, offset) =>
          !predicts ||
          run.calls.began[children[lesson.moves.firstCall[move] - firstCall + offset]] < view.step,
      );
      const row = element(
        "button",
        isBest ? "best" : "",
        moveName(lesson, state, move).action,
        element(
          "span",
          "formula",
          abridgeNames([...new Set(subproblems)].map((subproblem) => stateName(lesson, subproblem))),
        ),
        element("span", "aside", isWeighed ? `${isBest ? "★ " : ""}${arithmetic(lesson, move)}` : "?"),
      );
      if (child >= 0) Object.assign(row.dataset, { state: run.states[child], call: child });
      return row;
    });
    const { say } = lesson;
    const value = isAnswered ? ` = ${formatStateValue(lesson, state)}` : "";
    part(widget, "moves-name").textContent = say.moves_of.replace(
      "{state}",
      () => stateName(lesson, state) + value,
    );
    const note = run.outcome(call, step) === "base" ? say.no_moves : say.no_moves_yet;
    box.replaceChildren(...rows, element("p", "aside", rows.length > 0 ? "" : note));
    reveal(box, rows[shown.findLastIndex(({ began }) => began < view.step)]);
  };
}
