import { all, clamp, element, part, range } from "./dom.js";
import { formatStateValue } from "./lesson.js";
import { sizeOf } from "./measure.js";
import { drawMinimap } from "./minimap.js";
import { digitWidth } from "./words.js";

/** @import {Run, View} from "./run.js" */

const ROW_HEIGHT = 27;
const MIN_HEADING_WIDTH = 34;
/** A table of fewer cells, or of one row, is easy to picture without a map. */
const MAPPED_FROM = 150;

/**
 * Moves a window of `size` cells only when the wanted cell is about to leave it.
 * @param {number} first
 * @param {number} size
 * @param {number} wanted
 * @param {number} count
 */
const follow = (first, size, wanted, count) =>
  clamp(wanted < first || wanted >= first + size ? wanted - Math.floor(size / 3) : first, 0, count - size);

/**
 * The columns or rows of a window. One at its edge makes way for `also`, if that lies outside.
 * @param {number} first
 * @param {number} size
 * @param {number} wanted
 * @param {number} also
 */
function windowWith(first, size, wanted, also) {
  const shown = range(first, first + size);
  if (size < 2 || shown.includes(also)) return shown;
  const spare = wanted === shown[size - 1] ? shown[0] : shown[size - 1];
  return [...shown.filter((at) => at !== spare), also].sort((a, b) => a - b);
}

/**
 * The cells that the current one has read so far; for a cell under the pointer, all that it reads.
 * @param {View} view
 */
function readCells({ run, step, frame, pointed, predicts }) {
  const isPointed = pointed >= 0 && run.firstCall[pointed] >= 0;
  const children = run.children(isPointed ? run.firstCall[pointed] : frame);
  const read = children.filter((child) => (isPointed && !predicts) || run.calls.answered[child] < step);
  return new Set(read.map((child) => run.states[child]));
}

/**
 * The table of values so far: as much of it as fits, around the current cell.
 * @param {HTMLElement} widget
 * @param {(state: number) => void} jump
 * @returns {(view: View) => void}
 */
export function createTable(widget, jump) {
  const [box, canvas] = [part(widget, "table"), /** @type {HTMLCanvasElement} */ (part(widget, "minimap"))];
  let indexed = /** @type {Run | null} */ (null);
  let [stateIn, cellOf] = [new Map(), new Map()];
  let drawn = "";
  /** On a slide, the box has a height of its own. */
  let hasFixedHeight = /** @type {boolean | undefined} */ (undefined);
  let [left, top, cellWidth, headingWidth] = [0, 0, 0, 0];
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    const { columnNames = [], rowNames = [] } = indexed?.recording ?? {};
    const column = Math.floor((offsetX * columnNames.length) / canvas.clientWidth);
    jump(
      stateIn.get(
        Math.floor((offsetY * rowNames.length) / canvas.clientHeight) * columnNames.length + column,
      ) ?? -1,
    );
  });

  return (view) => {
    const { lesson, run, step } = view;
    const { states, cells, columnNames, rowNames, axisTitles, sliceNames } = run.recording;
    if (indexed !== run) {
      indexed = run;
      stateIn = new Map(cells.map((cell, at) => [cell, states[at]]));
      cellOf = new Map(states.map((state, at) => [state, cells[at]]));
      cellWidth = Math.max(
        30,
        9 +
          digitWidth(13) *
            states.reduce((most, state) => Math.max(most, formatStateValue(lesson, state).length), 1),
        ...new Set(columnNames.map((name) => 7 * name.length)),
      );
      headingWidth = rowNames.reduce((most, name) => Math.max(most, 7 * name.length + 6), MIN_HEADING_WIDTH);
    }
    const current = run.states[view.frame];
    const reads = readCells(view);
    const columns = clamp(Math.floor((sizeOf(box).width - headingWidth) / cellWidth), 1, columnNames.length);
    const fits = (/** @type {number} */ height) =>
      clamp(Math.floor(height / ROW_HEIGHT) - (sliceNames.length > 0 ? 2 : 1), 1, rowNames.length);
    hasFixedHeight ??= getComputedStyle(box).flexGrow !== "0";
    const tallest = hasFixedHeight ? sizeOf(box).height : 245;
    const isWhole = columns === columnNames.length && fits(tallest) === rowNames.length;
    canvas.hidden =
      hasFixedHeight ||
      isWhole ||
      rowNames.length === 1 ||
      columnNames.length * rowNames.length < MAPPED_FROM;
    const rows = fits(canvas.hidden ? tallest : tallest - 85);
    const [across, down] = axisTitles.map((title) => title.split(":")[0]);
    part(widget, "table-name").textContent = isWhole ? "Table" : "Part of the table";
    const role = run.method === "plain" ? "answers so far, not kept: " : "";
    part(widget, "axes").textContent =
      role + [across && `${across} across`, down && `${down} down`].filter(Boolean).join(", ");
    // A caption names the current cell, and the one that a move of it leads to.
    // A model's entry point has no cell.
    const named = [current, run.states[view.call]].map(
      (state) => cellOf.get(state) ?? cellOf.get(run.states[view.call]) ?? cells[0],
    );
    const [column, otherColumn] = named.map((cell) => cell % columnNames.length);
    const [row, otherRow] = named.map((cell) => Math.floor(cell / columnNames.length));
    left = follow(left, columns, column, columnNames.length);
    top = follow(top, rows, row, rowNames.length);

    // While the pointer is on a cell, the cells must stay the same elements, or a click would be lost.
    const picture = [run.method, step, left, top, columns, rows, sizeOf(box).width].join();
    if (picture !== drawn) {
      const table = drawCells(
        view,
        stateIn,
        windowWith(left, columns, column, otherColumn),
        windowWith(top, rows, row, otherRow),
      );
      // A long state name is truncated, so that one column of values stays visible.
      const maxHeadingWidth = Math.max(sizeOf(box).width - cellWidth - 2, MIN_HEADING_WIDTH);
      const shownHeadingWidth = Math.min(headingWidth, maxHeadingWidth);
      const room = (sizeOf(box).width - shownHeadingWidth) / columns;
      table.style.setProperty("--cell", `${Math.min(Math.max(cellWidth, 52), room)}px`);
      table.style.setProperty("--heading", `${shownHeadingWidth}px`);
      table.style.setProperty("--max-heading", `${maxHeadingWidth}px`);
      box.replaceChildren(table);
      drawn = picture;
    }
    for (const made of all(box, "[data-state]")) {
      made.classList.toggle("read", reads.has(Number(made.dataset.state)));
      made.classList.toggle("current", step > 0 && Number(made.dataset.state) === current);
    }
    if (!canvas.hidden) drawMinimap(canvas, view, cellOf.get(view.pointed) ?? named[0]);
  };
}

