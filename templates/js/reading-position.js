import { all } from "./dom.js";

/**
 * Where the reader is in a lesson. It is plain data, so that it can be stored in the history.
 * @typedef {object} ReadingPosition
 * @property {string} sectionId empty above the first section
 * @property {{name: string, top: number}[]} landmarks those of the section that are above the reading line
 * @property {number} scrollY
 * @property {(string | null)[]} openSummaries
 * @property {string | null} view the heatmap that is shown
 */

/** The height, in pixels, of the bars that stay at the top. */
const STICKY_HEIGHT = 100;

/**
 * Sections keep their ids and widgets their names, while the text between them changes with the input.
 * @param {HTMLElement} article
 * @param {string} sectionId
 */
const listLandmarks = (article, sectionId) =>
  sectionId ? all(article, `#${sectionId}, #${sectionId} :is(h3, [data-widget], .views)`) : [];

/** @param {HTMLElement} landmark */
const getLandmarkName = (landmark) =>
  landmark.id ||
  landmark.dataset.widget ||
  (landmark.matches("h3") && landmark.textContent) ||
  landmark.className;

/**
 * @param {HTMLElement} article
 * @returns {ReadingPosition}
 */
export function capturePosition(article) {
  const readingLine = STICKY_HEIGHT + innerHeight / 3;
  const isScrolledInto = article.getBoundingClientRect().top <= 0;
  const sections = isScrolledInto ? all(article, "section") : [];
  const sectionId =
    sections.findLast((section) => section.getBoundingClientRect().top < readingLine)?.id ?? "";
  return {
    sectionId,
    landmarks: listLandmarks(article, sectionId)
      .filter((landmark) => landmark.getClientRects().length > 0)
      .map((landmark) => ({ name: getLandmarkName(landmark), top: landmark.getBoundingClientRect().top }))
      .filter(({ top }) => top < readingLine),
    scrollY,
    openSummaries: all(article, "details[open] > summary").map((summary) => summary.textContent),
    view: article.querySelector('.views [aria-pressed="true"]')?.textContent ?? null,
  };
}

/**
 * Returns whether a landmark of `position` was found in `article`, and scrolled to.
 * @param {HTMLElement} article
 * @param {ReadingPosition} position
 */
export function restorePosition(article, { sectionId, landmarks, openSummaries, view }) {
  for (const summary of all(article, "summary"))
    if (openSummaries.includes(summary.textContent)) summary.parentElement?.setAttribute("open", "");
  all(article, ".views button")
    .find((choice) => choice.textContent === view && choice.ariaPressed !== "true")
    ?.click();
  const candidates = listLandmarks(article, sectionId);
  for (const { name, top } of landmarks.toReversed()) {
    const landmark = candidates.find((candidate) => getLandmarkName(candidate) === name);
    if (!landmark) continue;
    scrollBy(0, landmark.getBoundingClientRect().top - top);
    return true;
  }
  return false;
}
