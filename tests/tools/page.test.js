import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { accessibilityFaults, explain, games, launch, open, openLesson, row, stonetrace } from "./support.js";

const browser = await launch();
after(() => browser.close());

const lesson = (args, options) => openLesson(browser, join(explain(...args), "index.html"), options);

for (const game of games) {
  for (const side of [0, 1]) {
    test(`the reader's game is graded as compare grades it: ${game}, side ${side}`, async () => {
      const args = ["2,7,9,4,4,3", "--game", game];
      const page = await lesson(args);
      const [play, options] = [page.locator(".play"), page.locator('.play [data-part="options"] button')];
      await play.locator(`[data-side="${side}"]`).click();
      const start = await play.textContent();
      await options.last().click();
      await play.getByRole("button", { name: "Undo" }).click();
      assert.equal(await play.textContent(), start);
      // Always the first move, which also takes fewer piles than a base case would.
      while ((await options.count()) > 0) await options.first().click();
      const log = await play.locator("li").allTextContents();
      const moves = log.map((line) => line.match(/takes (?:the )?(\w+)/)[1]);
      const graded = JSON.parse(stonetrace("compare", ...args, "--moves", moves.join(), "--json"));
      assert.deepEqual(
        log.map((line) => Number(line.match(/gives away (\d+)/)?.[1] ?? 0)),
        graded.losses,
      );
      assert.ok(graded.losses.every((loss, turn) => turn % 2 === side || loss === 0));
      assert.equal(
        await play.locator(".score").textContent(),
        `Alice ${graded.first} · Bob ${graded.second}`,
      );
      await play.getByRole("button", { name: "Start again" }).click();
      await play.getByRole("button", { name: "Hint" }).click();
      const best = JSON.parse(stonetrace("solve", ...args, "--json")).moves[side];
      assert.match(
        await play.locator('[data-part="status"]').textContent(),
        new RegExp(`^Take (the )?${best}`, "i"),
      );
      assert.deepEqual(page.faults, []);
    });
  }

  test(`the replay ends on both scores: ${game}`, async () => {
    const args = ["2,7,9,4,4,3", "--game", game];
    const [page, graded] = [await lesson(args), JSON.parse(stonetrace("compare", ...args, "--json"))];
    await page.getByText("Replay both games").click();
    await page.locator(".replay input").press("End");
    const scores = [graded, graded.optimal].map(({ first, second }) => `Alice ${first} · Bob ${second}`);
    assert.deepEqual(await page.locator(".replay .score").allTextContents(), scores);
  });

  for (const [colorScheme, width, piles] of [
    ["light", 1366, row(8)],
    ["dark", 360, row(40, 1e9)],
  ]) {
    test(`axe finds nothing, and nothing scrolls sideways: ${game}, ${colorScheme}, ${width} px`, async () => {
      const options = {
        colorScheme,
        viewport: { width, height: 768 },
        reducedMotion: "reduce",
        hash: "#step=30",
      };
      const page = await lesson([piles, "--game", game], options);
      await page.getByText("Replay both games").click();
      assert.deepEqual(await accessibilityFaults(page), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
    });
  }
}

test("without JavaScript, and in print, it is the full article with no dead control", async () => {
  const file = join(explain(), "index.html");
  const [still, printed] = [
    await open(browser, file, { javaScriptEnabled: false }),
    await openLesson(browser, file, { colorScheme: "dark" }),
  ];
  await printed.emulateMedia({ media: "print" });
  await printed.evaluate(() => dispatchEvent(new Event("beforeprint")));
  for (const page of [still, printed]) {
    assert.equal(await page.locator("h2:visible").count(), 8);
    assert.equal(await page.locator(".steps li:visible").count(), 26);
    assert.equal(await page.locator("button:visible").count(), 0);
    assert.deepEqual(page.faults, []);
  }
  assert.equal(
    await printed.evaluate(() => getComputedStyle(document.documentElement).backgroundColor),
    "rgb(255, 255, 255)",
  );
});

test("names and titles stay text in the live parts", async () => {
  const [title, name] = ["</script><img src=x>", "<b>{value}$&"];
  const page = await lesson(["--title", title, "--players", `${name},Ben`], { hash: "#step=1" });
  assert.equal(await page.locator("h1").textContent(), title);
  assert.equal(await page.locator('[data-part="caption"] .first').textContent(), name);
  assert.deepEqual(page.faults, []);
});
