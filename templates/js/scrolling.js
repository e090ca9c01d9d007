/** @param {Element} picture */
export function scrollToFocus(picture) {
  const share = Number(picture.parentElement?.dataset.focus);
  if (share > 0) picture.scrollLeft = share * picture.scrollWidth - picture.clientWidth / 2;
}

/**
 * Opens each picture that must scroll at its subject, and marks one that hides something to its left.
 * @param {ParentNode} root
 */
export function watchPictures(root) {
  // Asking for a picture's size at once would lay the whole page out. It is told when it has one.
  const watcher = new ResizeObserver((entries) => {
    for (const { target: picture } of entries.filter(({ contentRect }) => contentRect.width > 0)) {
      watcher.unobserve(picture);
      scrollToFocus(picture);
    }
  });
  for (const picture of root.querySelectorAll("[data-focus] > .picture")) {
    watcher.observe(picture);
    picture.addEventListener("scroll", () => picture.classList.toggle("scrolled", picture.scrollLeft > 0));
  }
}
