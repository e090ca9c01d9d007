import { element, range } from "./dom.js";
import { inflate } from "./packed.js";
import { amount, counted, number, SIDES } from "./words.js";

/**
 * What Rust computed. States and moves are numbers that index into the columns.
 * @typedef {object} Lesson
 * @property {number[]} piles
 * @property {string[]} players
 * @property {string} unit
 * @property {number} start
 * @property {number[]} turnOrder the side that moves at each turn of a cycle; empty if there are no players
 * @property {(number | null)[]} winners the winning side if the first player's lead is negative, zero or positive
 * @property {string[]} stateNames a model's; a game's states are named by their `arguments`
 * @property {Record<number, string>} valueNames the values that are not the integers that encode them
 * @property {number[]} failureValues the values with which a move is never best
 * @property {{label: string, object: string, action: string}[]} moveNames
 * @property {string[]} forms expressions, in which `{N}` is a move's subproblem at offset N
 * @property {Record<string, string>} operands those that are the same in every caption
 * @property {boolean} takesFromBack whether the far end of the row matters to a move
 * @property {string[]} axes the name of each argument of `dp`
 * @property {number[][]} arguments
 * @property {number[][]} misread by argument and by move: how far off a misreading of the rules lands
 * @property {Record<"firstPile" | "endPile" | "value" | "isBaseCase" | "terminalOwn" | "terminalOther" | "firstMove", number[]>} states
 * @property {Record<"to" | "firstCall" | "name" | "form" | "gain" | "offer" | "value" | "loss", number[]>} moves `to` has the state of each call, and a move's calls begin at its `firstCall`
 * @property {Record<string, number[]>} views by heatmap and by state: its number, or for regret the strategy's choice
 * @property {Record<string, Recording>} runs
 * @property {number[][]} lines
 * @property {string[]} kinds
 * @property {string} method
 * @property {number | null} step
 * @property {[number, number] | null} steps
 * @property {Record<string, Record<string, string>>} phrases
 * @property {Record<string, {lines: string[], tokens: string[], marks: Record<string, number[]>}[]>} code
 * @property {Record<string, string>} tooLong
 * @property {Record<string, string>} say
 */

/**
 * @typedef {object} Recording
 * @property {string} kinds
 * @property {number[]} lines for a model, each event's source line
 * @property {number[]} captions for a model, each event's index into `captionKeys`
 * @property {string[]} captionKeys
 * @property {number[]} roots
 * @property {number[]} states
 * @property {number[]} cells
 * @property {string[]} columnNames
 * @property {string[]} rowNames
 * @property {string[]} axisTitles
 * @property {string[]} sliceNames
 */

/**
 * @param {string} packed
 * @returns {Promise<Lesson>}
 */
export async function unpack(packed) {
  /** @type {Lesson} */
  const lesson = await inflate(packed).json();
  const ofRuns = Object.values(lesson.runs).flatMap((run) => [
    run.roots,
    run.states,
    run.cells,
    run.lines,
    run.captions,
  ]);
  const columns = [
    ...lesson.arguments,
    ...lesson.misread,
    ...Object.values(lesson.states),
    ...Object.values(lesson.moves),
    ...Object.values(lesson.views),
    ...ofRuns,
  ];
  // Columns are stored as differences.
  for (const column of columns) {
    for (let at = 1; at < column.length; at += 1) column[at] += column[at - 1];
  }
  const { moves } = lesson;
  if (moves.firstCall.length === 0) moves.firstCall = range(0, moves.to.length + 1);
  return lesson;
}

/** @param {number[]} values */
export const callName = (values) => `dp(${values.join(",")})`;

/**
 * @param {Lesson} lesson
 * @param {number} state
 */
export const stateName = (lesson, state) =>
  lesson.stateNames[state] ?? callName(lesson.arguments.map((column) => column[state]));

/**
 * @param {Lesson} lesson
 * @param {number} value
 */
export const formatValue = (lesson, value) => lesson.valueNames[value] ?? number(value);

/**
 * @param {Lesson} lesson
 * @param {number} state
 */
export const formatStateValue = (lesson, state) => formatValue(lesson, lesson.states.value[state]);

/**
 * Returns the state of each call that a move makes.
 * @param {Lesson} lesson
 * @param {number} move
 */
