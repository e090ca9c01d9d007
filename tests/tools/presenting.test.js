// The HTML deck in a lecture hall: live blocks, keys, clicks and the notes window.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  buildDeck,
  buildLecture,
  createBlock,
  joinSlides,
  readPdfText,
  readPixels,
  renderPage,
} from "./decks.js";
import { folder, games, launch, open, row } from "./support.js";

const browser = await launch();
after(() => browser.close());

const getSlideNumber = async (page) =>
  Number((await page.locator(".slide.current").getAttribute("aria-label")).split(" ")[1]);

/** Of the live block that is shown: its least font size as a share of the slide's height, and what it hides. */
function measureLiveBlock(page) {
  return page.locator(".current stonetrace-embed").evaluate((embed) => {
    const [block, slide] = [embed.closest(".runs"), embed.closest(".canvas")].map((part) =>
      part.getBoundingClientRect(),
    );
    const scale = embed.getBoundingClientRect().width / embed.offsetWidth;
    const elements = [...embed.shadowRoot.querySelectorAll(".lesson *")].filter((element) =>
      element.checkVisibility(),
    );
    const sizes = elements
      .filter((element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
      .map(
        (element) =>
          Number.parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? scale),
      );
    const isHidden = (element) => {
      const box = element.getBoundingClientRect();
      const pane = element.closest(".pane")?.getBoundingClientRect() ?? block;
      return (
        box.bottom > Math.min(block.bottom, pane.bottom) + 1 || box.right > block.right + 1 || box.height < 5
      );
    };
    const essentials = elements.filter((element) =>
      element.matches(".bar button, .narration, .tree, td.current, td.read"),
    );
    return {
      minSize: Math.min(...sizes) / slide.height,
      hidden: essentials.filter(isHidden).map((element) => element.outerHTML.slice(0, 60)),
    };
  });
}

for (const game of games) {
  test(`live blocks fit their slide and are legible on any projector: ${game}`, async () => {
    const blocks = [
      "",
      `piles = "${row(30)}"\nstep = 150`,
      `piles = "${row(30)}"\nstep = 90\nmethod = "table"`,
      'panel = "play"',
    ];
    const source = joinSlides(
      ...blocks.map((settings) => `# Live\n\n${createBlock(`game = "${game}"\n${settings}`)}`),
    );
    const page = await open(browser, buildDeck(source, "html"));
    for (const viewport of [
      { width: 1024, height: 768 },
      { width: 1920, height: 1080 },
    ]) {
      await page.setViewportSize(viewport);
      await page.keyboard.press("Home");
      for (const settings of blocks) {
        await page.locator(".current .live .pile").first().waitFor();
        await page.evaluate(
          () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
        );
        const { minSize, hidden } = await measureLiveBlock(page);
        assert.deepEqual([minSize >= 0.025, hidden], [true, []], `${minSize} in ${settings}`);
        await page.keyboard.press("PageDown");
      }
    }
    assert.deepEqual(page.faults, []);
  });
}

test("a live block that shares its slide shows all its controls, or gets a notice", async () => {
  const [stepper, play] = [createBlock("step = 9"), createBlock('panel = "play"')];
  const slides = [
    `# A\n\n![bg right:30%]()\n\n${stepper}`,
    `# B\n\n${"- item\n".repeat(5)}\n${stepper}`,
    `# C\n\n- a\n- b\n- c\n\n${play}`,
  ];
  const { file, stderr } = buildLecture(joinSlides(...slides), "html");
  assert.match(stderr, /lines? (\d+, )*11\b.*a live block is too small/);
  const page = await open(browser, file);
  for (const number of [1, 2, 3]) {
    await page.locator(".current .live .pile").first().waitFor();
    if (number === 3) await page.getByRole("button", { name: /^Take 1 pile/ }).click();
    else await page.locator(".current td.current").waitFor();
    assert.deepEqual((await measureLiveBlock(page)).hidden, []);
    await page.keyboard.press("PageDown");
  }
});

test("a live block has the course's colours, and gives the keys back", async () => {
  const course = folder();
  writeFileSync(join(course, "colours.toml"), '[light]\nfirst = "#112233"');
  const source = joinSlides(createBlock('steps = "1..3"'), createBlock('panel = "play"'), "# End");
  const page = await open(browser, buildDeck(source, "html", { args: ["--templates", course] }));
  const forward = page.getByRole("button", { name: "Step →" });
  await forward.click();
  await page.keyboard.press("ArrowRight");
  await page.locator('.stepper[data-step="3"]').waitFor();
  assert.equal(await getSlideNumber(page), 1);
  await page.keyboard.press("ArrowRight");
  assert.equal(await getSlideNumber(page), 2);
  assert.equal(
    await page
      .locator(".current .runs .first")
      .first()
      .evaluate((name) => getComputedStyle(name).color),
    "rgb(17, 34, 51)",
  );
  await page.getByRole("button", { name: "Hint" }).click();
  await page.keyboard.press("ArrowLeft");
  assert.equal(await getSlideNumber(page), 1);
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(
    [await getSlideNumber(page), await page.locator(".stepper").getAttribute("data-step")],
    [2, "1"],
  );
});

test("the title, the theme and the steps of a still block apply", () => {
  const source = `# A\n\n${createBlock('panel = "tree"\ntitle = "Own title"\ntheme = "dark"\nsteps = "7..9"\ncode = false')}`;
  const { file, stderr } = buildLecture(source, "pdf");
  assert.match(stderr, /line 3: the key code has no effect/);
  assert.equal(readPdfText(file).match(/Own title/g).length, 3);
  const [first, last] = [1, 3].map((pageNumber) => renderPage(file, pageNumber));
  assert.ok(!readFileSync(first).equals(readFileSync(last)));
  const colors = readPixels(
    first,
    Array.from({ length: 20 }, (_, index) => [index / 20, 0.6]),
  );
  assert.ok(colors.some((color) => `${color}` === "21,24,29"));
});

test("the notes window shows the current and the next slide, and puts no notes on the projector", async () => {
  const page = await open(
    browser,
    buildDeck(joinSlides("# One\n<!-- First note. -->", "# Two\n<!-- Second note. -->", "# Three"), "html"),
  );
  const [notes] = await Promise.all([page.waitForEvent("popup"), page.keyboard.press("s")]);
  await notes.getByText("First note.").waitFor();
  await notes.keyboard.press("n");
  await notes.keyboard.press("ArrowRight");
  await notes.getByText("Second note.").waitFor();
  assert.deepEqual(await notes.locator("h2:visible, .notes:visible").allTextContents(), [
    "Two",
    "Second note.",
    "Three",
  ]);
  assert.deepEqual([await getSlideNumber(page), await page.locator(".notes:visible").count()], [2, 0]);
});

test("quick clicks advance and select nothing, and a starred list appears item by item", async () => {
  const heading = "# A heading that is wide enough to be clicked on";
  const page = await open(
    browser,
    buildDeck(joinSlides(heading, heading, heading, "* first\n* second", heading), "html"),
  );
  await page.locator(".current h2").click({ clickCount: 3 });
  assert.deepEqual([await getSlideNumber(page), await page.evaluate(() => `${getSelection()}`)], [4, ""]);
  const counts = [];
  for (const key of ["n", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) {
    await page.keyboard.press(key);
    counts.push(await page.locator("li:visible").count());
  }
  assert.deepEqual(counts, [0, 1, 2, 0, 2]);
});
