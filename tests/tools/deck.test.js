// A lecturer's own deck, and each format as its own reader reads it.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { compileTex, countPages, createBlock, readPdfText, readPptx, writeSlides } from "./decks.js";
import { accessibilityFaults, folder, games, launch, open, row, run, stonetrace } from "./support.js";

const browser = await launch();
after(() => browser.close());

const HOSTILE = ["--title", "100% of R&D <b> \\ --> {x}", "--players", "A&B<i>,50% \\*"];

for (const game of games) {
  test(`the unedited source gives the same deck, in every format: ${game}`, () => {
    const lessons = [
      HOSTILE,
      [row(12), "--method", "table", "--rule", "gain - reply_gain", "--opponent", "greedy"],
      [row(7), "--steps", "0..9"],
    ];
    for (const [at, lesson] of lessons.entries()) {
      const place = folder();
      const source = writeSlides(join(place, "lecture.md"), ...lesson, "--game", game);
      for (const ending of at === 0 ? ["html", "pdf", "pptx", "tex"] : ["html"]) {
        const direct = writeSlides(join(place, `direct.${ending}`), ...lesson, "--game", game);
        const built = writeSlides(join(place, `built.${ending}`), "--from", source);
        assert.ok(readFileSync(direct).equals(readFileSync(built)), `${lesson} as ${ending}`);
      }
    }
  });

  test(`PowerPoint and Beamer hold the deck's titles, words, notes and figures: ${game}`, async () => {
    const place = folder();
    const [html, pptx, tex] = ["html", "pptx", "tex"].map((ending) =>
      writeSlides(join(place, `deck.${ending}`), ...HOSTILE, "--game", game),
    );
    const shown = await (await open(browser, html)).$$eval(".slide", (slides) =>
      slides.map((slide) => {
        const texts = (selector) => [...slide.querySelectorAll(selector)].map((part) => part.textContent);
        return {
          title: texts("h2")[0],
          words: texts(".words > p"),
          notes: texts(".notes p").join("\n"),
          figures: texts(".figure, .display").length,
        };
      }),
    );
    const { slides: read, errors } = readPptx(pptx, "--validate");
    assert.deepEqual(errors, []);
    assert.deepEqual([read.length, read[0].title], [shown.length, HOSTILE[1]]);
    shown.forEach(({ title, words, notes, figures }, at) => {
      const slide = read[at];
      assert.deepEqual(
        [slide.title, slide.notes, slide.pictures.length, slide.fits],
        [title, notes, figures, true],
      );
      for (const paragraph of words)
        assert.ok(
          slide.paragraphs.some((own) => own.replace(/\s/g, "") === paragraph.replace(/\s/g, "")),
          paragraph,
        );
      for (const [description, sharpness] of slide.pictures)
        assert.ok(description.length > 10 && sharpness > 1.4);
    });
    assert.ok(read.some((slide) => slide.paragraphs.some((line) => line.includes("in memo"))));
    const pdf = compileTex(tex);
    assert.equal(countPages(pdf), shown.length);
    assert.match(readPdfText(pdf), /100% of R&D <b> \\/);
    // stonetrace knows its own archive again.
    writeSlides(pptx, "--game", game);
    writeFileSync(pptx, "x", { flag: "a" });
    assert.throws(() => writeSlides(pptx));
  });
}

const OWN = `---
marp: true
---
# My **own** week

---

## Lists, code & a photo

- one with \`dp(i)\`
  1. inner
- cafe\u0301
- two, **stressed** 2*3*4

\`\`\`java
if (a < b && c > 0) { x = "%"; }
\`\`\`

![A board](photo.png)

<!-- color: ask which is red -->

---

## Two games

| Game | Value |
|---|---|
| II | 10 |

${createBlock('panel = "piles"\ngame = 877\npiles = [3, 7, 2, 3]')}

${createBlock('panel = "piles"\ngame = 1406\npiles = [1, -2, 3]')}

---

## Live

${createBlock('panel = "stepper"')}
`;

test("a lecturer's own slides reach every format, and a stepper runs in the HTML", async () => {
  const place = folder();
  const source = join(place, "mine.md");
  writeFileSync(source, `\ufeff${OWN.replaceAll("\n", "\r\n")}`);
  stonetrace("draw", "board", "-o", join(place, "photo.png"));
  const [html, pdf, pptx, tex] = ["html", "pdf", "pptx", "tex"].map((ending) =>
    writeSlides(join(folder(), `deck.${ending}`), "--from", source),
  );
  for (const file of [pdf, compileTex(tex)]) {
    assert.equal(countPages(file), 4);
    assert.match(
      readPdfText(file),
      /My own week.*1\. inner.*two, stressed 2\*3\*4.*if \(a < b && c > 0\).*II 10/,
    );
    assert.match(run("pdfimages", ["-list", file]), /\n +2 +0 image/);
  }
  assert.match(run("pdftohtml", ["-xml", "-i", "-stdout", pdf]), /<item page="3">Two games<\/item>/);
  const read = readPptx(pptx).slides;
  assert.deepEqual(
    [read[1].pictures[0][0], read[1].notes, read[2].cells, read[2].pictures.length],
    ["A board", "color: ask which is red", ["Game", "Value", "II", "10"], 2],
  );
  const page = await open(browser, html, { hash: "#4" });
  await page.getByRole("button", { name: "Step →" }).click();
  await page.keyboard.press("ArrowRight");
  await page.locator('.stepper[data-step="2"]').waitFor();
  assert.deepEqual([await accessibilityFaults(page), page.faults], [[], []]);
});

