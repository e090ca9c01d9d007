// What the page remembers for its reader, and what its questions and explanations say.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { explain, games, launch, openLesson, stonetrace } from "./support.js";

const browser = await launch();
after(() => browser.close());

const PILES = "2,7,9,4,4,3,6,1";
const openReport = (...args) => openLesson(browser, join(explain(...args), "index.html"));
const getStep = (page) => page.getAttribute(".stepper", "data-step");
const getTop = (page, selector) =>
  page.locator(selector).evaluate((node) => node.getBoundingClientRect().top);

async function assertReaderIsAt(page, selector, top) {
  await page.locator('.stepper[data-step="10"]').waitFor();
  await page.waitForFunction(
    ([selector, top]) => Math.abs(document.querySelector(selector).getBoundingClientRect().top - top) <= 2,
    [selector, top],
    { timeout: 5000 },
  );
  assert.equal(await page.getByLabel("Language").inputValue(), "Java");
  assert.ok(await page.getByLabel("Predict").isChecked());
}

test("a reload and Back keep the scroll position, the step, the language and predict mode", async () => {
  const page = await openReport(PILES);
  await page.getByLabel("Language").selectOption("Java");
  await page.getByLabel("Step", { exact: true }).fill("10");
  await page.getByLabel("Predict").check();
  await page.locator(".views").evaluate((views) => views.scrollIntoView());
  const viewsTop = await getTop(page, ".views");
  await page.reload();
  await assertReaderIsAt(page, ".views", viewsTop);

  await page.click('.contents a[href="#pitfalls"]');
  await page.waitForFunction(() => location.hash === "#pitfalls");
  const pitfallsTop = await getTop(page, "#pitfalls");
  await page.reload();
  await assertReaderIsAt(page, "#pitfalls", pitfallsTop);
  await page.goBack();
  await assertReaderIsAt(page, ".views", viewsTop);

  await page.goto("about:blank");
  await page.goBack();
  await assertReaderIsAt(page, ".views", viewsTop);
  assert.deepEqual(page.faults, []);
});

test("a double click plays one move", async () => {
  const page = await openReport(PILES);
  await page.locator('.play [data-part="options"] button').first().dblclick();
  assert.equal(await page.locator('.play [data-part="log"] li').count(), 2);
});

for (const game of games) {
  test(`each kind of question says what it needs, and its right option moves: ${game}`, async () => {
    const page = await openReport(PILES, "--game", game);
    await page.getByLabel("Predict").check();
    const answers = await page.locator(".stepper").evaluate((stepper) => {
      const find = (name) => stepper.querySelector(`[data-part="${name}"]`);
      const press = (action) => stepper.querySelector(`[data-action="${action}"]`).click();
      const found = [];
      while (Number(stepper.dataset.step) < Number(find("scrubber").max)) {
        const step = stepper.dataset.step;
        press("forward");
        const prompt = find("caption").textContent;
        if (find("answers").querySelector("input")) press("forward");
        for (let index = 0; stepper.dataset.step === step; index += 1) {
          find("answers").children[index].click();
          if (find("caption").querySelector(".right")) found.push({ prompt, index });
          else for (const action of ["back", "forward"]) press(action);
        }
      }
      return found;
    });
    for (const kind of [
      /The row has 8 piles, and dp\(.*\) has \d piles? left/,
      /Which state/,
      /Which is best/,
    ]) {
      const indices = answers.filter(({ prompt }) => kind.test(prompt)).map(({ index }) => index);
      assert.ok(indices.length > 4, `${kind}`);
      for (const index of indices)
        assert.ok(
          indices.filter((other) => other === index).length <= 0.75 * indices.length,
          `${kind} ${indices}`,
        );
    }
    assert.ok(Number(await getStep(page)) > 50);
  });
}

test("a heatmap cell's explanation follows the chosen view", async () => {
  const report = explain("2,7,9,4,4");
  const page = await openLesson(browser, join(report, "index.html"));
  const { stats } = JSON.parse(readFileSync(join(report, "trace.json")));
  const { losses } = JSON.parse(stonetrace("compare", "2,7,9,4,4", "--json"));
  await page.locator('[data-view="Value"] text', { hasText: /^10$/ }).first().hover({ force: true });
  for (const [view, expected] of [
    ["Value", /^dp\(0,1\) = 10: take 1 pile/],
    ["Lead", /dp\(0,1\).* collects 10 .* a lead of −6\.$/],
    ["Move", /dp\(0,1\), the best move takes 1 pile/],
    ["Visits", /asks for dp\(0,1\) 1 time\.$/],
    ["Order", new RegExp(`^dp\\(0,1\\) is number ${stats.states} `)],
    ["Regret", new RegExp(`the strategy takes 2 piles, which gives away ${losses[0]} stone\\.`)],
  ]) {
    await page.locator(".views button", { hasText: view }).dispatchEvent("click");
    assert.match(await page.textContent(".reading"), expected);
  }
});
