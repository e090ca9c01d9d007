import { inflate } from "./packed.js";

/**
 * Runs a script that the page holds deflated, at a third of its size.
 * @param {string} packed
 */
export async function load(packed) {
  const script = document.createElement("script");
  script.textContent = await inflate(packed).text();
  document.head.append(script);
}
