import { Calls, EVALUATION_KINDS } from "./calls.js";
import {
  bestMove,
  formatStateValue,
  formatValue,
  getSide,
  moveName,
  playerName,
  stateName,
} from "./lesson.js";
import { SIDES } from "./words.js";

/** @import {Moment} from "./calls.js" */
/** @import {Lesson} from "./lesson.js" */

/** One recorded run of the solver: its calls, each with its state and the move that led to it. */
export class Run extends Calls {
  /**
   * @param {Lesson} lesson
   * @param {string} method
   */
  constructor(lesson, method) {
    super(lesson.runs[method].kinds, lesson.kinds, method === "table");
    this.lesson = lesson;
    this.method = method;
    this.recording = lesson.runs[method];
    const { caller } = this.calls;
    /** For each call. At a root, the move is -1. */
    this.states = new Int32Array(caller.length);
    this.moves = new Int32Array(caller.length);
    /** For each state, the first call that asks for it. */
    this.firstCall = new Int32Array(lesson.states.value.length).fill(-1);
    /** For each event, the move that it tries or evaluates, or -1. */
    this.moveAt = new Int32Array(this.length).fill(-1);
    /** The evaluations of each call's moves, as a list that is linked from the last. */
    this.lastEvaluation = new Int32Array(caller.length).fill(-1);
    this.previousEvaluation = new Int32Array(this.length);
    const [nextMove, nextCall] = [new Int32Array(caller.length), new Int32Array(caller.length)];
    let roots = 0;
    for (let event = 0; event < this.length; event += 1) {
      const [call, frame] = [this.callAt[event], this.frames[event]];
      if (this.calls.began[call] === event) {
        const isRoot = caller[call] < 0;
        const state = isRoot ? this.recording.roots[roots++] : lesson.moves.to[nextCall[frame]++];
        this.moveAt[event] = isRoot ? -1 : nextMove[frame];
        this.moves[call] = this.moveAt[event];
        this.states[call] = state;
        nextMove[call] = lesson.states.firstMove[state];
        nextCall[call] = lesson.moves.firstCall[nextMove[call]];
        if (this.firstCall[state] < 0) this.firstCall[state] = call;
      } else if (EVALUATION_KINDS.includes(this.kind(event))) {
        this.moveAt[event] = nextMove[frame]++;
        this.previousEvaluation[event] = this.lastEvaluation[frame];
        this.lastEvaluation[frame] = event;
      }
    }
  }

  /**
   * Returns the event at which each of a call's moves gets its value.
   * @param {number} call
   */
  listEvaluations(call) {
    const events = [];
    for (let event = this.lastEvaluation[call]; event >= 0; event = this.previousEvaluation[event])
      events.push(event);
    return events.reverse();
  }

  /** @param {number} event */
  getCaptionKey(event) {
    const { captionKeys, captions } = this.recording;
    return captionKeys[captions[event]] ?? this.kind(event);
  }

  /** @param {number} call */
  label(call) {
    const { lesson } = this;
    const [state, caller] = [this.states[call], this.calls.caller[call]];
    return {
      name: stateName(lesson, state),
      value: formatStateValue(lesson, state),
      mark: "",
      taken: caller < 0 ? "" : moveName(lesson, this.states[caller], this.moves[call]).action,
      side: this.isTable ? "" : SIDES[getSide(lesson, this.calls.depth[caller])],
      state,
    };
  }

  distinctCalls() {
    return this.recording.states.map((state) => this.firstCall[state]);
  }

  /** @param {number} call */
  mover(call) {
    return this.isTable ? "" : playerName(this.lesson, this.calls.depth[call]);
  }

  /**
   * @param {number} call
   * @param {number} step
   */
  progress(call, step) {
    const value = this.getBestValue(call, step);
    return value === undefined ? "" : `best so far ${formatValue(this.lesson, value)}`;
  }

  /**
   * Returns the value of a call's best move before `step`; `undefined` for a sum, or if every move has failed.
   * @param {number} call
   * @param {number} step
   */
  getBestValue(call, step) {
    const { lesson } = this;
    const value = lesson.moves.value[this.bestSoFar(call, step)];
    return bestMove(lesson, this.states[call]) < 0 || lesson.failureValues.includes(value)
      ? undefined
      : value;
  }

  /**
   * The last of a call's moves that became its best before this step; -1 if none has.
   * @param {number} call
   * @param {number} step
   */
  bestSoFar(call, step) {
    const best = this.listEvaluations(call).findLast(
      (event) => event < step && ["first", "better"].includes(this.kind(event)),
    );
    return best === undefined ? -1 : this.moveAt[best];
  }

  /**
   * The step at which a state first has its value.
   * @param {number} state
   */
  knownAt(state) {
    return this.firstCall[state] < 0
      ? Number.POSITIVE_INFINITY
      : this.calls.answered[this.firstCall[state]] + 1;
  }
}

/**
 * What the solver's panes are drawn from. `pointed` is the state under the pointer, or -1.
 * @typedef {Omit<Moment, "run"> & {lesson: Lesson, run: Run, pointed: number}} View
 */
