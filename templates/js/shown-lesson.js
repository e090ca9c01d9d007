import { all, element } from "./dom.js";
import { mount } from "./mount.js";
import { followContents } from "./page.js";
import { captureControls, restoreControls } from "./reader-state.js";
import { capturePosition, restorePosition } from "./reading-position.js";

/** @import {ReadingPosition} from "./reading-position.js" */
/** @import {Stepper} from "./stepper.js" */

/** @typedef {{title: string, html: string, data: string}} Written a lesson as the engine wrote it */

const PAUSE_MS = 600;

/** The lesson on the page. The next one takes its place, with the reader where they were. */
export class ShownLesson {
  /**
   * @param {HTMLElement} article
   * @param {() => void} stepped told when the reader moves the stepper
   */
  constructor(article, stepped) {
    this.article = article;
    this.stepped = stepped;
    this.written = /** @type {Written | null} */ (null);
    this.stepper = /** @type {Stepper | null} */ (null);
    this.watcher = /** @type {IntersectionObserver | null} */ (null);
    /** Where the reader put the stepper. It outlasts a row that is too short for it, as a half-typed one is. */
    this.place = { step: 0, method: "" };
    this.settling = 0;
  }

  /** @param {Written} written */
  async show(written) {
    // A space more in the field must not end a game that is being played.
    if (written.data === this.written?.data && written.html === this.written.html) return;
    const [old, next] = [this.article, element("article")];
    next.dataset.lesson = written.data;
    next.innerHTML = written.html;
    this.stepper?.play(false);
    /** @type {ReadingPosition | undefined} */
    let position;
    // The old lesson stays until the new one is unpacked, so that no frame shows half of it.
    const stepper = await mount(next, () => {
      position = capturePosition(old);
      this.arrive(old, next);
    });
    if (this.stepper) this.takeOver(this.stepper, stepper);
    if (position) restorePosition(next, position);
    stepper.widget.addEventListener("step", () => {
      this.place = {
        step: stepper.step,
        method: stepper.method === stepper.lesson.method ? "" : stepper.method,
      };
      this.stepped();
    });
    this.watcher?.disconnect();
    Object.assign(this, { article: next, written, stepper, watcher: followContents() });
    document.title = written.title;
  }

  /**
   * Laying out what is off screen is most of the wait, so that is put off until the typing pauses. Until then
   * each section is as tall as it was.
   * @param {HTMLElement} old
   * @param {HTMLElement} next
   */
  arrive(old, next) {
    const frames = all(old, "section").map((section) => section.getBoundingClientRect());
    all(next, "section").forEach((section, at) => {
      const frame = frames[at];
      // A browser lays out what is near the screen by itself, and above the reader that would move the page.
      if (!frame || (frame.top < innerHeight && frame.bottom > -2 * innerHeight)) return;
      section.classList.add("put-off");
      section.style.containIntrinsicHeight = `${frame.height}px`;
    });
    old.replaceWith(next);
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      const position = capturePosition(next);
      for (const section of all(next, ".put-off")) section.classList.remove("put-off");
      restorePosition(next, position);
    }, PAUSE_MS);
  }

  /**
   * @param {Stepper} old
   * @param {Stepper} next
   */
  takeOver(old, next) {
    restoreControls(next.widget, captureControls(old.widget));
    if (old.lesson.method !== next.lesson.method) this.place = { step: 0, method: "" };
    next.switchTo(this.place.method, this.place.step);
  }
}
