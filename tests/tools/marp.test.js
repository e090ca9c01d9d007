// A lecture is read as Marp reads it, and whatever it contains reaches every format or is reported.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Marp } from "@marp-team/marp-core";
import {
  buildDeck,
  buildLecture,
  compileTex,
  countPages,
  createBlock,
  FORMATS,
  joinSlides,
  readPdfText,
  readPptx,
  writeSlides,
} from "./decks.js";
import { accessibilityFaults, folder, launch, open, root, row, run } from "./support.js";

const browser = await launch();
after(() => browser.close());

const openDeck = async (source) => {
  const page = await open(browser, buildDeck(source, "html"));
  await page.evaluate(() => document.body.classList.remove("presenting"));
  return page;
};
const removeSpaces = (text) => text.replace(/\s/g, "");

/** Marp's HTML and notes for each slide. Each formula is the letter F. */
function renderWithMarp(source) {
  const marp = new Marp({ script: false, inlineSVG: false });
  for (const rule of ["marp_math_inline", "marp_math_block"]) marp.markdown.renderer.rules[rule] = () => "F";
  return marp.render(source, { htmlAsArray: true });
}

test("dollar signs delimit the same formulas as in Marp", async () => {
  const parts = ["$", "$", "$", " ", " ", "x", "y", "5", "-", ",", "`a`"];
  const picks = row(400 * 8, parts.length, 3).split(" ");
  const lines = Array.from({ length: 400 }, (_, index) =>
    picks
      .slice(8 * index, 8 * index + 8)
      .map((pick) => parts[pick - 1])
      .join(""),
  );
  // Marp shows $$ inside a line as text, and stonetrace typesets it.
  const source = joinSlides(...lines.filter((line) => !/\$\$|``/.test(line)).map((line) => `a ${line}`));
  const texts = await (await openDeck(source)).$$eval(".words", (bodies) =>
    bodies.map((body) => {
      for (const formula of body.querySelectorAll(".math")) formula.replaceWith("F");
      return body.textContent;
    }),
  );
  const expected = renderWithMarp(source).html.map((html) => html.replace(/<[^>]*>/g, ""));
  assert.ok(expected.filter((text) => text.includes("F")).length > 20);
  assert.deepEqual(texts.map(removeSpaces), expected.map(removeSpaces));
});

test("directives divide slides, and have the scope that they have in Marp", async () => {
  const source = `---
marp: true
footer: first
---
<!-- markdownlint-disable MD025 -->
<!-- prettier-ignore-start -->
# One
<!-- A note. -->

# Two
<!--
_paginate: false
_class: question
-->

## Three
<!-- class: question -->
<!-- _footer: a: b -->

### Still three

# Four
<!-- _backgroundColor: #010203 -->

# Five
<!-- class: memo -->
<!-- headingDivider: 2 -->
`;
  const marp = renderWithMarp(source);
  const slides = await (await openDeck(source)).$$eval(".slide", (slides) =>
    slides.map((slide) => ({
      notes: [...slide.querySelectorAll(".notes p")].map((note) => note.textContent),
      footer: slide.querySelector(".margin").textContent,
      background: getComputedStyle(slide.querySelector(".stage")).backgroundColor,
    })),
  );
  assert.deepEqual(
    slides.map(({ notes }) => notes),
    marp.comments,
  );
  assert.deepEqual(
    slides.map(({ footer }) => footer),
    marp.html.map((html) => html.match(/<footer>(.*?)</)[1]),
  );
  assert.deepEqual(
    slides.map(({ background }) => background === "rgb(1, 2, 3)"),
    marp.html.map((html) => html.includes("#010203")),
  );
  const handout = readPdfText(buildDeck(source, "pdf", { args: ["--handout"] }));
  assert.deepEqual(
    ["One", "Two", "Three", "Four", "Five"].map((title) => handout.includes(title)),
    marp.html.map((html) => !html.includes('class="question"')),
  );
  assert.equal(countPages(buildDeck(source, "pdf", { args: ["--skip", "memo"] })), 4);
});

const MATHEMATICS = String.raw`# Time $O(n^2)$

$\newcommand{\opt}{\mathrm{OPT}}$ It costs $5, and $a*b + c*d \ne \Theta(\opt_i)$.

$$
f(i) = \begin{cases} 0 & i = n \\
- \min_{x} \frac{x}{\sqrt{2}} & \text{otherwise} \end{cases}
$$

| $\lvert S \rvert$ | b |
|---|---|
| $\sum_{i=1}^n \underbrace{i}_{k}$ | $\begin{pmatrix} 1 \\ 0 \end{pmatrix}$ |
`;

