import { button, element } from "./dom.js";
import {
  bestMove,
  callName,
  fillForm,
  formatPilesLeft,
  formatStateValue,
  formatValue,
  listSubproblems,
  moveName,
  moveOperands,
  movesOf,
  stateName,
} from "./lesson.js";
import { number, sentence } from "./words.js";

/** @import {Lesson} from "./lesson.js" */
/** @import {Run} from "./run.js" */

/**
 * @typedef {object} Question
 * @property {(Node | string)[]} prompt
 * @property {string[]} options none, if the answer is a number to type
 * @property {string[]} right
 * @property {(guess: string) => (Node | string)[]} [reason] what the next caption leaves unsaid
 * @property {(guess: string) => string} [quoteGuess] how the verdict repeats a guess, if not verbatim
 * @property {boolean} [showsMove] false where the next step's move would give the answer away
 */

/** @param {string} text */
const lowercaseInitial = (text) => text.replace(/^./, (initial) => initial.toLowerCase());

/**
 * The state that a move leads to, among others that real slips lead to: a misread rule, an argument that
 * is not updated, another move's. They form a block, so that none of them stands out.
 * @param {Lesson} lesson
 * @param {number} state
 * @param {number} move
 */
function destinationsToChoose(lesson, state, move) {
  const byNearness = (/** @type {number} */ other) => Math.abs(other - move + (state % 2 ? 0.25 : -0.25));
  const siblings = movesOf(lesson, state).sort((a, b) => byNearness(a) - byNearness(b));
  const values = lesson.arguments.map((column, axis) => {
    const right = column[lesson.moves.to[move]];
    const misread = right + (lesson.misread[axis]?.[move] ?? 0);
    const others = siblings.map((other) => column[lesson.moves.to[other]]);
    const slips = axis > 0 ? [misread, column[state], ...others] : [misread, ...others, column[state]];
    return [...new Set([right, ...slips])]
      .slice(0, lesson.arguments.length > 1 ? 2 : 4)
      .sort((a, b) => a - b);
  });
  return values[0].flatMap(
    (first) => values[1]?.map((second) => callName([first, second])) ?? callName([first]),
  );
}

/**
 * A model's subproblem, among the others of the same state, its own subproblems and that state itself.
 * @param {Lesson} lesson
 * @param {number} state
 * @param {number} subproblem
 */
function listNearbySubproblems(lesson, state, subproblem) {
  /** @param {number} caller */
  const listCallees = (caller) => movesOf(lesson, caller).flatMap((move) => listSubproblems(lesson, move));
  const siblings = listCallees(state);
  const nearby = siblings.slice(Math.max(siblings.indexOf(subproblem) - 2, 0));
  const options = [subproblem, ...nearby, ...listCallees(subproblem), state];
  // Long arguments are abridged, so two states may have one name.
  return [...new Set(options.map((other) => stateName(lesson, other)))].slice(0, 4);
}

/**
 * Returns `options` in an order that depends only on `seed`, so that the right one has no usual position.
 * @param {string[]} options
 * @param {number} seed
 */
function shuffleOptions(options, seed) {
  /** @param {number} index */
  const hash = (index) => {
    const mixed = Math.imul(seed * options.length + index + 1, 0x9e3779b1);
    return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0;
  };
  return [...options.keys()].sort((a, b) => hash(a) - hash(b)).map((index) => options[index]);
}

/**
 * What to ask before the step after this one, if anything.
 * @param {Run} run
 * @param {number} step
 * @returns {Question | null}
 */
