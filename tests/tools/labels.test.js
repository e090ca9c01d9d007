import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { explain, folder, games, launch, misplacedLabels, open, row, stonetrace } from "./support.js";

const browser = await launch();
after(() => browser.close());

const inputs = {
  "1 pile": ["5"],
  "5 piles": ["2,7,9,4,4"],
  "20 piles": [row(20)],
  "100 piles": [row(100, 9999)],
  "ten-digit piles": [`1000000000 ${row(8, 1e9)}`],
  "long names": [
    row(7),
    "--players",
    `${"W".repeat(24)},石取り問題の後手`,
    "--title",
    "Wide words ".repeat(10),
  ],
};

for (const game of games) {
  for (const [name, args] of Object.entries(inputs)) {
    test(`no label overlaps or is clipped: ${game}, ${name}`, async () => {
      const report = explain(...args, "--game", game);
      const page = await open(browser, join(report, "index.html"));
      for (const file of readdirSync(report).filter((file) => /\.(svg|html)$/.test(file))) {
        await page.goto(`file://${join(report, file)}`);
        assert.deepEqual(await misplacedLabels(page), [], file);
        // The widest font that a reader is likely to get.
        await page.evaluate(() => {
          for (const svg of document.querySelectorAll("svg")) svg.setAttribute("font-family", "DejaVu Sans");
        });
        assert.deepEqual(await misplacedLabels(page), [], `${file} in DejaVu Sans`);
      }
      await page.close();
    });
  }
}

test("a survey's chart is clean", async () => {
  const chart = join(folder(), "rates.svg");
  stonetrace("survey", "--length", "1..12", "--samples", "200", "--strategy", "all", "-o", chart);
  assert.deepEqual(await misplacedLabels(await open(browser, chart)), []);
});

test("the check itself sees both faults", async () => {
  const file = join(folder(), "bad.svg");
  const texts = '<text x="5" y="20">one</text><text x="9" y="22">two</text><text x="90" y="50">three</text>';
  writeFileSync(
    file,
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="100" height="60">${texts}</svg>`,
  );
  assert.deepEqual(await misplacedLabels(await open(browser, file)), [
    "overlap: one / two",
    "clipped: three",
  ]);
});
