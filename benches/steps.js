// Times the stepper in Chromium, layout included. Usage: steps.js INDEX_HTML; prints JSON in milliseconds.
import { launch, openLesson } from "../tests/tools/support.js";

const browser = await launch();
const page = await openLesson(browser, process.argv[2], { hash: "#step=1" });
const times = await page.evaluate(async () => {
  const scrubber = /** @type {HTMLInputElement} */ (document.querySelector(".stepper [type=range]"));
  /** @param {(at: number) => number} target */
  const slowest = async (target) => {
    const spent = [];
    for (let at = 0; at < 200; at += 1) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      scrubber.value = String(target(at));
      scrubber.dispatchEvent(new Event("input"));
      document.body.getBoundingClientRect();
      spent.push(performance.now() - start);
    }
    return spent.sort((a, b) => a - b)[189];
  };
  const last = Number(scrubber.max);
  return {
    step: await slowest((at) => (last >> 1) + at),
    jump: await slowest((at) => (at * 7919 * 13) % last),
  };
});
console.log(JSON.stringify(times));
await browser.close();
