// The main paths of the page, the deck and an embed, in a second engine. Playwright needs a Firefox of its
// own, and Puppeteer drives the stock one.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import {
  accessibilityFaults,
  explain,
  folder,
  games,
  installed,
  misplacedLabels,
  playground,
  stonetrace,
} from "./support.js";

const executablePath = installed("FIREFOX", ["firefox-esr", "firefox"]);
const browser = await puppeteer.launch({ browser: "firefox", executablePath });
after(() => browser.close());

const PILES = "2,7,9,4,4,3,6,1";

async function open(file) {
  const page = await browser.newPage();
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  await page.setViewport({ width: 1366, height: 768 });
  await page.goto(`file://${file}`);
  return page;
}

for (const game of games) {
  test(`the page steps, plays and draws its figures: ${game}`, async () => {
    const report = explain(PILES, "--game", game);
    const { events } = JSON.parse(readFileSync(join(report, "trace.json")));
    const page = await open(join(report, "index.html#step=30"));
    await page.waitForSelector('.stepper[data-step="30"]:focus');
    await page.keyboard.press("ArrowRight");
    await page.waitForSelector('.stepper[data-step="31"]');
    await page.keyboard.press("End");
    await page.waitForFunction((hash) => location.hash === hash, {}, `#step=${events.length}`);
    const border = await page.$eval(".cells td.store", (cell) => getComputedStyle(cell).borderRightWidth);
    assert.ok(Number.parseFloat(border) >= 0.5, "the table has a grid");
    const option = '.play [data-part="options"] button';
    while (await page.$(option)) await page.click(option);
    assert.match(await page.$eval('.play [data-part="status"]', (status) => status.textContent), /wins|tie/);
    await page.click(".views button::-p-text(Visits)");
    const isShown = (views) =>
      views.filter((view) => view.checkVisibility()).map((view) => view.dataset.view);
    assert.deepEqual(await page.$$eval("[data-view]", isShown), ["Visits"]);
    assert.deepEqual(await misplacedLabels(page), []);
    await page.setViewport({ width: 390, height: 800 });
    const scale = await page.$eval("#solver figure svg[role]", (svg) => svg.getScreenCTM().a);
    assert.ok(12 * scale >= 11, "the tree scrolls sooner than shrink");
    assert.deepEqual(page.faults, []);
    await page.close();
  });
}

test("the deck turns its slides", async () => {
  const deck = join(folder(), "deck.html");
  stonetrace("slides", "-o", deck);
  const page = await open(deck);
  for (let presses = 0; presses < 4; presses += 1) await page.keyboard.press("ArrowRight");
  await page.waitForFunction(() => location.hash === "#5");
  await page.waitForSelector('.slide[aria-label^="Slide 5 "]', { visible: true });
  assert.deepEqual(page.faults, []);
});

test("two embeds in one page step apart", async () => {
  const file = join(folder(), "host.html");
  writeFileSync(
    file,
    `<!doctype html><title>Host</title>${stonetrace("embed", PILES)}${stonetrace("embed", "--step", "4")}`,
  );
  const page = await open(file);
  await page.waitForSelector('>>> .stepper[data-step="4"]');
  await page.waitForSelector('>>> .stepper[data-step="0"]');
  await page.click('>>> [data-action="forward"]');
  const steps = await page.$$eval(">>> .stepper", (steppers) =>
    steppers.map((stepper) => stepper.dataset.step),
  );
  assert.deepEqual([steps, page.faults], [["1", "4"], []]);
});

test("the playground runs from disk, and follows what is typed", async () => {
  const page = await open(`${playground}#piles=3,7,2,3&game=stone-game`);
  await page.waitForSelector("h1::-p-text(Stone Game on 3, 7, 2, 3)");
  await page.focus('[name="piles"]');
  await page.keyboard.press("End");
  await page.keyboard.type(",11");
  await page.waitForFunction(() => location.hash.endsWith("3,11"));
  const native = readFileSync(join(explain("3,7,2,3,11", "-g", "stone-game"), "index.html"), "utf8");
  assert.ok(
    native.includes(`data-lesson="${await page.$eval("article", (article) => article.dataset.lesson)}"`),
  );
  await page.click('.stepper [data-action="forward"]');
  await page.waitForSelector('.stepper[data-step="1"]');
  assert.deepEqual([await accessibilityFaults(page), page.faults], [[], []]);
});
