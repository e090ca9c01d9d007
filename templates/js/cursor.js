import { all, bindActions, clamp, field, offerActions, part } from "./dom.js";
import { bindKeys } from "./keys.js";
import { forgetSizes, isLaidOut } from "./measure.js";
import { createStack } from "./stack.js";
import { createTree } from "./tree.js";
import { grouped } from "./words.js";

/** @import {Moment, ShownRun} from "./calls.js" */

/**
 * A place in a run, with the controls that move it and the tree and the stack that follow it. The solver's
 * stepper and that of a checked program both build on it.
 * @template {ShownRun} R
 */
export class Cursor {
  /**
   * @param {HTMLElement} widget
   * @param {R} run
   */
  constructor(widget, run) {
    this.widget = widget;
    this.run = run;
    this.step = 0;
    this.timer = 0;
    this.tree = createTree(widget);
    this.stack = createStack(widget);
  }

  listen() {
    const { widget, tree } = this;
    const jumps = Object.keys(this.destinations()).map((name) => [
      name,
      () => this.go(this.destinations()[name]),
    ]);
    /** @type {Record<string, () => void>} */
    const actions = {
      ...Object.fromEntries(jumps),
      forward: () => this.advance(),
      play: () => this.play(!this.timer),
      "zoom-in": () => tree.camera.zoom(1.25),
      "zoom-out": () => tree.camera.zoom(0.8),
      fit: tree.camera.fit,
      fold: tree.invertFolds,
    };
    bindActions(widget, actions);
    bindKeys(widget, actions);
    for (const tab of all(widget, "[data-tab]")) {
      tab.addEventListener("click", () => {
        part(widget, "panes").dataset.shown = tab.dataset.tab;
        this.drawAfresh();
      });
    }
    field(widget, "scrubber").addEventListener("input", () =>
      this.go(Number(field(widget, "scrubber").value)),
    );
    field(widget, "speed").addEventListener("change", () => this.play(this.timer > 0));
    new ResizeObserver(() => this.draw()).observe(widget);
  }

  /**
   * Where each button leads. The step itself means nowhere.
   * @returns {Record<string, number>}
   */
  destinations() {
    return { start: 0, back: this.step - 1, forward: this.step + 1, answer: this.run.length };
  }

  /** @returns {Moment & {run: R}} */
  view() {
    const { run, step } = this;
    const [call, frame] = [run.callAt[Math.max(step - 1, 0)], run.frameAt(step - 1)];
    return { run, step, kind: run.kind(step - 1), call, frame, predicts: false };
  }

  /** @param {number} step */
  within(step) {
    return clamp(step, 0, this.run.length);
  }

  /**
   * Goes to a step, and stops playing unless it is the timer that moves.
   * @param {number} step
   */
  go(step, keepsPlaying = false) {
    if (!keepsPlaying) this.play(false);
    this.step = this.within(step);
    const isShown = isLaidOut(this.widget);
    this.arrive();
    if (isShown) this.draw();
    this.widget.dataset.step = String(this.step);
    this.widget.dispatchEvent(new Event("step"));
  }

  /** What happens once for each step, however often it is drawn. */
  arrive() {}

  isAtEnd() {
    return this.within(this.step + 1) === this.step;
  }

  advance(keepsPlaying = false) {
    this.go(this.step + 1, keepsPlaying && !this.isAtEnd());
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    clearInterval(this.timer);
    if (isPlaying && this.isAtEnd()) this.go(0);
    const pause = 1000 / Number(field(this.widget, "speed").value);
    this.timer = isPlaying ? setInterval(() => this.advance(true), pause) : 0;
    all(this.widget, '[data-action="play"]')[0].textContent = isPlaying ? "Pause" : "Play";
    // A screen reader could not keep up with the captions.
    part(this.widget, "caption").setAttribute("aria-live", isPlaying ? "off" : "polite");
  }

  /** After a change to which panes are shown. */
  drawAfresh() {
    forgetSizes();
    this.draw();
  }

  draw() {
    const { widget, run, step } = this;
    for (const tab of all(widget, "[data-tab]"))
      tab.ariaPressed = String(tab.dataset.tab === part(widget, "panes").dataset.shown);
    const jumps = Object.entries(this.destinations()).map(([name, to]) => [name, this.within(to) !== step]);
    offerActions(widget, Object.fromEntries(jumps));
    Object.assign(field(widget, "scrubber"), {
      min: this.within(0),
      max: this.within(run.length),
      value: step,
    });
    part(widget, "position").textContent = `${grouped(step)} / ${grouped(run.length)}`;
    this.tree.draw(this.view());
    this.stack(this.view());
  }
}