export function question(run, step) {
  if (step >= run.length) return null;
  const { lesson } = run;
  const [{ say }, kind, call] = [lesson, run.kind(step), run.callAt[step]];
  const state = run.states[run.frameAt(step)];
  const named = { state: stateName(lesson, state) };
  if (run.kind(step - 1) === "visit") {
    const options = [say.as_base_case, ...(run.method === "memo" ? [say.from_memo] : []), say.by_expanding];
    const right = kind === "base" ? options[0] : kind === "hit" ? options[1] : options[options.length - 1];
    return {
      prompt: sentence(say.ask_outcome, { ...named, left: formatPilesLeft(lesson, state) }),
      options: shuffleOptions(options, step),
      right: [right],
      reason: () => (kind === "try" ? sentence(say.expands, named) : []),
      quoteGuess: lowercaseInitial,
      showsMove: false,
    };
  }
  const move = run.moveAt[step];
  if (kind === "try") {
    const options =
      lesson.arguments.length > 0
        ? destinationsToChoose(lesson, state, move)
        : listNearbySubproblems(lesson, state, run.states[call]);
    return {
      prompt: sentence(say.ask_call, moveOperands(lesson, state, move)),
      options: shuffleOptions(options, step),
      right: [stateName(lesson, run.states[call])],
    };
  }
  if (kind === "store") {
    const moves = movesOf(lesson, state);
    const getName = (/** @type {number} */ move) => {
      const { label, action } = moveName(lesson, state, move);
      return action || label;
    };
    const label = (/** @type {number} */ move) =>
      `${getName(move)}: ${fillForm(lesson, move, formatStateValue) || formatValue(lesson, lesson.moves.value[move])}`;
    const options = moves.map(label);
    /** @param {string} guess */
    const quoteGuess = (guess) => {
      const name = getName(moves[options.indexOf(guess)]);
      // A model's labels are the user's text, whose case matters.
      return lesson.turnOrder.length > 0 ? lowercaseInitial(name) : name;
    };
    const best = moves.filter((move) => lesson.moves.loss[move] === 0);
    const right = best.map(label);
    /** @param {string} guess */
    const reason = (guess) => {
      const move = best[right.indexOf(guess)] ?? bestMove(lesson, state);
      return sentence(best.length > 1 ? say.ties_for_best : say.best_is, moveOperands(lesson, state, move));
    };
    return moves.length > 1 && best.length > 0
      ? {
          prompt: sentence(say.ask_best, named),
          options: shuffleOptions([...new Set(options)], step),
          right,
          reason,
          quoteGuess,
        }
      : null;
  }
  if (kind === "visit" || kind === "hit") return null;
  const value = lesson.moves.value[move];
  const right = [formatValue(lesson, value)];
  // Only an integer can be typed, and a constant needs no question.
  const options = ["False", "True"].includes(right[0]) ? ["True", "False"] : [];
  const canAnswer = options.length > 0 || /^−?\d{1,15}$/.test(right[0]);
  if (!canAnswer || !lesson.forms[lesson.moves.form[move] ?? 0].includes("{")) return null;
  return { prompt: sentence(say.ask_value, moveOperands(lesson, state, move)), options, right };
}

/**
 * What to say of an answer, before the next caption.
 * @param {Lesson} lesson
 * @param {Question} asked
 * @param {string} guess
 */
export function verdict({ say }, asked, guess) {
  const look = asked.right.includes(guess) ? "right" : "wrong";
  const words = sentence(say[look], {
    guess: asked.quoteGuess?.(guess) ?? guess,
  });
  return [element("b", look, ...words), " ", ...(asked.reason?.(guess) ?? []), " "];
}

/**
 * The number in `3`, `03`, `+3`, `−1,200`, `3 stones` or `8 − 5 = 3`; empty if there is not just one.
 * @param {string} typed
 */
function typedNumber(typed) {
  const text = typed
    .normalize("NFKC")
    .replace(/^.*=/, "")
    .replace(/[, ](?=\d{3}\b)/g, "");
  const [, sign, digits] = text.match(/^[\p{L}\s]*([-−–+]?)\s*(\d+)(?:\.0*)?[\p{L}\s.]*$/u) ?? [];
  return digits ? number(Number(digits) * (["", "+"].includes(sign) ? 1 : -1)) : "";
}

/**
 * The controls with which the reader answers, and a function that hands in whatever is typed.
 * @param {Question} asked
 * @param {(guess: string) => void} answer
 */
export function answerControls({ options }, answer) {
  if (options.length > 0)
    return { controls: options.map((option) => button(option, () => answer(option))), check: () => false };
  const input = element("input");
  input.setAttribute("aria-label", "Your answer");
  input.size = 8;
  const advice = element("span", "wrong");
  advice.role = "status";
  const check = () => {
    const guess = typedNumber(input.value);
    if (guess) answer(guess);
    else advice.textContent = "Type one whole number.";
    return input.value.trim() !== "";
  };
  input.addEventListener("keydown", (event) => event.key === "Enter" && check());
  return { controls: [input, button("Check", check), advice], check };
}
