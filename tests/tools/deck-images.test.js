// A lecturer's images, as each format shows and stores them.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import {
  buildDeck,
  buildLecture,
  compileTex,
  FORMATS,
  joinSlides,
  readPdfText,
  readPixels,
  readPptx,
  renderPage,
  writeSlides,
} from "./decks.js";
import { folder, launch, open, run } from "./support.js";

const browser = await launch();
after(() => browser.close());

const createSvg = (contents) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40">${contents}</svg>`;

/** Every raster is red above and blue below, once its EXIF orientation is applied. */
function createImages() {
  const directory = folder();
  const script = `
import os
from PIL import Image
image = Image.new("RGB", (160, 90), "blue")
image.paste("red", (0, 0, 160, 45))
for name in ["plain.png", "100% a b.gif", "c.webp"]:
    image.save(name, lossless=True)
exif = Image.Exif()
exif[0x112] = 6
image.rotate(90, expand=True).save("turned.jpg", exif=exif, quality=95)
Image.frombytes("RGB", (400, 400), os.urandom(480_000)).save("noise.png")`;
  run("python3", ["-c", script], { cwd: directory });
  writeFileSync(join(directory, "box.svg"), createSvg('<rect width="80" height="40" fill="lime"/>'));
  return directory;
}

function getColorName(channels) {
  const key = channels.map((channel) => Number(channel > 127)).join("");
  return { 100: "red", "010": "green", "001": "blue", 111: "white" }[key];
}

test("images have their size, their side and their orientation in every format", async () => {
  const directory = createImages();
  const cases = [
    [
      "![bg](turned.jpg)",
      [
        [0.5, 0.2, "red"],
        [0.5, 0.8, "blue"],
      ],
    ],
    [
      "![bg right:25%](box.svg)",
      [
        [0.72, 0.5, "white"],
        [0.78, 0.5, "green"],
      ],
    ],
    [
      "![bg vertical](c.webp)\n![bg](box.svg)",
      [
        [0.5, 0.1, "red"],
        [0.5, 0.4, "blue"],
        [0.5, 0.8, "green"],
      ],
    ],
    [
      "![bg 50%](<100% a b.gif>)",
      [
        [0.5, 0.2, "white"],
        [0.5, 0.4, "red"],
        [0.2, 0.4, "white"],
      ],
    ],
    [
      "![A logo](box.svg)",
      [
        [0.5, 0.09, "green"],
        [0.45, 0.09, "white"],
        [0.5, 0.3, "white"],
      ],
    ],
    [
      "![w:640](plain.png)",
      [
        [0.27, 0.2, "red"],
        [0.22, 0.2, "white"],
        [0.5, 0.45, "blue"],
      ],
    ],
  ];
  const source = joinSlides(...cases.map(([slide]) => slide));
  const [html, pdf, pptx] = FORMATS.slice(0, 3).map((format) => buildDeck(source, format, { directory }));
  const beamer = compileTex(
    writeSlides(join(folder(), "beamer.tex"), "--from", join(directory, "lecture.md")),
  );
  const page = await open(browser, html, { viewport: { width: 1280, height: 720 } });
  for (const [index, [slide, points]] of cases.entries()) {
    const screenshot = join(directory, "screenshot.png");
    await page.screenshot({ path: screenshot });
    await page.keyboard.press("ArrowRight");
    for (const image of [screenshot, renderPage(pdf, index + 1), renderPage(beamer, index + 1)]) {
      const colors = readPixels(
        image,
        points.map(([x, y]) => [x, y]),
      ).map(getColorName);
      assert.deepEqual(
        colors,
        points.map(([, , color]) => color),
        `${slide} in ${image}`,
      );
    }
  }
  const { slides, errors } = readPptx(pptx, "--validate");
  assert.deepEqual([errors, slides[4].pictures[0][0], slides[0].pictures[0][1]], [[], "A logo", 160 / 1280]);
  assert.match(slides[4].xml, /svgBlip.*cx="762000" cy="381000"/s);
});

test("an image on many slides is stored once", () => {
  const directory = createImages();
  const imageSize = statSync(join(directory, "noise.png")).size;
  const source = joinSlides(
    ...Array.from({ length: 200 }, (_, index) => `![bg left](noise.png)\n\n![w:${100 + index}](./noise.png)`),
  );
  for (const format of FORMATS)
    assert.ok(statSync(buildDeck(source, format, { directory })).size < 2.5 * imageSize, format);
});

test("a Beamer deck names its images relative to itself, and can be moved", () => {
  const directory = createImages();
  const source = "![](plain.png) ![](box.svg)";
  const listPaths = (file) =>
    [...readFileSync(file, "utf8").matchAll(/includegraphics\[.*?\]\{(.*?)\}/g)].map(([, path]) => path);
  assert.deepEqual(listPaths(buildDeck(source, "tex", { directory })), ["plain.png", "deck-images/box.pdf"]);
  const elsewhere = writeSlides(join(folder(), "my talk.tex"), "--from", join(directory, "lecture.md"));
  assert.deepEqual(listPaths(elsewhere), ["my-talk-images/plain.png", "my-talk-images/box.pdf"]);
  const moved = folder();
  cpSync(dirname(elsewhere), moved, { recursive: true });
  compileTex(join(moved, "my talk.tex"));
  // A second run removes the copies that it no longer needs, and nothing else.
  writeFileSync(join(directory, "deck-images/mine.txt"), "mine");
  buildDeck("![](turned.jpg)", "tex", { directory });
  assert.deepEqual(readdirSync(join(directory, "deck-images")).sort(), [
    ".stonetrace",
    "mine.txt",
    "turned.jpeg",
  ]);
});

test("an SVG's HTML labels reach the PDF, and it can load no other file", () => {
  const directory = createImages();
  const label = (text) =>
    `<foreignObject width="80" height="20"><p xmlns="http://www.w3.org/1999/xhtml">${text}</p></foreignObject>`;
  const contents = `${label("Root")}<switch>${label("Whole").replace("<foreignObject", '<foreignObject requiredFeatures="a"')}<text y="35">Wh...</text></switch>
    <image href="${join(directory, "noise.png")}" width="9" height="9"/>`;
  writeFileSync(join(directory, "graph.svg"), createSvg(contents));
  const { file, stderr } = buildLecture("# A\n\n![](graph.svg)", "pdf", { directory });
  assert.match(readPdfText(file), /Root Whole/);
  assert.match(stderr, /line 3: the image "graph.svg" refers to the file/);
  assert.ok(statSync(file).size < 100_000);
});

test("a damaged image is an error, and a missing decoration is a notice", () => {
  const directory = createImages();
  writeFileSync(join(directory, "cut.png"), readFileSync(join(directory, "noise.png")).subarray(0, 9000));
  const source = "<!-- backgroundImage: url('https://example.org/a.svg') -->\n\n![](cut.png)";
  const { status, stderr } = buildLecture(source, "html", { directory });
  assert.equal(status, 2);
  assert.match(
    stderr,
    /note: .*line 1: .*not a local file.*\nerror: .*line 3: cannot read the image "cut.png"/,
  );
});
