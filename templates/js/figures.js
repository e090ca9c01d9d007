import { explainCell } from "./cell-explanation.js";
import { all, button, element, one, shape } from "./dom.js";
import { listSubproblems } from "./lesson.js";
import { inflate } from "./packed.js";
import { scrollToFocus, watchPictures } from "./scrolling.js";
import { sentence } from "./words.js";

/** @import {Lesson} from "./lesson.js" */

/**
 * Unpacks the drawings for phones.
 * @param {HTMLElement} root
 */
export function unpackFigures(root) {
  const unpack = async (/** @type {HTMLElement} */ box) => {
    box.outerHTML = await inflate(box.dataset.packed ?? "").text();
  };
  return Promise.all(all(root, "[data-packed]").map(unpack));
}

/**
 * Opens each picture that must scroll at its subject, and gives each set of views a switch.
 * @param {Lesson} lesson
 * @param {HTMLElement} root
 */
export function mountFigures(lesson, root) {
  for (const views of all(root, ".views")) mountViews(lesson, views);
  watchPictures(root);
}

/**
 * @param {Lesson} lesson
 * @param {HTMLElement} views
 */
function mountViews(lesson, views) {
  const figures = all(views, "[data-view]");
  const spot = shape("g", { class: "spot" });
  /** @type {number[]} The state that was pointed at, and the one that its value comes from. */
  let spotted = [];
  /** @param {Element} picture */
  const mark = (picture) => {
    const table = tableIn(lesson, picture);
    spot.replaceChildren(...spotted.flatMap(table.frameOf).map((frame) => shape("rect", frame)));
    if (spot.parentNode !== picture) picture.append(spot);
  };
  /**
   * @param {number} state
   * @param {Element} picture
   */
  const showExplanation = (state, picture) => {
    const view = picture.closest("[data-view]")?.getAttribute("data-view") ?? "";
    const { words, move } = explainCell(lesson, view.toLowerCase(), state);
    reading.replaceChildren(...words);
    // A move from a base case may lead to a state that has no cell.
    const { states } = lesson.runs[lesson.method];
    spotted = [state, ...listSubproblems(lesson, move)].filter((other) => states.includes(other));
    mark(picture);
  };
  /** @param {number} chosen */
  const show = (chosen) => {
    figures.forEach((figure, at) => {
      figure.classList.toggle("unchosen", at !== chosen);
      choices[at].ariaPressed = String(at === chosen);
    });
  };
  /**
   * The next view opens at the same part of the table.
   * @param {number} chosen
   */
  const turnTo = (chosen) => {
    const { scrollLeft, scrollWidth, clientWidth } = one(views, "figure:not(.unchosen) .picture");
    const next = one(figures[chosen], ".picture");
    next.parentElement?.setAttribute("data-focus", String((scrollLeft + clientWidth / 2) / scrollWidth));
    show(chosen);
    scrollToFocus(next);
    if (spotted.length > 0) showExplanation(spotted[0], one(next, "svg[role]"));
  };
  const choices = figures.map((figure, at) => button(figure.dataset.view ?? "", () => turnTo(at)));
  const bar = element("div", "live choices", ...choices);
  bar.role = "group";
  bar.ariaLabel = "What the table shows";
  const reading = element("p", "live reading", ...sentence(lesson.say.point_at_cell));
  views.prepend(bar);
  views.append(reading);
  show(0);
  /** @param {PointerEvent} event */
  const explain = ({ target, clientX, clientY }) => {
    const picture = /** @type {Element} */ (target).closest("svg");
    if (!picture?.closest("[data-cells]")) return;
    const state = tableIn(lesson, picture).stateAt(
      new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse()),
    );
    if (state !== undefined) showExplanation(state, picture);
  };
  views.addEventListener("pointermove", explain);
  views.addEventListener("pointerdown", explain);
}

/**
 * Where the cells of a heatmap are. Rust lists them as blocks of columns and rows.
 * @param {Lesson} lesson
 * @param {Element} picture
 */
function tableIn(lesson, picture) {
  const { states, cells, columnNames, rowNames } = lesson.runs[lesson.method];
  const blocks = (picture.closest("[data-cells]")?.getAttribute("data-cells") ?? "")
    .split(",")
    .map((block) => {
      const [x, y, across, down, lane, first, columns, firstRow = 0, rows = rowNames.length] = block
        .split(" ")
        .map(Number);
      return {
        x,
        y,
        width: across / columns,
        pitch: (down + lane) / rows,
        lane,
        first,
        columns,
        firstRow,
        rows,
      };
    });
  return {
    /** @param {DOMPoint} point */
    stateAt(point) {
      for (const { x, y, width, pitch, first, columns, firstRow, rows } of blocks) {
        const [column, row] = [(point.x - x) / width, (point.y - y) / pitch].map(Math.floor);
        if (column >= 0 && column < columns && row >= 0 && row < rows)
          return states[cells.indexOf((firstRow + row) * columnNames.length + first + column)];
      }
    },
    /**
     * Returns the frame of a state's cell, or none if that part of the table is not drawn.
     * @param {number} state
     */
    frameOf(state) {
      const cell = cells[states.indexOf(state)];
      return blocks.flatMap(({ x, y, width, pitch, lane, first, columns, firstRow, rows }) => {
        const [column, row] = [
          (cell % columnNames.length) - first,
          Math.floor(cell / columnNames.length) - firstRow,
        ];
        const isInside = column >= 0 && column < columns && row >= 0 && row < rows;
        return isInside ? [{ x: x + column * width, y: y + row * pitch, width, height: pitch - lane }] : [];
      });
    },
  };
}
