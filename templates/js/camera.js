import { clamp } from "./dom.js";
import { sizeOf } from "./measure.js";

/** Below this the tree's text is under 11 pixels, so the camera follows the current call instead. */
const LEGIBLE_SCALE = 0.89;

/** Below this a call is a speck. */
const LEAST_SCALE = 0.3;

/** @typedef {{x: number, y: number, width: number}} Focus the current call's centre and width */

/**
 * Pans by dragging, and zooms by buttons or by the wheel with Ctrl (which is also a pinch).
 * @param {HTMLElement} box
 * @param {SVGElement} scene
 */
export function createCamera(box, scene) {
  let [x, y, scale] = [0, 0, 1];
  let size = { width: 1, height: 1, valuesFrom: 1 };
  /** @type {Focus | null} */
  let focus = null;
  /** Whether the reader has chosen the scale. */
  let isManual = false;
  const apply = () => {
    scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    box.dataset.labels = scale >= LEGIBLE_SCALE ? "all" : scale >= size.valuesFrom ? "values" : "none";
    box.style.setProperty("--zoom", String(scale));
  };

  /** @param {number} least */
  const frame = (least) => {
    scale = clamp(Math.min(sizeOf(box).width / size.width, sizeOf(box).height / size.height), least, 1.15);
    const spare = [sizeOf(box).width - size.width * scale, sizeOf(box).height - size.height * scale];
    x = spare[0] >= 0 ? spare[0] / 2 : clamp(x, spare[0], 0);
    y = spare[1] >= 0 ? 0 : clamp(y, spare[1], 0);
  };

  /** @param {Focus | null} focus */
  const follow = (focus) => {
    if (!focus) return;
    const [left, top] = [focus.x * scale, focus.y * scale];
    const inset = Math.min((focus.width / 2 + 20) * scale, left, sizeOf(box).width / 2);
    x = clamp(x, inset - left, sizeOf(box).width - inset - left);
    y = clamp(
      y,
      Math.min(56 * scale, top, sizeOf(box).height / 2) - top,
      sizeOf(box).height - 38 * scale - top,
    );
  };

  /**
   * @param {number} factor
   * @param {number} aboutX
   * @param {number} aboutY
   */
  const zoomAbout = (factor, aboutX, aboutY) => {
    const change = clamp(scale * factor, LEAST_SCALE, 3) / scale;
    x = aboutX - (aboutX - x) * change;
    y = aboutY - (aboutY - y) * change;
    scale *= change;
    isManual = true;
  };

  /**
   * The pointer's position in the box's own pixels. On a slide, the box is scaled.
   * @param {MouseEvent} event
   */
  const locatePointer = (event) => {
    const { left, top, width } = box.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top].map((offset) => (offset * box.offsetWidth) / width);
  };

  box.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const [pointerX, pointerY] = locatePointer(event);
    zoomAbout(Math.exp(-event.deltaY / 300), pointerX, pointerY);
    apply();
  });
  let grip = { x: 0, y: 0, isHeld: false, hasMoved: false };
  box.addEventListener("pointerdown", (event) => {
    const [pointerX, pointerY] = locatePointer(event);
    grip = { x: pointerX - x, y: pointerY - y, isHeld: true, hasMoved: false };
  });
  box.addEventListener("pointermove", (event) => {
    grip.isHeld &&= event.buttons > 0;
    if (!grip.isHeld) return;
    const [pointerX, pointerY] = locatePointer(event);
    const [toX, toY] = [pointerX - grip.x, pointerY - grip.y];
    if (!grip.hasMoved && Math.hypot(toX - x, toY - y) < 5) return;
    box.setPointerCapture(event.pointerId);
    grip.hasMoved = true;
    [x, y] = [toX, toY];
    apply();
  });
  // WebKit ends a drag with a click on the call where it began, and selects the text that it passes over.
  box.addEventListener("click", (event) => grip.hasMoved && event.stopImmediatePropagation(), true);
  box.addEventListener("selectstart", (event) => event.preventDefault());

  return {
    /** @param {number} factor */
    zoom(factor) {
      zoomAbout(factor, x + (focus?.x ?? 0) * scale, y + (focus?.y ?? 0) * scale);
      follow(focus);
      apply();
    },
    /** An overview, which lasts until the picture changes. */
    fit() {
      frame(LEAST_SCALE);
      follow(focus);
      isManual = false;
      apply();
    },
    release() {
      isManual = false;
    },
    /**
     * Takes in a new picture.
     * @param {{width: number, height: number, valuesFrom: number}} picture with the least scale at which its
     * values fit their boxes
     * @param {Focus[]} route calls of which as many as fit come into sight, the last first
     * @param {boolean} follows whether to bring the current call into sight
     */
    show(picture, route, follows) {
      size = picture;
      focus = route.at(-1) ?? null;
      // Calls are made from left to right, so all that there is to see lies left of the current one.
      if (follows && !isManual)
        x = route.length > 1 ? 0 : sizeOf(box).width / 2 - (focus?.x ?? 0) * LEGIBLE_SCALE;
      if (!isManual) frame(LEGIBLE_SCALE);
      if (follows) route.forEach(follow);
      apply();
    },
  };
}
