import { createBoard } from "./board.js";
import { countBelow } from "./calls.js";
import { createCandidates } from "./candidates.js";
import { caption } from "./caption.js";
import { createCode } from "./code.js";
import { Cursor } from "./cursor.js";
import { destinations } from "./destinations.js";
import { all, clamp, field, ignoreRepeatedClicks, marked, part } from "./dom.js";
import { answerControls, question, verdict } from "./predict.js";
import { Run } from "./run.js";
import { createTable } from "./table.js";
import { counted, sentence } from "./words.js";

/** @import {Lesson} from "./lesson.js" */
/** @import {View} from "./run.js" */
/** @import {Question} from "./predict.js" */

/**
 * The solver's runs, with its board and its table, and its questions in predict mode.
 * @extends {Cursor<Run>}
 */
export class Stepper extends Cursor {
  /**
   * @param {Lesson} lesson
   * @param {HTMLElement} widget
   */
  constructor(lesson, widget) {
    super(widget, new Run(lesson, lesson.method));
    this.lesson = lesson;
    this.method = lesson.method;
    this.runs = new Map([[lesson.method, this.run]]);
    /** @type {Record<string, number>} Where the reader left each method. */
    this.places = {};
    this.pointed = -1;
    /** @type {Question | null} */
    this.asked = null;
    /** Checks what has been typed in answer, and says whether there was anything. */
    this.checkTyped = () => false;
    this.board = part(widget, "board") && createBoard(lesson, part(widget, "board"));
    this.table = createTable(widget, (state) => this.jumpTo(state));
    this.candidates = createCandidates(widget);
    this.panes = [this.table, this.candidates, createCode(widget)];
    this.listen();
    this.go(lesson.step ?? 0);
  }

  listen() {
    super.listen();
    const { widget } = this;
    for (const choice of all(widget, "[data-method]")) {
      choice.addEventListener("click", () => this.switchTo(choice.dataset.method ?? ""));
    }
    field(widget, "predicts").addEventListener("change", () => this.go(this.step));
    for (const name of ["shows-code", "language"])
      part(widget, name)?.addEventListener("change", () => this.drawAfresh());
    ignoreRepeatedClicks(widget, part(widget, "answers"));
    const panes = part(widget, "panes");
    panes.addEventListener("pointermove", (event) => this.point(event));
    panes.addEventListener("pointerleave", (event) => this.point(event));
    panes.addEventListener("click", (event) => this.jumpTo(marked(event, "state"), marked(event, "call")));
  }

  destinations() {
    return { ...super.destinations(), ...destinations(this.run, this.step) };
  }

  /** @returns {View} */
  view() {
    const { lesson, pointed } = this;
    return { ...super.view(), lesson, pointed, predicts: field(this.widget, "predicts").checked };
  }

  /** Whether the page holds the run of the chosen method. */
  isPresent() {
    return this.method === this.run.method;
  }

  /** @param {number} step */
  within(step) {
    const [first, last] = this.lesson.steps ?? [0, this.run.length];
    return this.isPresent() ? clamp(step, first, last) : this.step;
  }

  arrive() {
    [this.asked, this.pointed] = [null, -1];
    this.places[this.run.method] = this.step;
    const tooLong = this.lesson.tooLong[this.method];
    this.say(tooLong ? sentence(tooLong) : caption(this.view()), []);
  }

  /**
   * @param {(Node | string)[]} words
   * @param {HTMLElement[]} controls
   */
  say(words, controls) {
    const answers = part(this.widget, "answers");
    if (answers.matches(":focus-within")) this.widget.focus({ preventScroll: true });
    part(this.widget, "caption").replaceChildren(...words);
    answers.replaceChildren(...controls);
    controls[0]?.focus({ preventScroll: true });
  }

