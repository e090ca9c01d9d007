// Times the playground in Chromium, from a key press to the frame after the new lesson.
// Usage: keys.js INDEX_HTML PILES; prints JSON in milliseconds.
import { launch, openLesson } from "../tests/tools/support.js";

const PRESSES = 21;

const browser = await launch();
const page = await openLesson(browser, process.argv[2], {
  hash: `#piles=${encodeURIComponent(process.argv[3])}`,
});
await page.getByLabel("Piles", { exact: true }).focus();
await page.keyboard.press("End");
const spent = [];
for (let press = 0; press < PRESSES; press += 1) {
  const shown = await page.evaluateHandle(() => {
    let pressed = 0;
    addEventListener(
      "keydown",
      (event) => {
        pressed = event.timeStamp;
      },
      { once: true },
    );
    const time = new Promise((resolve) => {
      const painted = () => setTimeout(() => resolve(performance.now() - pressed));
      const watcher = new MutationObserver(() => {
        watcher.disconnect();
        requestAnimationFrame(painted);
      });
      watcher.observe(document.querySelector("main"), { childList: true });
    });
    return { time };
  });
  await page.keyboard.press(press % 2 ? "Backspace" : String(1 + (press % 9)));
  spent.push(await shown.evaluate(({ time }) => time));
  await page.waitForTimeout(150);
}
spent.sort((a, b) => a - b);
console.log(JSON.stringify({ median: spent[PRESSES >> 1], slowest: spent.at(-1) }));
await browser.close();
