import { all, element, marked } from "./dom.js";
import { number } from "./words.js";

/** A longer row is better typed. */
const MOST_BARS = 100;
/** @type {Record<string, number>} */
const NUDGES = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1, PageUp: 10, PageDown: -10 };

/**
 * The piles as bars that can be dragged, or raised and lowered with the arrow keys. Returns a function that
 * shows a row.
 * @param {HTMLElement} box
 * @param {(piles: number[]) => void} changed
 */
export function createPileEditor(box, changed) {
  /** @type {number[]} */
  let piles = [];
  let floor = 0;
  /** The values at the bottom and at the top of a bar's room. They stand still during a drag. */
  let [least, most] = [0, 1];
  /** @type {{pile: number, y: number, value: number} | null} */
  let grip = null;

  const draw = () => {
    if (!grip) [least, most] = [Math.min(0, ...piles), Math.max(9, ...piles)];
    const span = most - least;
    if (box.children.length !== piles.length) box.replaceChildren(...piles.map((_, at) => createBar(at)));
    box.style.setProperty("--digits", String(Math.max(...piles.map((pile) => String(pile).length))));
    all(box, ".pile").forEach((bar, at) => {
      const shown = Math.max(least, Math.min(most, piles[at]));
      Object.assign(bar, {
        ariaValueNow: piles[at],
        ariaValueMin: Math.max(floor, least - span),
        ariaValueMax: most + span,
      });
      bar.children[0].textContent = number(piles[at]);
      bar.style.setProperty("--share", String(Math.abs(shown) / span));
      bar.style.setProperty("--lift", String((Math.min(shown, 0) - least) / span));
    });
  };

  /**
   * @param {number} pile
   * @param {number} value
   */
  const set = (pile, value) => {
    if (piles[pile] === Math.max(floor, value)) return;
    piles = piles.with(pile, Math.max(floor, value));
    // A pile that is dragged past the others makes them shrink, as it cannot grow.
    [least, most] = [Math.min(least, piles[pile]), Math.max(most, piles[pile])];
    draw();
    changed(piles);
  };

  let perPixel = 1;
  box.addEventListener("pointerdown", (event) => {
    const pile = marked(event, "pile");
    if (pile < 0 || event.button !== 0) return;
    if (event.pointerType === "touch" && !box.children[pile].matches(":focus")) return;
    grip = { pile, y: event.clientY, value: piles[pile] };
    perPixel = (most - least) / Number.parseFloat(getComputedStyle(box).getPropertyValue("--tallest"));
    box.children[pile].setPointerCapture(event.pointerId);
  });
  box.addEventListener(
    "pointermove",
    (event) => grip && set(grip.pile, Math.round(grip.value + (grip.y - event.clientY) * perPixel)),
  );
  box.addEventListener("lostpointercapture", () => {
    grip = null;
    draw();
  });
  box.addEventListener("keydown", (event) => {
    const pile = marked(event, "pile");
    if (pile < 0 || !(event.key in NUDGES) || event.altKey) return;
    event.preventDefault();
    set(pile, piles[pile] + NUDGES[event.key]);
  });

  /**
   * @param {number[]} row
   * @param {boolean} mayBeNegative
   */
  return (row, mayBeNegative) => {
    floor = mayBeNegative ? Number.NEGATIVE_INFINITY : 0;
    box.hidden = row.length > MOST_BARS;
    piles = box.hidden ? [] : row;
    draw();
  };
}

/** @param {number} at */
function createBar(at) {
  const bar = element(
    "div",
    "pile",
    element("b"),
    element("span", "stones"),
    element("small", "", String(at)),
  );
  bar.dataset.pile = String(at);
  return Object.assign(bar, {
    role: "slider",
    tabIndex: 0,
    ariaOrientation: "vertical",
    ariaLabel: `Pile ${at}`,
  });
}
