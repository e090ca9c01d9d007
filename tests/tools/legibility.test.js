// The smallest text, and the rules for edges and labels, measured as rendered.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  explain,
  folder,
  games,
  launch,
  misplacedLabels,
  open,
  openLesson,
  row,
  run,
  stonetrace,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const rows = {
  "5 piles": "2,7,9,4,4",
  "8 piles": "2,7,9,4,4,3,6,1",
  "12 piles": row(12),
  "30 piles": row(30),
  "100 piles": row(100),
  "ten-digit piles": `1000000000 ${row(8, 1e9)}`,
};

/** Each visible text that is below `least` pixels, with its size. */
function smallTexts(page, selector, least) {
  return page
    .evaluate(
      ([selector, least]) =>
        [...document.querySelectorAll(selector)].flatMap((element) => {
          const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
          if (!hasText || element.getClientRects().length === 0) return [];
          const { a, b } = element.getScreenCTM?.() ?? { a: 1, b: 0 };
          const size = Number.parseFloat(getComputedStyle(element).fontSize) * Math.hypot(a, b);
          const whole = element.closest("[aria-label]")?.ariaLabel.slice(0, 50);
          return size < least ? [`${size.toFixed(1)} px: ${element.textContent} in ${whole}`] : [];
        }),
      [selector, least],
    )
    .then((texts) => texts.slice(0, 3));
}

/** The size in points of each text of a PDF, to a third of a point. */
function pdfTexts(file) {
  const xml = run("pdftohtml", ["-xml", "-i", "-stdout", "-zoom", "3", file]);
  const sizes = new Map(
    [...xml.matchAll(/<fontspec id="(\d+)" size="(\d+)"/g)].map(([, id, size]) => [id, size / 3]),
  );
  return xml.split("<page ").flatMap((page, number) =>
    [...page.matchAll(/<text [^>]*font="(\d+)">(.*?)<\/text>/g)].map(([, font, text]) => ({
      size: sizes.get(font),
      text,
      page: number,
    })),
  );
}

function assertSevenPoints(file) {
  const texts = pdfTexts(file);
  assert.ok(texts.length > 20);
  assert.deepEqual(texts.filter(({ size, text }) => !(size >= 7) && text.trim()).slice(0, 3), []);
}

/** What breaks the rules for edges in a figure of its own, whose shapes are one element each. */
function edgeFaults(page) {
  return page.evaluate(() => {
    const select = (selector) => [...document.querySelectorAll(selector)];
    const holds = ({ x, y, width, height }, point, by) =>
      point.x > x - by && point.x < x + width + by && point.y > y - by && point.y < y + height + by;
    const cards = select("rect[stroke]")
      .map((card) => card.getBBox())
      .filter((card) => card.height >= 25);
    const texts = select("text").map((text) => text.getBBox());
    const covers = select('rect[fill="#ffffff"]:not([stroke]):not(:first-of-type)').map((cover) =>
      cover.getBBox(),
    );
    const heads = select("path[fill]:not([stroke])");
    const faults = [];
    for (const head of heads) {
      const { x, y, width, height } = head.getBBox();
      const centre = { x: x + width / 2, y: y + height / 2 };
      if ([...texts, ...covers].some((label) => holds(label, centre, 0)))
        faults.push(`covered head at ${x}, ${y}`);
    }
    // A legend's samples are straight, and start at no box.
    const edges = select("path[stroke]").filter(
      (edge) =>
        /c/i.test(edge.getAttribute("d")) || cards.some((card) => holds(card, edge.getPointAtLength(0), 1.5)),
    );
    // A label with arithmetic hides a piece of one edge at most: its own.
    const tracks = edges.map((edge) => ({
      course: edge.getAttribute("d"),
      points: Array.from({ length: edge.getTotalLength() / 3 }, (_, at) => edge.getPointAtLength(3 * at)),
    }));
    for (const cover of covers.filter(({ width, height }) => width > 20 && height > 20)) {
      const under = tracks.filter(({ points }) => points.some((point) => holds(cover, point, -2)));
      if (new Set(under.map(({ course }) => course)).size > 1)
        faults.push(`covered edge at ${cover.x}, ${cover.y}`);
    }
    // Links that run as one line cannot be told apart. Those that leave or enter one box together may.
    const tile = ({ x, y }) => `${Math.round(x / 2)},${Math.round(y / 2)}`;
    const isSameEnd = (a, b, at) => Math.hypot(a.at(at).x - b.at(at).x, a.at(at).y - b.at(at).y) < 60;
    tracks.forEach(({ points }, at) => {
      const own = new Set(points.map(tile));
      for (const { points: other } of tracks.slice(at + 1)) {
        if (isSameEnd(points, other, 0) || isSameEnd(points, other, -1)) continue;
        const shared = other.filter((point) => own.has(tile(point)));
        if (shared.length > 20) faults.push(`merged edges at ${shared[0].x}, ${shared[0].y}`);
      }
    });
    for (const edge of edges) {
      const length = edge.getTotalLength();
      const end = edge.getPointAtLength(length);
      const tip = heads.find(
        (head) =>
          holds(head.getBBox(), end, 1) && cards.some((card) => holds(card, head.getPointAtLength(0), 1.5)),
      );
      if (!tip && !cards.some((card) => holds(card, end, 1.5)))
        faults.push(`short edge at ${end.x}, ${end.y}`);
      for (let along = 6; along < length - 6; along += 6) {
        const point = edge.getPointAtLength(along);
        if (cards.some((card) => holds(card, point, -1)))
          faults.push(`edge behind a box at ${point.x}, ${point.y}`);
      }
    }
    return edges.length > 0 ? faults.slice(0, 3) : ["no edge"];
  });
}