export const listSubproblems = ({ moves }, move) =>
  move < 0 ? [] : moves.to.slice(moves.firstCall[move], moves.firstCall[move + 1]);

/**
 * @param {Lesson} lesson
 * @param {number} state
 */
export const movesOf = ({ states }, state) => range(states.firstMove[state], states.firstMove[state + 1]);

/**
 * @param {Lesson} lesson
 * @param {number} state
 * @param {number} move
 */
export const moveName = (lesson, state, move) =>
  lesson.moveNames[lesson.moves.name[move] ?? move - lesson.states.firstMove[state]];

/**
 * @param {Lesson} lesson
 * @param {number} state
 */
export const bestMove = (lesson, state) =>
  movesOf(lesson, state).find((move) => lesson.moves.loss[move] === 0) ?? -1;

/**
 * Fills in a move's expression. As in `fill_form`, a negative operand is put in brackets after an operator.
 * @param {Lesson} lesson
 * @param {number} move
 * @param {(lesson: Lesson, state: number) => string} formatSubproblem
 */
export function fillForm(lesson, move, formatSubproblem) {
  const { moves } = lesson;
  const form = lesson.forms[moves.form[move] ?? 0];
  return form.replace(/\{([-\w]+)\}/g, (_, name, index) => {
    const text =
      name === "offer"
        ? number(moves.offer[move])
        : formatSubproblem(lesson, moves.to[moves.firstCall[move] + Number(name)]);
    return text.startsWith("−") && !/(^|\(|, )$/.test(form.slice(0, index)) ? `(${text})` : text;
  });
}

/**
 * Joins the sides of an equation, without those that are empty or repeat the next.
 * @param {string[]} sides
 */
const joinSides = (sides) => sides.filter((side, index) => side && side !== sides[index + 1]).join(" = ");

/**
 * @param {Lesson} lesson
 * @param {number} move
 */
export const arithmetic = (lesson, move) =>
  joinSides([fillForm(lesson, move, formatStateValue), formatValue(lesson, lesson.moves.value[move])]);

/**
 * Returns the side that moves at a turn, or `undefined` if there are no players.
 * @param {Lesson} lesson
 * @param {number} turn
 */
export const getSide = ({ turnOrder }, turn) => turnOrder[turn % turnOrder.length];

/**
 * @param {Lesson} lesson
 * @param {number} side
 */
export const createSideName = (lesson, side) => element("span", SIDES[side], lesson.players[side]);

/**
 * @param {Lesson} lesson
 * @param {number} turn
 */
export const playerName = (lesson, turn) =>
  lesson.turnOrder.length > 0 ? createSideName(lesson, getSide(lesson, turn)) : "";

/**
 * What a sentence may say of a move. `to` is the subproblem that it speaks of.
 * @param {Lesson} lesson
 * @param {number} state
 * @param {number} move
 * @returns {Record<string, string>}
 */
export function moveOperands(lesson, state, move, to = listSubproblems(lesson, move)[0] ?? state) {
  const { moves, unit } = lesson;
  const { object, action } = moveName(lesson, state, move);
  const expression = fillForm(lesson, move, stateName);
  const operands = {
    state: stateName(lesson, state),
    to: stateName(lesson, to),
    arithmetic: arithmetic(lesson, move),
  };
  if (lesson.turnOrder.length === 0) {
    const choice = action && lesson.phrases[lesson.method].named_choice.replace("{label}", () => action);
    return { ...operands, choice, expression, evaluation: joinSides([expression, operands.arithmetic]) };
  }
  return {
    ...operands,
    move: object,
    better: moveName(lesson, state, bestMove(lesson, state)).object,
    gain: amount(moves.gain[move], unit),
    loss: amount(moves.loss[move], unit),
    offer: number(moves.offer[move]),
    reply: formatStateValue(lesson, to),
  };
}

/**
 * @param {Lesson} lesson
 * @param {number} state
 */
export const formatPilesLeft = ({ states }, state) =>
  counted(states.endPile[state] - states.firstPile[state], "pile");

/**
 * A state's arguments, by their names.
 * @param {Lesson} lesson
 * @param {number} state
 */
export const argumentsOf = (lesson, state) =>
  Object.fromEntries(lesson.axes.map((name, axis) => [name, String(lesson.arguments[axis][state])]));
