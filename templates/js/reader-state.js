import { field, part } from "./dom.js";
import { capturePosition, restorePosition } from "./reading-position.js";

/** @import {ReadingPosition} from "./reading-position.js" */
/** @import {Stepper} from "./stepper.js" */

/**
 * What a history entry remembers, so that a reload or Back returns the reader to it.
 * @typedef {object} ReaderState
 * @property {ReadingPosition} position
 * @property {StepperControls} controls
 * @property {string} method
 * @property {number} step
 *
 * @typedef {{checked: Record<string, boolean>, selected: Record<string, string>, pane?: string}} StepperControls
 */

/**
 * A game without listings has no controls for code.
 * @param {HTMLElement} widget
 * @param {string[]} names
 */
const listPresentFields = (widget, names) => names.filter((name) => field(widget, name));

/**
 * @param {HTMLElement} widget
 * @returns {StepperControls}
 */
export function captureControls(widget) {
  const checkboxes = listPresentFields(widget, ["predicts", "shows-code"]);
  const menus = listPresentFields(widget, ["language", "speed"]);
  return {
    checked: Object.fromEntries(checkboxes.map((name) => [name, field(widget, name).checked])),
    selected: Object.fromEntries(menus.map((name) => [name, field(widget, name).value])),
    pane: part(widget, "panes").dataset.shown,
  };
}

/**
 * The stepper shows the result at its next step.
 * @param {HTMLElement} widget
 * @param {StepperControls} controls
 */
export function restoreControls(widget, { checked, selected, pane }) {
  for (const name of listPresentFields(widget, Object.keys(checked)))
    field(widget, name).checked = checked[name];
  for (const name of listPresentFields(widget, Object.keys(selected)))
    field(widget, name).value = selected[name];
  part(widget, "panes").dataset.shown = pane;
}

/**
 * @param {HTMLElement} article
 * @param {Stepper} stepper
 * @returns {ReaderState}
 */
export const captureReaderState = (article, { widget, method, step }) => ({
  position: capturePosition(article),
  controls: captureControls(widget),
  method,
  step,
});

/**
 * A browser restores the scroll position before the live parts have their height, so this is done again afterwards.
 * @param {HTMLElement} article
 * @param {Stepper} stepper
 * @param {ReaderState} state
 */
export function restoreReaderState(article, stepper, { position, controls, method, step }) {
  restoreControls(stepper.widget, controls);
  stepper.switchTo(method, step);
  if (!restorePosition(article, position)) scrollTo(0, position.scrollY);
}

/** @returns {ReaderState | null} null in a history entry that the reader has only just opened */
export const getStoredReaderState = () => (history.state?.position ? history.state : null);

/**
 * Keeps the current history entry up to date.
 * @param {{schedule: () => void, flush: () => void}} writer
 */
export function watchReader({ schedule, flush }) {
  for (const type of ["scroll", "change", "click", "keyup"])
    addEventListener(type, schedule, { passive: true });
  for (const type of ["beforeunload", "pagehide"]) addEventListener(type, flush);
  // A link leaves the entry before a scheduled write would run.
  addEventListener(
    "click",
    ({ target }) => target instanceof Element && target.closest("a") && flush(),
    true,
  );
}