test("mathematics is typeset in every format", async () => {
  const [html, pdf, pptx, tex] = FORMATS.map((format) => buildDeck(MATHEMATICS, format));
  const page = await open(browser, html);
  const glyphWidths = await page.$$eval(".math use", (glyphs) =>
    glyphs.map((glyph) => glyph.getBBox().width),
  );
  assert.ok(glyphWidths.length > 50 && glyphWidths.every((width) => width > 0));
  assert.deepEqual([await page.locator(".math").count(), await page.locator("mfrac msqrt").count()], [6, 1]);
  assert.deepEqual([await accessibilityFaults(page), page.faults], [[], []]);
  for (const text of [
    await page.locator(".canvas").textContent(),
    readPdfText(pdf),
    readPdfText(compileTex(tex)),
  ]) {
    assert.match(removeSpaces(text), /Itcosts\$5,anda∗b\+c∗d.*Θ\(OPTi\).*otherwise/);
    assert.doesNotMatch(text, /\\|\^|cases/);
  }
  assert.match(
    run("pdffonts", [pdf]),
    /KaTeX_Main-Regular[\s\S]*KaTeX_Math-Italic|KaTeX_Math-Italic[\s\S]*KaTeX_Main-Regular/,
  );
  assert.doesNotMatch(readFileSync(tex, "utf8"), /\\opt/);
  const { slides, errors } = readPptx(pptx, "--validate");
  assert.deepEqual([errors, slides[0].xml.match(/<a14:m>/g).length], [[], 6]);
  assert.match(slides[0].xml, /<m:sSup>.*<m:m>.*<m:f>.*<m:rad>.*<m:nary>.*<m:groupChr>/s);
  // Without support for equations, a viewer shows text or a picture.
  assert.deepEqual([removeSpaces(slides[0].title), slides[0].pictures.length], ["TimeO(n2)", 2]);
});

const TEXT = `# Text

*slanted* **heavy** ~~struck~~ \`a  b\` H<sub>2</sub> x<sup>3</sup> [linked](https://example.org/~a?b=1&c=%20#d) [last](#lists) vector<int> :smile:
§ Θ ∈ « „ ą é λόγος<br>third

> quoted

---

#\u00a0Lists

0. zero
1. one
2. two
   - [x] done
   - [ ] open

\`\`\`
\`\`\`

\`\`\`text
i     0    1
dp   10  200
\`\`\`
`;