  /** One step on; in predict mode, a question first. Stepping again hands in what is typed, or skips it. */
  advance(keepsPlaying = false) {
    if (this.asked && this.checkTyped()) return;
    const asked =
      this.view().predicts && !this.asked && !this.isAtEnd() ? question(this.run, this.step) : null;
    if (!asked) return super.advance(keepsPlaying);
    this.play(false);
    this.asked = asked;
    const { controls, check } = answerControls(asked, (guess) => {
      super.advance();
      part(this.widget, "caption").prepend(...verdict(this.lesson, asked, guess));
    });
    this.checkTyped = check;
    this.say(asked.prompt, controls);
    this.drawBoard();
  }

  /** @param {string} name a method's; any other stands for the lesson's own */
  switchTo(name, step = this.places[name] ?? 0) {
    const { runs, tooLong } = this.lesson;
    const method = Object.hasOwn(runs, name) || Object.hasOwn(tooLong, name) ? name : this.lesson.method;
    this.method = method;
    // The table method makes no calls, so where one pane shows at a time, its tree says little.
    const { dataset } = part(this.widget, "panes");
    if (method === "table" && dataset.shown === "tree") dataset.shown = "table";
    if (this.lesson.runs[method]) {
      this.run = this.runs.get(method) ?? new Run(this.lesson, method);
      this.runs.set(method, this.run);
    }
    this.go(step);
  }

  /**
   * Goes to where a call is answered, or with none to where a state got its value.
   * @param {number} state
   */
  jumpTo(state, call = -1) {
    if (state < 0 || this.run.firstCall[state] < 0) return;
    // The row that was chosen is about to be redrawn.
    this.widget.focus({ preventScroll: true });
    this.go(call < 0 ? this.run.knownAt(state) : this.run.calls.answered[call] + 1);
  }

  /** @param {PointerEvent} event */
  point(event) {
    const pointed = event.type === "pointerleave" ? -1 : marked(event, "state");
    // The list of moves must not change under the pointer that is in it.
    const isInMoves = part(this.widget, "moves").contains(/** @type {Node} */ (event.target));
    const examined = isInMoves ? -1 : pointed;
    if (examined !== this.pointed) {
      this.pointed = examined;
      for (const pane of [this.table, this.candidates]) pane(this.view());
      this.drawBoard();
    }
    for (const lit of all(this.widget, ".pointed")) lit.classList.remove("pointed");
    for (const lit of all(this.widget, `[data-state="${pointed}"]`)) lit.classList.add("pointed");
  }

  drawBoard() {
    const { run, pointed } = this;
    // A question is about the next step, whose piles must be in view.
    const event = this.step - Number(!this.asked);
    const [call, frame] = [run.callAt[Math.max(event, 0)], run.frameAt(event)];
    const state = pointed >= 0 ? pointed : run.states[frame];
    const tried =
      call !== frame && pointed < 0 && this.asked?.showsMove !== false
        ? [{ state, move: run.moves[call], turn: run.calls.depth[frame] }]
        : [];
    this.board?.(state, tried);
  }

  draw() {
    const { widget, run, step } = this;
    const view = this.view();
    const isPresent = this.isPresent();
    for (const choice of all(widget, "[data-method]"))
      choice.setAttribute("aria-pressed", String(choice.dataset.method === this.method));
    part(widget, "code-pane")?.toggleAttribute("hidden", !field(widget, "shows-code").checked);
    part(widget, "panes").classList.toggle("absent", !isPresent);
    const seen = (/** @type {string} */ kind) => countBelow(run.events[kind], step);
    const hit = run.method === "table" ? "read" : "memo hit";
    // A model's entry point is visited last, and has no cell.
    const isInEntryPoint = run.getCaptionKey(run.events.visit[seen("visit") - 1]) === "visit_entry";
    const first =
      run.method === "table"
        ? counted(seen("visit") - Number(isInEntryPoint), "cell")
        : counted(seen("visit"), "call");
    part(widget, "counters").textContent = isPresent
      ? [first, counted(seen("base"), "base case"), counted(seen("hit"), hit)].join(" · ")
      : "";
    part(widget, "hit-name").textContent = hit;
    all(widget, '[data-action="hit"]')[0].textContent = `Next ${hit}`;
    this.drawBoard();
    super.draw();
    if (!isPresent) part(widget, "position").textContent = "";
    for (const pane of this.panes) pane(view);
  }
}
