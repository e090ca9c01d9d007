import { element, part } from "./dom.js";
import { counted } from "./words.js";

/** @import {Moment} from "./calls.js" */

const MOST_FRAMES = 30;

/**
 * The open calls, the innermost at the top.
 * @param {HTMLElement} widget
 * @returns {(view: Moment) => void}
 */
export function createStack(widget) {
  const box = part(widget, "stack");
  // Asking the box would force a layout at every step.
  let isScrolled = false;
  box.addEventListener("scroll", () => {
    isScrolled = box.scrollTop > 0;
  });
  /** @type {Map<string, HTMLElement>} A step changes few of the rows, and the rest need no new layout. */
  let drawn = new Map();
  const foot = element("p", "aside");
  box.append(foot);
  return ({ run, step, frame, predicts }) => {
    const frames = step === 0 ? [] : run.stack(frame, MOST_FRAMES);
    const before = drawn;
    drawn = new Map();
    for (const call of frames) {
      const { name, value, state } = run.label(call);
      const progress = predicts ? "" : run.progress(call, step);
      const aside =
        run.outcome(call, step) === "open" ? progress : `${run.isTable ? "holds" : "returns"} ${value}`;
      const mover = run.mover(call);
      const key = [call, name, typeof mover === "string" ? mover : mover.textContent, aside].join();
      const row =
        before.get(key) ??
        element("button", "", element("span", "formula", name), mover, element("span", "aside", aside));
      row.className = "";
      Object.assign(row.dataset, { state, call });
      drawn.set(key, row);
    }
    for (const [key, row] of before) if (!drawn.has(key)) row.remove();
    [...drawn.values()].forEach((row, at) => {
      if (row !== box.children[at]) box.children[at].before(row);
    });
    part(widget, "stack-name").textContent = run.isTable ? "Cells in hand" : "Call stack";
    const deeper = run.calls.depth[frame] + 1 - MOST_FRAMES;
    foot.textContent =
      step === 0 ? "Nothing yet." : deeper > 0 ? `… and ${counted(deeper, "more call")}` : "";
    if (isScrolled) box.scrollTop = 0;
  };
}
