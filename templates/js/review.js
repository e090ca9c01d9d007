import { Calls } from "./calls.js";
import { createListing } from "./code.js";
import { Cursor } from "./cursor.js";
import { all, element, marked, part } from "./dom.js";
import { inflate } from "./packed.js";
import { SIDES } from "./words.js";

/**
 * A call or a cell of a checked program, as Rust judged it.
 * @typedef {object} GradedRecord
 * @property {"call" | "hit" | "write" | "read"} kind
 * @property {string} name
 * @property {string} actual
 * @property {string | null} expected
 * @property {boolean} isWrong
 * @property {number} line
 * @property {number} calledAt
 * @property {string | null} moveLabel
 */

/**
 * @typedef {object} Reviewed
 * @property {GradedRecord[]} calls
 * @property {number | null} first the first call to be wrong
 * @property {boolean} isTable
 * @property {number[]} sides for each call, the side whose move led to it; empty for a table
 * @property {string[]} kinds
 * @property {string} events
 * @property {string[]} lines
 * @property {string[]} tokens
 */

const BEGINS = { call: "is called", hit: "is called", write: "is next to be filled", read: "is read" };
const ENDS = { call: "returns", hit: "comes from the cache:", write: "becomes", read: "holds" };

/** Calls and returns as they were seen. */
class ObservedRun extends Calls {
  /** @param {Reviewed} reviewed */
  constructor({ events, kinds, isTable, calls, sides }) {
    super(events, kinds, isTable);
    this.judged = calls;
    this.sides = sides;
  }

  /** @param {number} call */
  label(call) {
    const { name, actual, isWrong, moveLabel } = this.judged[call];
    return {
      name,
      value: isWrong ? `${actual} ✗` : actual,
      mark: isWrong ? "mistaken" : "",
      taken: moveLabel ? `take ${moveLabel}` : "",
      side: SIDES[this.sides[call]] ?? "",
      state: -1,
    };
  }

  distinctCalls() {
    return [...this.judged.keys()];
  }

  mover() {
    return "";
  }

  progress() {
    return "";
  }
}

/** @extends {Cursor<ObservedRun>} */
class ProgramStepper extends Cursor {
  /**
   * @param {Reviewed} reviewed
   * @param {HTMLElement} widget
   */
  constructor(reviewed, widget) {
    super(widget, new ObservedRun(reviewed));
    this.reviewed = reviewed;
    this.listing = createListing(part(widget, "code"));
    /** The steps at which a wrong value comes back. */
    this.wrong = reviewed.calls
      .flatMap(({ isWrong }, call) => (isWrong ? [this.after(call)] : []))
      .sort((a, b) => a - b);
    this.listen();
    for (const action of ["first-wrong", "next-wrong"])
      all(widget, `[data-action="${action}"]`)[0].hidden = reviewed.first === null;
    this.go(reviewed.first === null ? this.run.length : this.after(reviewed.first));
  }

  /** @param {number} call */
  after(call) {
    return this.run.calls.answered[call] + 1;
  }

  destinations() {
    const [first = this.step] = this.wrong;
    return {
      ...super.destinations(),
      "first-wrong": first,
      "next-wrong": this.wrong.find((step) => step > this.step) ?? this.step,
    };
  }

  draw() {
    super.draw();
    const { step, call } = this.view();
    const { kind, name, actual, expected, isWrong, line, calledAt } = this.reviewed.calls[call];
    const isDone = this.after(call) <= step;
    const at = isDone && kind !== "hit" ? line : calledAt;
    const judgement = isWrong
      ? ` It should be ${expected}.${call === this.reviewed.first ? " This is the first wrong value." : ""}`
      : expected
        ? " That is right."
        : "";
    const words = [
      `Line ${at}: `,
      element("span", "formula", name),
      ...(isDone
        ? [` ${ENDS[kind]} ${actual}.`, element("span", isWrong ? "mistaken" : "", judgement)]
        : [` ${BEGINS[kind]}.`]),
    ];
    part(this.widget, "caption").replaceChildren(...(step === 0 ? ["The program has not begun."] : words));
    this.listing(this.reviewed, step === 0 ? -1 : at - 1);
  }
}

/** @param {string} styles the CSS of the live parts */
export async function startReview(styles) {
  const [page] = all(document, "[data-run]");
  /** @type {Reviewed} */
  const reviewed = await inflate(page.dataset.run ?? "").json();
  // The page's own rules come later, and so can change these.
  document.head.prepend(element("style", "", styles));
  for (const live of all(page, ".live")) live.hidden = false;
  page.classList.add("is-live");
  const stepper = new ProgramStepper(reviewed, all(page, '[data-widget="review"]')[0]);
  page.addEventListener("click", (event) => {
    const call = marked(event, "call");
    if (call < 0) return;
    stepper.widget.focus({ preventScroll: true });
    stepper.widget.scrollIntoView({ block: "nearest" });
    stepper.go(stepper.after(call));
  });
}