function labelsOnLines(page) {
  return page.evaluate(() => {
    const points = [...document.querySelectorAll("path[stroke-dasharray]")].flatMap((line) =>
      Array.from({ length: line.getTotalLength() / 2 }, (_, at) => line.getPointAtLength(2 * at)),
    );
    const isCovered = ({ x, y, width, height }) =>
      points.some((at) => at.x > x && at.x < x + width && at.y > y && at.y < y + height);
    return [...document.querySelectorAll("text")]
      .filter((text) => isCovered(text.getBBox()))
      .map((text) => text.textContent);
  });
}

function beamer(place, files, shape) {
  const frames = files.map((file) => `\\begin{frame}{Title}\\input{${file}}\\end{frame}`);
  const preamble = `\\documentclass[aspectratio=${shape}]{beamer}\\usepackage{tikz}\\beamertemplatenavigationsymbolsempty`;
  writeFileSync(
    join(place, "talk.tex"),
    `${preamble}\\begin{document}\n${frames.join("\n")}\n\\end{document}`,
  );
  run("pdflatex", ["-interaction=nonstopmode", "-halt-on-error", "talk.tex"], { cwd: place });
  assert.doesNotMatch(readFileSync(join(place, "talk.log"), "latin1"), /Overfull/);
  return join(place, "talk.pdf");
}

