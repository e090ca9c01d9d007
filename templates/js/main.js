import { all } from "./dom.js";
import { mount, prepare } from "./mount.js";
import { followContents, keepPastedLines, linkToAddress, resetFormsOnReturn } from "./page.js";

/** @import {Stepper} from "./stepper.js" */

/** @param {string} styles the CSS of the live parts */
export function start(styles) {
  // A page may hold this script many times, once for each embed that was pasted into it.
  if (document.readyState === "loading") return addEventListener("DOMContentLoaded", () => start(styles));
  if (customElements.get("stonetrace-live")) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  /** @param {HTMLElement} root */
  const adopt = (root) => {
    prepare(root, sheet);
    return mount(root);
  };
  customElements.define(
    "stonetrace-live",
    class extends HTMLElement {
      /** @type {Promise<Stepper> | undefined} A site may move an embed, which connects it again. */
      mounted;

      connectedCallback() {
        this.mounted ??= adopt(this);
      }
    },
  );
  resetFormsOnReturn();
  keepPastedLines();
  for (const page of all(document, "main.lesson[data-lesson]")) {
    followContents();
    adopt(page).then((stepper) => stepper && linkToAddress(page, stepper));
  }
}
