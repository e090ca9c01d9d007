import { formatPilesLeft, formatValue, moveOperands, playerName, stateName } from "./lesson.js";
import { sentence } from "./words.js";

/** @import {View} from "./run.js" */

/** @param {View} view */
export function caption({ lesson, run, step, call, frame }) {
  const [state, turn, phrases] = [run.states[frame], run.calls.depth[frame], lesson.phrases[run.method]];
  const [phrase, move] = [phrases[run.getCaptionKey(step - 1)], run.moveAt[step - 1] ?? -1];
  const value = move < 0 ? lesson.states.value[state] : lesson.moves.value[run.bestSoFar(frame, step - 1)];
  return sentence(step === run.length ? `${phrase} ${phrases.done}` : phrase, {
    ...lesson.operands,
    ...(move < 0 ? {} : moveOperands(lesson, state, move, run.states[call])),
    state: stateName(lesson, state),
    left: formatPilesLeft(lesson, state),
    value: formatValue(lesson, value),
    mover: playerName(lesson, turn),
    opponent: playerName(lesson, turn + 1),
  });
}