test("formatted text reaches every format", async () => {
  const [html, pdf, pptx, tex] = FORMATS.map((format) => buildDeck(TEXT, format));
  const page = await open(browser, html);
  const selectors = [
    "i",
    "b",
    "s",
    "p code",
    "sub",
    "sup",
    "a[target]",
    'a[href="#2"]',
    "blockquote",
    "ol ul li",
  ];
  assert.deepEqual(
    await Promise.all(selectors.map((selector) => page.locator(`.words ${selector}`).first().textContent())),
    ["slanted", "heavy", "struck", "a  b", "2", "3", "linked", "last", "quoted", "done"],
  );
  assert.equal(await page.locator(".words br").count(), 2);
  assert.match(await page.locator(".words").first().textContent(), /vector<int> 😄/);
  await page.getByRole("link", { name: "last" }).click();
  await page.getByRole("heading", { name: "Lists" }).waitFor();
  for (const file of [pdf, compileTex(tex)]) {
    assert.match(
      readPdfText(file),
      /vector<int>.*§ Θ ∈ « „ ą é λόγος third.*quoted.*0\. zero 1\. one 2\. two/,
    );
    assert.match(run("pdfinfo", ["-url", file]), /https:\/\/example\.org\/~a\?b=1&c=%20#d/);
    const boxes = run("pdftotext", ["-bbox", "-f", "2", file, "-"]);
    const getRightEdge = (word) => Number(boxes.match(new RegExp(`xMax="([\\d.]+)"[^>]*>${word}<`))[1]);
    assert.ok(
      Math.abs(getRightEdge("0") - getRightEdge("10")) < 0.2 &&
        Math.abs(getRightEdge("1") - getRightEdge("200")) < 0.2,
    );
  }
  assert.doesNotMatch(readFileSync(tex, "utf8"), /\\fontsize/);
  const { slides, errors } = readPptx(pptx, "--validate");
  assert.deepEqual(errors, []);
  assert.match(
    slides[0].xml,
    /i="1".*slanted.*sngStrike.*struck.*baseline="-25000".*hlinkClick.*linked.*<a:br>/s,
  );
  assert.match(slides[0].relationships, /c=%20#d" TargetMode="External".*slide2\.xml/s);
  // Items that share a start are one sequence, which PowerPoint renumbers. No sequence can start at 0.
  assert.deepEqual(
    [slides[1].xml.match(/startAt="\d+"/g), slides[1].paragraphs[1]],
    [['startAt="1"', 'startAt="1"'], "0.\tzero"],
  );
});

test("HTML becomes the same elements as Markdown, and none of it runs", async () => {
  const source = `# A

<style scoped>li { color: red }</style>
<script>document.title = "ran"</script>
<div class="columns">
<ol start="3"><li>three<li><em>four</em></ol>
<table><tr><th>key<tr><td><span style="color: #010203" onclick="alert(1)">cell</span></table>
</div>

[unsafe](javascript:alert(1))
---

<!-- style: keep it informal -->
`;
  const { file, stderr } = buildLecture(source, "html");
  for (const notice of [
    /line 3: <style> is skipped/,
    /line 4: <script>/,
    /line 5: the layout of <div>/,
    /line 7: .*onclick/,
    /line 10: the link/,
    /line 10: --- right below text/,
    /line 13: this comment is kept as a note/,
  ])
    assert.match(stderr, notice);
  const page = await open(browser, file);
  assert.deepEqual(await page.locator('ol[start="3"] li, th, td, .notes p').allTextContents(), [
    "three",
    "four",
    "key",
    "cell",
    "style: keep it informal",
  ]);
  assert.equal(await page.getByText("cell").evaluate((cell) => getComputedStyle(cell).color), "rgb(1, 2, 3)");
  assert.deepEqual(
    [await page.title(), await page.locator(".canvas :is(a, [onclick], script)").count()],
    ["A", 0],
  );
});

test("lists keep their numbers, spanned cells their columns, and light text its contrast", async () => {
  const source = joinSlides(
    "1. a\n2. [ ] b\n3. c\n\n1) d\n2) e",
    '<table><tr><td rowspan="2">a<td colspan="2">b<td>c<tr><td>d<td>e<td>★ ★</table>',
    "<!-- _color: white -->\n<!--\n_class: question\nAsk first.\n-->\n\nWho wins?",
  );
  assert.match(readPdfText(compileTex(buildDeck(source, "tex"))), /1\. a .* b 3\. c 1\. d 2\. e/);
  const { slides, errors } = readPptx(buildDeck(source, "pptx"), "--validate");
  // The empty paragraph ends the first list's sequence, if the second has the same start.
  assert.deepEqual(readPptx(buildDeck("1. a\n\n1) b", "pptx")).slides[0].paragraphs, ["a", "", "b", "1"]);
  assert.deepEqual(
    [errors, slides[1].cells, slides[2].notes],
    [[], ["a", "b", "", "c", "", "d", "e", "★ ★"], "Ask first."],
  );
  assert.match(slides[2].xml, /<p:bg>.*15181D.*FFFFFF/s);
  assert.doesNotMatch(readPdfText(buildDeck(source, "pdf", { args: ["--handout"] })), /Who wins/);
});

test("code and URLs keep their dollar signs", async () => {
  const page = await openDeck(
    '$$x$$\n    where $y$ holds\n\n<p><a href="https://example.org/$a$b">link</a></p>\n\n<pre>a<br>b</pre>',
  );
  assert.deepEqual(await page.locator("pre").allTextContents(), ["where $y$ holds\n", "a\nb\n"]);
  assert.equal(await page.getByRole("link").getAttribute("href"), "https://example.org/$a$b");
});

test("one run reports every error with its line, and writes no file", () => {
  const source = joinSlides(
    "# A\n\n$$\nx\n$$\n\n$\\input{secret}$",
    "![](absent.png)\n\n![](https://example.org/a.png)",
    `${createBlock('panel = "tree"\npile = 3')}\n\n<video src="a.mp4"></video>`,
    `# Long\n\n${"Words.\n\n".repeat(30)}`,
    "# Font\n\ntext 石",
  );
  const { file, status, stderr } = buildLecture(source, "tex");
  const findLine = (text) => source.split("\n").findIndex((line) => line.includes(text)) + 1;
  assert.deepEqual(
    [...stderr.matchAll(/^ {2}line (\d+):/gm)].map(([, line]) => Number(line)),
    ["\\input", "absent", "https", "pile =", "<video", "# Long", "石"].map(findLine),
  );
  assert.match(stderr, /7 errors.*Undefined control sequence: \\input/s);
  assert.deepEqual([status, existsSync(file)], [2, false]);
});

test("a lecture in format 1 gives the slides that it gave when it was written", () => {
  const directory = join(root, "tests/stored/lecture-1");
  const source = readFileSync(join(directory, "lecture.md"), "utf8");
  const expected = JSON.parse(readFileSync(join(directory, "slides.json"), "utf8"));
  const { slides } = readPptx(
    writeSlides(join(folder(), "deck.pptx"), "--from", join(directory, "lecture.md")),
  );
  assert.deepEqual(
    slides.map(({ title, notes }) => [title, notes]),
    expected.map(({ title, notes }) => [title, notes]),
  );
  for (const [index, { paragraphs, cells, pictures }] of slides.entries()) {
    // A display formula is now a picture in the fallback, whose description is its text.
    const text = removeSpaces(
      [...paragraphs, ...cells, ...pictures.map(([description]) => description)].join(""),
    );
    for (const paragraph of [...expected[index].paragraphs, ...expected[index].cells])
      assert.ok(text.includes(removeSpaces(paragraph)), paragraph);
    assert.ok(pictures.length >= expected[index].pictureCount);
  }
  assert.doesNotMatch(readFileSync(buildDeck(source, "html"), "utf8"), /<code style/);
  // A slide that the lecturer added is in the section of the slide before it.
  const edited = source.replace(/## Minimax/, "$&\n\n---\n\n## Added `git commit --amend`");
  assert.match(
    readPdfText(buildDeck(edited, "pdf", { args: ["--only", "idea"] })),
    /Added git commit --amend/,
  );
  assert.doesNotMatch(readPdfText(buildDeck(edited, "pdf", { args: ["--only", "try"] })), /Added/);
});
