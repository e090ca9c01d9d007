import { countBelow, EVALUATION_KINDS } from "./calls.js";

/** @import {Run} from "./run.js" */

/**
 * Where the solver's own buttons lead from a step. The step itself means nowhere.
 * @param {Run} run
 * @param {number} step
 * @returns {Record<string, number>}
 */
export function destinations(run, step) {
  const { calls, events } = run;
  /** @param {string} kind */
  const next = (kind) => (events[kind][countBelow(events[kind], step)] ?? step - 1) + 1;
  /** @param {number} call */
  const after = (call) => calls.answered[call] + 1;
  // A call that has just been answered is already left.
  const frame = run.frameAt(step - 1);
  const open = after(frame) > step ? frame : calls.caller[frame];
  const isCalling = run.kind(step - 1) === "try";
  const skipped = run.callAt[isCalling ? step - 1 : step];
  const entersCall =
    isCalling || run.kind(step) === "try" || (run.kind(step) === "visit" && run.method === "table");
  return {
    over: entersCall
      ? after(skipped) + Number(EVALUATION_KINDS.includes(run.kind(after(skipped))))
      : step + 1,
    out: open >= 0 ? after(open) : step,
    hit: next("hit"),
    best: next("better"),
  };
}
