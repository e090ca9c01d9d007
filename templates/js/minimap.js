/** @import {View} from "./run.js" */

/** Red, green, blue and alpha that read on both a light and a dark page. */
const TINTS = { waiting: [128, 138, 150, 40], filled: [128, 138, 150, 150] };

/** In a longer table, several cells share a pixel. */
const LONGEST_SIDE = 1500;

/**
 * The whole of a table that is far too large for its pane, one pixel to a cell, with a ring at the current one.
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {number} current a cell
 */
export function drawMinimap(canvas, { run, step }, current) {
  const { states, cells, columnNames, rowNames } = run.recording;
  const [columns, rows] = [columnNames.length, rowNames.length];
  const image = new ImageData(Math.min(columns, LONGEST_SIDE), Math.min(rows, LONGEST_SIDE));
  /** @param {number} cell */
  const pixel = (cell) =>
    Math.floor((Math.floor(cell / columns) * image.height) / rows) * image.width +
    Math.floor(((cell % columns) * image.width) / columns);
  states.forEach((state, at) => {
    image.data.set(run.knownAt(state) <= step ? TINTS.filled : TINTS.waiting, pixel(cells[at]) * 4);
  });
  if (canvas.width !== image.width || canvas.height !== image.height)
    [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  const ring = /** @type {HTMLElement} */ (canvas.nextElementSibling);
  ring.style.left = `${(100 * ((current % columns) + 0.5)) / columns}%`;
  ring.style.top = `${(100 * (Math.floor(current / columns) + 0.5)) / rows}%`;
}
