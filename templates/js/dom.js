/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const made = /** @type {SVGElement} */ (document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => void} act
 */
export function button(label, act) {
  const made = element("button", "", label);
  made.type = "button";
  made.addEventListener("click", act);
  return made;
}

/**
 * @param {ParentNode} widget
 * @param {string} name
 */
export const part = (widget, name) =>
  /** @type {HTMLElement} */ (widget.querySelector(`[data-part="${name}"]`));

/**
 * A part that is an input or a select.
 * @param {ParentNode} widget
 * @param {string} name
 */
export const field = (widget, name) => /** @type {HTMLInputElement} */ (part(widget, name));

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
export const all = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/**
 * The number in a data attribute of whatever an event happened in; -1 if there is none.
 * @param {Event} event
 * @param {string} name
 */
export function marked(event, name) {
  const found = /** @type {Element} */ (event.target).closest(`[data-${name}]`);
  return found ? Number(found.getAttribute(`data-${name}`)) : -1;
}

/**
 * @param {HTMLElement} widget
 * @param {Record<string, () => void>} actions
 */
export function bindActions(widget, actions) {
  for (const control of all(widget, "[data-action]")) {
    control.addEventListener("click", () => actions[control.dataset.action ?? ""]());
  }
}

/**
 * Makes a double click in `container` count once. Its first click replaces the buttons there, so the second would
 * press whichever control of `widget` is then under the pointer.
 * @param {HTMLElement} widget
 * @param {HTMLElement} container
 */
export function ignoreRepeatedClicks(widget, container) {
  let startedInContainer = false;
  /** @param {MouseEvent} event */
  const filterClick = (event) => {
    if (event.detail <= 1) startedInContainer = container.contains(/** @type {Node} */ (event.target));
    else if (startedInContainer) event.stopPropagation();
  };
  widget.addEventListener("click", filterClick, true);
}

/**
 * A disabled button would drop the keyboard's focus, so it is only marked as such.
 * @param {HTMLElement} widget
 * @param {Record<string, boolean>} available
 */
export function offerActions(widget, available) {
  for (const [action, isAvailable] of Object.entries(available)) {
    widget.querySelector(`[data-action="${action}"]`)?.setAttribute("aria-disabled", String(!isAvailable));
  }
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
export const one = (root, selector) => /** @type {HTMLElement} */ (root.querySelector(selector));

/**
 * @param {number} from
 * @param {number} to
 */
export const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
