import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  accessibilityFaults,
  explain,
  folder,
  games,
  launch,
  misplacedLabels,
  open,
  row,
  run,
  stonetrace,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const pdfText = (file) => run("pdftotext", ["-raw", file, "-"]);
const words = (text) => text.replace(/\s+/g, " ");

function written(name, ...args) {
  const file = join(folder(), name);
  stonetrace(...args, "-o", file);
  return file;
}

for (const game of games) {
  for (const piles of ["2,7,9,4,4", row(100, 1e9)]) {
    test(`the two decks agree, and fit their slides: ${game}, ${piles.slice(0, 9)}`, async () => {
      const args = ["slides", piles, "--game", game];
      const [pdf, page] = [written("deck.pdf", ...args), await open(browser, written("deck.html", ...args))];
      const [text, count] = [words(pdfText(pdf)), await page.locator(".slide").count()];
      assert.match(run("pdfinfo", [pdf]), new RegExp(`Pages: +${count}\\n[\\s\\S]*960 x 540`));
      assert.match(run("pdffonts", [pdf]), /DejaVuSans.* yes +yes +yes/);
      const { first, second } = JSON.parse(stonetrace("solve", piles, "--game", game, "--json"));
      assert.ok(
        text.includes(`perfect play ends ${first}–${second}`) && text.includes("Question for the class"),
      );
      await page.evaluate(() => document.body.classList.remove("presenting"));
      assert.deepEqual(await misplacedLabels(page), []);
      assert.deepEqual(page.faults, []);
    });
  }

  test(`tree, graph and heatmap compile in Beamer and fit the slide: ${game}`, () => {
    const [place, title] = [folder(), "100% of R&D \\ {x}_$#^~<é>"];
    for (const figure of ["tree", "graph", "heatmap"]) {
      stonetrace(
        "draw",
        figure,
        "2,7,9,4,4,3",
        "--game",
        game,
        "--title",
        title,
        "-o",
        join(place, `${figure}.tex`),
      );
    }
    const frames = ["tree", "graph", "heatmap"].map(
      (figure) => `\\begin{frame}{A figure}\\input{${figure}}\\end{frame}`,
    );
    writeFileSync(
      join(place, "deck.tex"),
      `\\documentclass[aspectratio=169]{beamer}\\usepackage{tikz}\\begin{document}${frames.join("\n")}\\end{document}`,
    );
    const log = run("pdflatex", ["-interaction=nonstopmode", "-halt-on-error", "deck.tex"], { cwd: place });
    assert.doesNotMatch(log, /Overfull/);
    assert.equal(words(pdfText(join(place, "deck.pdf"))).match(/100% of R&D \\/g).length, 3);
  });
}

test("the HTML deck follows the keys, has notes, and takes --steps", async () => {
  const page = await open(browser, written("deck.html", "slides", row(20), "--steps", "3,100..102"));
  const shown = () => page.locator(".slide:visible").getAttribute("aria-label");
  for (const key of ["ArrowRight", " ", "PageDown", "ArrowLeft"]) await page.keyboard.press(key);
  assert.match(await shown(), /^Slide 3 of/);
  await page.keyboard.press("n");
  assert.match(await page.locator(".notes:visible").textContent(), /With perfect play/);
  assert.deepEqual(await accessibilityFaults(page), []);
  await page.reload();
  assert.match(await shown(), /^Slide 3 of/);
  const steps = (await page.locator("h2").allTextContents()).flatMap(
    (heading) => heading.match(/^Steps? (\S+)/)?.[1].split("–") ?? [],
  );
  assert.deepEqual(steps, ["3", "100", "101", "102"]);
});