for (const game of games) {
  for (const [name, piles] of Object.entries(rows)) {
    const lesson = [piles, "--game", game];

    test(`the page has no text below 11 px, nor below 7 pt in print: ${game}, ${name}`, async () => {
      const report = explain(...lesson);
      const page = await openLesson(browser, join(report, "index.html"), { hash: "#step=20" });
      for (const width of [390, 700, 1366]) {
        await page.setViewportSize({ width, height: 800 });
        for (const choice of [...(await page.locator("[data-tab]:visible, .views button").all())]) {
          await choice.dispatchEvent("click");
          assert.deepEqual(await smallTexts(page, "main *", 11), [], `${width} px`);
        }
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        assert.deepEqual(await misplacedLabels(page), []);
      }
      await page.setViewportSize({ width: 390, height: 800 });
      for (const name of ["A tree", "A graph"]) {
        const figure = page.locator(`.picture[aria-label^="${name}"]:visible`);
        const hidden = await figure.evaluate((box) => box.scrollWidth - box.clientWidth);
        assert.ok(hidden <= 0 || lesson[0].startsWith("1000000000"), `${name} scrolls`);
      }
      const isCut = (listings) => listings.some((code) => code.scrollWidth > code.clientWidth);
      assert.ok(!(await page.$$eval(".listing pre", isCut)), "code is cut");
      const margin = { top: "1cm", bottom: "1cm", left: "1cm", right: "1cm" };
      await page.pdf({ path: join(report, "page.pdf"), format: "A4", margin });
      assertSevenPoints(join(report, "page.pdf"));
      const sheets = run("pdftotext", [join(report, "page.pdf"), "-"])
        .split("\f")
        .slice(0, -2);
      const isStranded = (sheet) => sheet.trim().split("\n").filter(Boolean).length < 5;
      assert.deepEqual(sheets.filter(isStranded), []);
      const printed = run("pdftotext", [join(report, "page.pdf"), "-"]).match(/\d+/g);
      for (const number of (await page.locator("section > .scrolls td").allTextContents())
        .join(" ")
        .match(/\d+/g))
        assert.ok(printed.includes(number), `${number} is cut`);
      await page.close();
    });

    test(`no slide has text below 2.5% of its height: ${game}, ${name}`, async () => {
      const deck = join(folder(), "deck.html");
      stonetrace("slides", ...lesson, "-o", deck);
      const page = await open(browser, deck);
      await page.setViewportSize({ width: 1280, height: 720 });
      await page.evaluate(() => document.body.classList.remove("presenting"));
      assert.ok((await page.locator(".slide").count()) <= 36);
      assert.deepEqual(await smallTexts(page, ".canvas :not(.assistive *)", 17.99), []);
      const spills = await page.$$eval(".words > *", (blocks) =>
        blocks.flatMap((block) => {
          const canvas = block.closest(".canvas");
          const [own, whole] = [block, canvas].map((part) => part.getBoundingClientRect());
          const figure = canvas.querySelector(".figure svg")?.getBoundingClientRect();
          const floor = figure && own.width > 600 ? figure.top + 4 : whole.bottom - 30;
          return own.bottom > floor || block.scrollWidth > own.width + 1 ? [block.textContent] : [];
        }),
      );
      assert.deepEqual(spills, []);
      assert.deepEqual(await misplacedLabels(page), []);
      await page.close();
    });

    test(`edges reach their boxes and nothing covers a line: ${game}, ${name}`, async () => {
      const place = folder();
      const page = await browser.newPage();
      for (const [figure, faults] of [
        ["tree", edgeFaults],
        ["graph", edgeFaults],
        ["lead", labelsOnLines],
      ]) {
        stonetrace("draw", figure, ...lesson, "-o", join(place, `${figure}.svg`));
        await page.goto(`file://${join(place, `${figure}.svg`)}`);
        assert.deepEqual(await faults(page), [], figure);
      }
      await page.close();
    });
  }

  test(`TikZ on a Beamer slide has no text below 7 pt: ${game}`, () => {
    const place = folder();
    const files = Object.values(rows).flatMap((piles, at) =>
      ["tree", "graph", "heatmap", "board", "greedy", "lead", "cost", "step"].map((figure) => {
        const step = figure === "step" ? ["--step", "12"] : [];
        stonetrace("draw", figure, piles, "--game", game, ...step, "-o", join(place, `${figure}${at}.tex`));
        return `${figure}${at}.tex`;
      }),
    );
    for (const shape of [43, 169]) assertSevenPoints(beamer(place, files, shape));
  });

  test(`a worksheet and its key have no text below 7 pt: ${game}`, () => {
    const longest = { "stone-game-2": 10, "stone-game": 6, "stone-game-3": 12 }[game];
    for (const piles of ["2,7,9,4,4", row(longest), `1000000000 ${row(longest - 1, 1e9)}`]) {
      const place = folder();
      stonetrace("worksheet", piles, "--game", game, "-o", place);
      for (const file of ["sheet.pdf", "key.pdf"]) assertSevenPoints(join(place, file));
    }
  });
}

test("the check of edges sees each fault", async () => {
  const file = join(folder(), "bad.svg");
  const shapes = `<rect x="40" y="0" width="30" height="40" stroke="#000"/><text x="92" y="25">over</text>
    <path d="M0 20C30 20 60 20 95 20" stroke="#000"/><path d="M110 20L98 15L98 25" fill="#000"/>`;
  writeFileSync(file, `<svg xmlns="http://www.w3.org/2000/svg">${shapes}</svg>`);
  const faults = await edgeFaults(await open(browser, file));
  assert.deepEqual(
    faults.map((fault) => fault.split(" at ")[0]),
    ["covered head", "short edge", "edge behind a box"],
  );
});

test("the check of edges sees a label on two of them", async () => {
  const file = join(folder(), "bad.svg");
  const shapes = `<rect width="9" height="9"/><path d="M0 20C30 20 60 20 95 20" stroke="#000"/>
    <path d="M0 30C30 30 60 30 95 30" stroke="#000"/><rect x="20" y="10" width="50" height="31" fill="#ffffff"/>`;
  writeFileSync(file, `<svg xmlns="http://www.w3.org/2000/svg">${shapes}</svg>`);
  assert.match((await edgeFaults(await open(browser, file)))[0], /^covered edge/);
});
