import { all, element, one } from "./dom.js";

/** @param {ParentNode} form */
const controlsOf = (form) =>
  /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ (all(form, ".field > :is(input, select)"));

/**
 * The form's settings, as in an address. A menu at its first choice has its default, unless that is its only
 * choice: then a rule overrides it, and it holds the value to return to.
 * @param {HTMLElement} form
 */
export function settingsOf(form) {
  const isGiven = (/** @type {HTMLInputElement | HTMLSelectElement} */ control) =>
    control instanceof HTMLSelectElement
      ? control.selectedIndex > 0 || (control.length === 1 && control.value)
      : control.value || control.name === "piles";
  return String(
    new URLSearchParams(
      controlsOf(form)
        .filter(isGiven)
        .map(({ name, value }) => [name, value]),
    ),
  );
}

/**
 * Takes over the menus and the fault of the form that the engine wrote. Putting that in the page instead
 * would take the caret from whoever is typing.
 * @param {HTMLElement} form
 * @param {string} html
 * @param {boolean} fills whether to take over what is typed too
 */
export function updateForm(form, html, fills) {
  const written = document.createElement("template");
  written.innerHTML = html;
  const controls = controlsOf(form);
  const fault = form.querySelector("#fault");
  const newFault = written.content.querySelector("#fault");
  controlsOf(written.content).forEach((source, at) => {
    const control = controls[at];
    const isMenu = control instanceof HTMLSelectElement;
    if (isMenu && control.innerHTML !== source.innerHTML) control.innerHTML = source.innerHTML;
    if (isMenu || fills) control.value = source.value || (isMenu ? control.options[0].value : "");
    for (const name of ["aria-invalid", "aria-describedby"]) {
      const value = source.getAttribute(name);
      if (value) control.setAttribute(name, value);
      else control.removeAttribute(name);
    }
    // A screen reader would read the same alert out again at every key.
    const isShown = control.nextElementSibling === fault && fault?.textContent === newFault?.textContent;
    if (newFault && source.ariaInvalid && !isShown) {
      fault?.remove();
      control.after(newFault);
    }
  });
  if (!newFault) fault?.remove();
  if (written.content.querySelector("details[open]")) one(form, "details").setAttribute("open", "");
}

/**
 * Says under the piles, which are always in sight, why the lesson has not followed. Without a `message`, that is
 * the fault of another field, if that has scrolled away.
 * @param {HTMLElement} form
 * @param {string | null | undefined} message
 */
export function showNotice(form, message) {
  form.querySelector(".notice")?.remove();
  const fault = form.querySelector(".options #fault");
  const isAway =
    fault && fault.getBoundingClientRect().top < one(form, ".piles").getBoundingClientRect().bottom;
  const words =
    message ?? (isAway && `${fault.parentElement?.firstChild?.textContent}: ${fault.textContent}`);
  if (words)
    one(form, ".piles").append(
      Object.assign(element("p", "notice", words), { role: message ? "alert" : null }),
    );
}