test("what cannot be shown gets its line and its cause, and no file", () => {
  const cases = [
    [
      `# A\n\n---\n\n## Long\n\n${"Some words here.\n\n".repeat(30)}`,
      /line 5: the slide "Long" overflows: its text is about \d+ lines too long/,
    ],
    [`## Wide\n\n\`\`\`\n${"x".repeat(200)}\n\`\`\``, /line 1: .*wider than the slide/],
    [
      `# A\n\n${createBlock('panel = "tree"\npile = 3')}`,
      /line 5: unknown field "pile", expected one of "input", "piles", "count-first"/,
    ],
    [`# A\n\n${createBlock('panel = "hit"')}`, /line 3: there is no memo hit/],
    [
      `# A\n\n${createBlock(`panel = "tree"\nfull = true\npiles = "${row(14)}"`)}`,
      /line 1: .*no room to be legible/,
    ],
    ["# A\n\n![x](absent.png)", /line 3: cannot read the image/],
    ["# A\n\n![x](deck.md)", /not a PNG, JPEG, GIF, WebP or SVG/],
    ["# A\n\n$$\nx\n\n---\n\n# B", /line 3: this formula is never closed/],
    ["# A\n\ntext <!-- note\n\nmore -->", /line 3: this comment never ends/],
    [`# A\n\n${"> ".repeat(5000)}x`, /line 3: .*nested more than 6 deep/],
    ["---\nmarp: true\nclass: [a\n---\n# A", /line 1: the front matter is not valid YAML/],
    ["---\nstonetrace: 3\n---\n# A", /line 2: this file has format 3/],
    ["# A\n\n<!-- note\n\n---\n\n# B\n\n<!-- more -->", /line 3: this comment never ends/],
    ["# A\n\n```python\nx\n\n---\n\n# B", /line 3: this fence is never closed/],
    ["<!-- _class: greedy questoin -->\n\n# A", /line 1: .*write question/],
    ["# A\n\n```stonetrce\n```", /line 3: .*write stonetrace/],
    ['# A\n\n<!-- stonetrace\npanel = "tree"\n-->', /line 3: .*code fence/],
    ["| a |\n|---|\n| 1 | 2 |", /line 3: this row has more cells/],
    ["```\na\n\n---\n\nuse `x`", /line 1: this fence is never closed/],
    [`# $\\frac{${"x".repeat(90)}}{2}$`, /line 1: .*its heading is wider/],
    [`# A\n\n<ul>${"<li><td>".repeat(5000)}`, /line 3: .*nested more than/],
    ["# A\n\n2<sup>2<sup>n</sup></sup>", /line 3: <sup> cannot be inside/],
    ["---\nfooter: 石\n---\n# A\n\n---\n\n# B", /deck.md: line 2: the bundled font/],
    ["", /no slide/],
  ];
  for (const [text, cause] of cases) {
    const place = folder();
    writeFileSync(join(place, "deck.md"), text);
    assert.throws(
      () => writeSlides(join(place, "deck.pdf"), "--from", join(place, "deck.md")),
      ({ status, stderr }) => status === 2 && (assert.match(stderr, cause) ?? true),
    );
    assert.equal(existsSync(join(place, "deck.pdf")), false);
  }
});

test("--only, --skip and --handout cut what they say", () => {
  const place = folder();
  const source = writeSlides(join(place, "all.md"));
  const classes = (...args) => [
    ...new Set(readFileSync(writeSlides(join(folder(), "a.md"), ...args), "utf8").match(/(?<=_class: )\w+/g)),
  ];
  assert.deepEqual(classes("--only", "memo,idea"), ["idea", "memo"]);
  assert.deepEqual(classes("--skip", "pitfalls,try,game,solver"), ["greedy", "idea", "table", "memo"]);
  assert.equal(countPages(writeSlides(join(place, "cut.pdf"), "--from", source, "--only", "game")), 2);
  const whole = readPdfText(writeSlides(join(place, "deck.pdf")));
  const questions = whole.match(/Question for the class/g).length;
  const handout = writeSlides(join(place, "handout.pdf"), "--handout");
  assert.equal(countPages(handout), Math.ceil((countPages(join(place, "deck.pdf")) - questions) / 3));
  assert.doesNotMatch(readPdfText(handout), /Question for the class/);
});

test("no question comes after its answer, and no cell that the table holds is unknown", () => {
  const asked = readFileSync(writeSlides(join(folder(), "a.md"), "--steps", "20..26"), "utf8");
  assert.doesNotMatch(asked, /In \$\\mathrm\{dp\}\(0,1\)\$.*worth|dp\}\(2,2\)\$.*How will/);
  const { events } = JSON.parse(stonetrace("trace", "2,7,9,4,4", "--method", "table", "--json"));
  const step = String(events.findIndex(({ event }) => event === "transition") + 1);
  const picture = join(folder(), "step.svg");
  stonetrace("draw", "step", "--method", "table", "--step", step, "-o", picture);
  assert.equal(readFileSync(picture, "utf8").match(/\?</g).length, 1);
});
