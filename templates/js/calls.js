/** The kinds of event at which a move gets its value. */
export const EVALUATION_KINDS = ["first", "better", "tie", "worse"];
/** The kinds of event that happen in the caller, about the call that a move makes. */
const CALLERS_KINDS = ["try", ...EVALUATION_KINDS];

/**
 * How many of the sorted numbers are below `limit`.
 * @param {number[]} sorted
 * @param {number} limit
 */
export function countBelow(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * An index over the calls of one run, so that any step is found without replaying those before it.
 * Calls are numbered as they begin. Step N is the moment after event N - 1.
 */
export class Calls {
  /**
   * @param {string} letters one for each event
   * @param {string[]} kinds the name of each letter, from `0` up
   * @param {boolean} isTable whether the calls are cells, each with those that it reads
   */
  constructor(letters, kinds, isTable) {
    this.letters = letters;
    this.kinds = kinds;
    this.isTable = isTable;
    this.length = letters.length;
    const column = () => /** @type {number[]} */ ([]);
    /** For each call. `caller` is -1 at a root, and `end` is one past its subtree. */
    this.calls = { caller: column(), depth: column(), began: column(), answered: column(), end: column() };
    /** For each event, the call that it is about. */
    this.callAt = new Int32Array(this.length);
    /** For each event, the call in which it happens. */
    this.frames = new Int32Array(this.length);
    /** @type {Record<string, number[]>} The events of each kind. */
    this.events = Object.fromEntries(kinds.map((kind) => [kind, []]));
    const { calls } = this;
    let [open, latest] = [-1, 0];
    for (let event = 0; event < this.length; event += 1) {
      const kind = this.kind(event);
      const caller = open;
      if (kind === "try" || (kind === "visit" && open < 0)) {
        latest = calls.caller.push(open) - 1;
        calls.depth.push(open < 0 ? 0 : calls.depth[open] + 1);
        calls.began.push(event);
        calls.answered.push(0);
        calls.end.push(0);
        open = latest;
      } else if (kind === "base" || kind === "hit" || kind === "store") {
        [latest, open] = [open, calls.caller[open]];
        calls.answered[latest] = event;
        calls.end[latest] = calls.caller.length;
      } else if (calls.answered[latest] !== event - 1) {
        // A choice that makes no call is about the open call.
        latest = open;
      }
      this.frames[event] = CALLERS_KINDS.includes(kind) ? caller : latest;
      this.callAt[event] = latest;
      this.events[kind].push(event);
    }
  }

  /**
   * @param {number} event
   * @returns {string}
   */
  kind(event) {
    return this.kinds[this.letters.charCodeAt(event) - 48] ?? "ready";
  }

  /**
   * The call in which an event happens.
   * @param {number} event
   */
  frameAt(event) {
    return this.frames[Math.max(event, 0)];
  }

  /** @param {number} call */
  children(call) {
    const children = [];
    for (let child = call + 1; child < this.calls.end[call]; child = this.calls.end[child])
      children.push(child);
    return children;
  }

  /**
   * A call and its nearest callers, innermost first.
   * @param {number} call
   * @param {number} most
   */
  stack(call, most) {
    const stack = [];
    for (let at = call; at >= 0 && stack.length < most; at = this.calls.caller[at]) stack.push(at);
    return stack;
  }

  /**
   * How a call looks at a step: "open" until it is answered, then "base", "hit" or "store".
   * @param {number} call
   * @param {number} step
   */
  outcome(call, step) {
    return this.calls.answered[call] < step ? this.kind(this.calls.answered[call]) : "open";
  }
}

/**
 * What the tree and the stack write on a call.
 * @typedef {object} Label
 * @property {string} name
 * @property {string} value
 * @property {string} mark a class for it, once it has its value
 * @property {string} taken the move that leads to it
 * @property {string} [side] a class for that move
 * @property {number} state
 */

/**
 * A run that panes can show. `distinctCalls` has a call for each label that there is, `mover` names who is to
 * move in a call, and `progress` says how far an open one has come.
 * @typedef {Calls & {label(call: number): Label, distinctCalls(): number[], mover(call: number): Node | string, progress(call: number, step: number): string}} ShownRun
 */

/**
 * What the tree and the stack are drawn from.
 * @typedef {object} Moment
 * @property {ShownRun} run
 * @property {number} step
 * @property {string} kind
 * @property {number} call the call that the step is about
 * @property {number} frame the call in which it happens
 * @property {boolean} predicts whether to hide what would give an answer away
 */