/**
 * @param {View} view
 * @param {Map<number, number>} stateIn the state in each cell
 * @param {number[]} columns
 * @param {number[]} rows
 */
function drawCells({ lesson, run, step }, stateIn, columns, rows) {
  const { columnNames, rowNames, sliceNames } = run.recording;
  /** @param {number | undefined} state */
  const cell = (state) => {
    if (state === undefined) return element("td", "none");
    const isKnown = run.knownAt(state) <= step;
    const look = isKnown ? run.outcome(run.firstCall[state], step) : "";
    const made = element("td", look, isKnown ? formatStateValue(lesson, state) : "");
    made.dataset.state = String(state);
    return made;
  };
  /**
   * @param {number} row
   * @param {number} at
   */
  const line = (row, at) => {
    const cells = columns.map((column) => cell(stateIn.get(row * columnNames.length + column)));
    return element(
      "tr",
      "",
      element("th", "", (rows[at - 1] < row - 1 ? "…" : "") + rowNames[row]),
      ...cells,
    );
  };
  const headings = columns.map((column, at) =>
    element("th", "", (columns[at - 1] < column - 1 ? "…" : "") + columnNames[column]),
  );
  const table = element(
    "table",
    "",
    element("tr", "", element("td", "none"), ...headings),
    ...rows.map(line),
  );
  if (sliceNames.length > 0)
    table.append(createSliceRow(sliceNames, columnNames.length / sliceNames.length, columns));
  return table;
}

/**
 * Returns a row that names the slice of each of `columns`. It goes last, since the first row sets the widths.
 * @param {string[]} sliceNames
 * @param {number} sliceWidth
 * @param {number[]} columns
 */
function createSliceRow(sliceNames, sliceWidth, columns) {
  const slices = columns.map((column) => Math.floor(column / sliceWidth));
  const headings = [...new Set(slices)].map((slice) => {
    const heading = element("th", "slice", sliceNames[slice]);
    heading.colSpan = slices.filter((other) => other === slice).length;
    return heading;
  });
  return element("tr", "", element("td", "none"), ...headings);
}