test("Space turns the slide after a click, capitals work, and the notes window outlives a reload", async () => {
  const page = await open(browser, written("deck.html", "slides"));
  const isAt = (window, number) => window.locator(`.slide[aria-label^="Slide ${number} "]`).waitFor();
  await page.getByRole("button", { name: "Notes (N)" }).click();
  await page.keyboard.press(" ");
  await isAt(page, 2);
  await page.keyboard.press("N");
  assert.equal(await page.locator(".notes:visible").count(), 0);
  const [notes] = await Promise.all([page.waitForEvent("popup"), page.keyboard.press("S")]);
  await isAt(notes, 2);
  await page.waitForURL(/#2$/);
  await page.reload();
  await page.keyboard.press("ArrowRight");
  await isAt(notes, 3);
  assert.match(await notes.locator(".notes:visible").textContent(), /Alice should take 1 pile/);
  await notes.keyboard.press("ArrowRight");
  await isAt(page, 4);
  assert.deepEqual(page.faults, []);
});

test("a worksheet has the paper's size, as PDF and printed from HTML", async () => {
  for (const [paper, size] of [
    ["a4", /59[45]\.\d+ x 84[12]/],
    ["letter", /612 x 792/],
  ]) {
    const place = written("sheets", "worksheet", "--paper", paper);
    const page = await open(browser, join(place, "key.html"));
    assert.deepEqual(await misplacedLabels(page), []);
    await page.pdf({ path: join(place, "printed.pdf"), preferCSSPageSize: true });
    const [own, printed] = ["key.pdf", "printed.pdf"].map((name) => run("pdfinfo", [join(place, name)]));
    for (const info of [own, printed]) assert.match(info, size);
    assert.equal(own.match(/Pages: +\d+/)[0], printed.match(/Pages: +\d+/)[0]);
  }
  assert.throws(() => written("few", "worksheet", "--variants", "30", "--max-stones", "1"), /too few rows/);
});

test("frames have one size, nothing in them moves, and a run on other piles leaves no old one", () => {
  for (const figure of ["step", "tree", "heatmap"]) {
    const place = written("frames", "draw", figure, "--steps", "all");
    const frames = () => readdirSync(place).filter((name) => name.endsWith(".svg"));
    const sources = frames().map((name) => readFileSync(join(place, name), "utf8"));
    assert.deepEqual(
      [sources.length, new Set(sources.map((svg) => svg.match(/viewBox="[^"]*"/)[0])).size],
      [27, 1],
    );
    const fixed = (svg) => svg.match(/<text[^>]*>(dp\(\d,\d\)|i: piles already taken)</g) ?? [];
    assert.ok(fixed(sources.at(-1)).length > 0 && fixed(sources[10]).length > 0, figure);
    for (const svg of sources)
      for (const label of fixed(svg)) assert.ok(sources.at(-1).includes(label), label);
    writeFileSync(join(place, "mine.svg"), "mine");
    stonetrace("draw", figure, "1,2,3,4,5", "--steps", "3..4", "-o", place);
    assert.equal(frames().length, 3);
  }
});

test("the last frame of a table in one row has the size of the others, though it has the optimal line", () => {
  const place = written("frames", "draw", "heatmap", "1,2,3", "--game", "stone-game-3", "--steps", "all");
  const frames = readdirSync(place).filter((name) => name.endsWith(".svg"));
  const sizes = frames.map((name) => readFileSync(join(place, name), "utf8").match(/viewBox="[^"]*"/)[0]);
  assert.deepEqual([frames.length > 2, new Set(sizes).size], [true, 1]);
});

test("every frame of a GIF is the PNG of its step", () => {
  const compare = `
import sys
from pathlib import Path
from PIL import Image, ImageChops
movie, stills = Image.open(sys.argv[1]), sorted(Path(sys.argv[2]).glob("*.png"))
assert movie.n_frames == len(stills) >= 27
for number, still in enumerate(stills):
    movie.seek(number)
    difference = ImageChops.difference(movie.convert("RGB"), Image.open(still).convert("RGB"))
    print(max(most for _, most in difference.getextrema()))`;
  for (const args of [["step"], ["tree", "--theme", "dark"], ["tree", row(9)], ["graph", row(8)]]) {
    const stills = written("stills", "draw", ...args, "--steps", "all", "--format", "png", "--scale", "1");
    const worst = run("python3", [
      "-c",
      compare,
      written("run.gif", "draw", ...args, "--steps", "all"),
      stills,
    ]);
    // A part that is drawn by itself may differ at an edge by one of a pixel's four rows of samples.
    assert.ok(Math.max(...worst.trim().split("\n").map(Number)) < 58, worst);
  }
});

test("every figure comes as PNG and PDF; print is black and white", () => {
  const isGrey =
    "import sys; from PIL import Image; print(Image.open(sys.argv[1]).convert('RGB').convert('HSV').getextrema()[1][1] == 0)";
  for (const figure of ["tree", "graph", "heatmap", "board", "greedy", "step", "lead", "cost"]) {
    const greys = ["print", "dark"].map((theme) =>
      run("python3", ["-c", isGrey, written("f.png", "draw", figure, "--theme", theme, "--scale", "0.5")]),
    );
    assert.deepEqual(greys, ["True\n", "False\n"], figure);
    assert.match(pdfText(written("f.pdf", "draw", figure)), /Stone Game II|Step 26/);
  }
  const [small, large] = ["1", "3"].map((scale) =>
    readFileSync(written("f.png", "draw", "board", "--scale", scale)).readUInt32BE(16),
  );
  assert.equal(large, 3 * small);
  assert.deepEqual(readFileSync(written("a.pdf", "slides")), readFileSync(written("b.pdf", "slides")));
});

test("a character that the font lacks is named, and no file is left", () => {
  for (const name of ["tree.png", "tree.pdf", "tree.gif", "tree.tex"]) {
    const file = join(folder(), name);
    assert.throws(
      () => stonetrace("draw", "tree", "--players", "石,Ben", "-o", file),
      ({ status, stderr }) => status === 2 && stderr.includes('"石"'),
    );
    assert.equal(existsSync(file), false);
  }
});

test("a course's templates reach the page, the slides and the worksheet", async () => {
  const course = folder();
  writeFileSync(join(course, "header.html"), "<b>CS&nbsp;201</b> &amp; {{ game }}");
  writeFileSync(join(course, "footer.html"), "<p>Spring term</p>");
  writeFileSync(join(course, "head.html"), '<meta name="course" content="201">');
  writeFileSync(join(course, "colours.toml"), '[light]\nfirst = "#112233"');
  const page = await open(browser, join(explain("--templates", course), "index.html"));
  assert.equal(await page.locator("header.course b").count(), 1);
  assert.equal(
    await page
      .locator(".first")
      .first()
      .evaluate((name) => getComputedStyle(name).color),
    "rgb(17, 34, 51)",
  );
  const sheets = written("sheets", "worksheet", "--templates", course);
  for (const file of [written("deck.pdf", "slides", "--templates", course), join(sheets, "sheet.pdf")]) {
    assert.match(words(pdfText(file)), /CS 201 & Stone Game II.*Spring term/);
  }
  for (const file of [written("deck.html", "slides", "--templates", course), join(sheets, "sheet.html")]) {
    assert.match(readFileSync(file, "utf8"), /--first:#112233[\s\S]*name="course"[\s\S]*Spring term/);
  }
  for (const broken of ["one\ntwo {% if %}", "one\ntwo {{ missing }}"]) {
    writeFileSync(join(course, "footer.html"), broken);
    assert.throws(
      () => explain("--templates", course),
      ({ status, stderr }) => status === 2 && stderr.includes("footer.html:2"),
    );
  }
});
