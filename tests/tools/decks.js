// Builds decks, and reads each format with a program that is not stonetrace.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { binary, folder, root, run, stonetrace } from "./support.js";

export const FORMATS = ["html", "pdf", "pptx", "tex"];

export const createBlock = (settings) => `\`\`\`stonetrace\n${settings}\n\`\`\``;
export const joinSlides = (...slides) => slides.join("\n\n---\n\n");

export function writeSlides(file, ...args) {
  stonetrace("slides", ...args, "-o", file);
  return file;
}

/** Saves `source` in `directory`, and builds it there. `stderr` has the notices and the errors. */
export function buildLecture(source, format, { directory = folder(), args = [] } = {}) {
  const [input, file] = [join(directory, "lecture.md"), join(directory, `deck.${format}`)];
  writeFileSync(input, source);
  const { status, stderr } = spawnSync(binary, ["slides", "--from", input, "-o", file, ...args], {
    encoding: "utf8",
  });
  return { file, status, stderr };
}

/** Like `buildLecture`, for a source that must have no error. Returns the deck's path. */
export function buildDeck(source, format, options) {
  const { file, status, stderr } = buildLecture(source, format, options);
  assert.equal(status, 0, stderr);
  return file;
}

export const readPdfText = (file) => run("pdftotext", ["-raw", file, "-"]).replace(/\s+/g, " ");
export const countPages = (file) => Number(run("pdfinfo", [file]).match(/Pages: +(\d+)/)[1]);

export const readPptx = (file, ...flags) =>
  JSON.parse(run("python3", [join(root, "tests/tools/read_pptx.py"), file, ...flags]));

/** Returns the path of the PDF. */
export function compileTex(file) {
  const log = run("pdflatex", ["-interaction=nonstopmode", "-halt-on-error", file], { cwd: dirname(file) });
  assert.doesNotMatch(log, /Overfull/);
  return file.replace(/tex$/, "pdf");
}

/** The colour at each of `points`, given as shares of the image's width and height, as [red, green, blue]. */
export function readPixels(image, points) {
  const script = `
import json, sys
from PIL import Image
image = Image.open(sys.argv[1]).convert("RGB")
print(json.dumps([image.getpixel((int(x * image.width), int(y * image.height))) for x, y in json.loads(sys.argv[2])]))`;
  return JSON.parse(run("python3", ["-c", script, image, JSON.stringify(points)]));
}

/** Returns the path of a PNG of one page. */
export function renderPage(pdf, pageNumber) {
  const prefix = join(folder(), "page");
  run("pdftoppm", ["-png", "-singlefile", "-r", "100", "-f", `${pageNumber}`, pdf, prefix]);
  return `${prefix}.png`;
}
