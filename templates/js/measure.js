// Measuring a box after a change lays the page out again. So that a step does this once, and not once for each
// pane, sizes are remembered and scrolling waits until all is drawn.

/** @type {WeakMap<Element, {width: number, height: number}>} */
let sizes = new WeakMap();
const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) sizes.delete(target);
});

/**
 * Whether it is being laid out. Measuring one that is not would force that, so it waits for its observer.
 * @param {Element} part
 */
export const isLaidOut = (part) => part.checkVisibility({ contentVisibilityAuto: true });

/**
 * The room inside a box; none, if it is not being laid out.
 * @param {Element} box
 */
export function sizeOf(box) {
  const known = sizes.get(box);
  if (known) return known;
  if (!isLaidOut(box)) return { width: 0, height: 0 };
  const size = { width: box.clientWidth, height: box.clientHeight };
  resizes.observe(box);
  sizes.set(box, size);
  return size;
}

/** For a change of layout that must be drawn before any observer hears of it. */
export function forgetSizes() {
  sizes = new WeakMap();
}

/**
 * Scrolls a box, and never the page, to show one of its children.
 * @param {HTMLElement} box
 * @param {HTMLElement | undefined} child
 */
export function reveal(box, child) {
  queueMicrotask(() => {
    if (!child?.isConnected) return;
    const top = child.offsetTop - box.scrollTop;
    if (top < 0 || top + child.offsetHeight > box.clientHeight)
      box.scrollTop = child.offsetTop - box.clientHeight / 2;
  });
}
