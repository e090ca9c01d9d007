import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { browser, checkSite, copyOf, env, serve } from "./hosts.js";
import { folder, games, open, openLesson, root, row, run } from "./support.js";

const fence = (settings) => `\n\`\`\`stonetrace\n${settings}\n\`\`\`\n`;

test("mdBook: nested chapters, lists, quotes, the print page and the theme", async () => {
  const book = copyOf("book");
  assert.doesNotMatch(run("sh", ["-c", "mdbook build 2>&1"], { cwd: book, env }), /WARN|ERROR/);
  const address = await serve(join(book, "book"));
  const page = await checkSite(`${address}solver/runs.html`, async (page) => {
    await page.getByRole("button", { name: "Change theme" }).click();
    await page.getByRole("menuitem", { name: "Navy" }).click();
  });
  await page.keyboard.press("Escape");
  await page.locator(".stepper").nth(1).press("End");
  assert.equal(await page.locator(".stepper").nth(1).getAttribute("data-step"), "70");
  assert.equal(await page.locator(".stepper").nth(1).locator(".code").count(), 0);
  await page.goto(`${address}solver/index.html`);
  assert.equal(
    await page
      .locator(
        "main ol > li stonetrace-embed svg[role]:visible, main blockquote stonetrace-embed svg[role]:visible",
      )
      .count(),
    2,
  );
  assert.deepEqual(
    [await page.locator("main ol > li").count(), await page.locator("main blockquote").count()],
    [2, 1],
  );
  assert.match(await page.locator("main pre").textContent(), /^```stonetrace\npiles/);
  await page.goto(`${address}print.html`);
  await page.locator(".stepper[data-step]").nth(1).waitFor();
  await page.emulateMedia({ media: "print" });
  assert.deepEqual(
    [await page.locator(".stepper:visible").count(), await page.locator(".still svg[role]:visible").count()],
    [0, 5],
  );
  assert.deepEqual(page.faults, []);
});

test("mdBook: other renderers get images, and a bad block fails the build", () => {
  const book = copyOf("book");
  appendFileSync(join(book, "book.toml"), "\n[output.markdown]\n");
  run("mdbook", ["build"], { cwd: book, env });
  const chapter = readFileSync(join(book, "book/solver/index.md"), "utf8");
  assert.match(chapter, /^ {3}!\[A tree of 7 calls.*\(data:image\/svg\+xml;base64,/m);
  assert.doesNotMatch(chapter, /<script|<div/);
  writeFileSync(join(book, "src/game.md"), '# The game\n\n```stonetrace\npiles = "2,x"\n```\n');
  assert.throws(
    () => run("mdbook", ["build"], { cwd: book, env }),
    /chapter "The game" \(game.md\): line 3: .*"x" is not a number/,
  );
});

test("mdBook: serve redraws a block that changes", async (context) => {
  const book = copyOf("book");
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  const server = spawn("mdbook", ["serve", "-n", "127.0.0.1", "-p", port], {
    cwd: book,
    env,
    stdio: "ignore",
  });
  context.after(() => server.kill());
  const shows = async (text, meanwhile = () => {}) => {
    for (let attempt = 0; attempt < 60; attempt += 1) {
      const html = await fetch(`http://127.0.0.1:${port}/game.html`).then((answer) => answer.text(), String);
      if (html.includes(text)) return true;
      if (attempt % 15 === 0) meanwhile();
      await new Promise((resume) => setTimeout(resume, 250));
    }
    return false;
  };
  assert.ok(await shows("Perfect play ends 3–2"));
  assert.ok(
    await shows("The piles 8, 8, 1", () =>
      writeFileSync(join(book, "src/game.md"), '```stonetrace\npiles = "8 8 1"\npanel = "board"\n```'),
    ),
  );
});

test("mdBook 0.4, with a [book] key that 0.5 no longer has", async () => {
  const book = copyOf("book");
  const settings = readFileSync(join(book, "book.toml"), "utf8");
  writeFileSync(join(book, "book.toml"), settings.replace("[book]", "[book]\nmultilingual = false"));
  run(join(root, ".tools/mdbook-0.4/bin/mdbook"), ["build"], { cwd: book, env });
  const page = await openLesson(browser, `${await serve(join(book, "book"))}solver/runs.html`);
  assert.deepEqual([await page.locator(".stepper").count(), page.faults], [2, []]);
});

test("mdBook: an error names its true line, below an include and inside one", () => {
  const book = copyOf("book");
  const bad = fence('panel = "tree"\npannel = 1');
  for (const [chapter, part, place] of [
    [bad, "one\n".repeat(30), /\(game.md\): line 7: unknown field/],
    ["", `one\n${bad}`, /\(part.md\): line 5: unknown field/],
  ]) {
    writeFileSync(join(book, "src/game.md"), `# The game\n\n{{#include part.md}}\n${chapter}`);
    writeFileSync(join(book, "src/part.md"), part);
    assert.throws(() => run("mdbook", ["build"], { cwd: book, env }), place);
  }
});

test("mdBook: panels stay out of the search, and keep the arrow keys", async () => {
  const book = copyOf("book");
  const panels = [
    'panel = "lesson"',
    'panel = "play"',
    `panel = "tree"\ndepth = 4\npiles = "${row(16)}"`,
  ].map(fence);
  writeFileSync(join(book, "src/game.md"), `# The game\n\nBefore.\n${panels.join("")}\nAfter.\n`);
  run("mdbook", ["build"], { cwd: book, env });
  const page = await openLesson(browser, `${await serve(join(book, "book"))}game.html`);
  const index = readdirSync(join(book, "book")).find((name) => name.startsWith("searchindex"));
  await page.evaluate(`window.search = {}; ${readFileSync(join(book, "book", index), "utf8")}`);
  const entries = await page.evaluate(() =>
    Object.values(search.index.documentStore.docs).filter(({ id }) => search.doc_urls[id].startsWith("game")),
  );
  assert.deepEqual(
    entries.map(({ body }) => body.replace(/\s+/g, " ").trim()),
    ["Before. After."],
  );
  const [address, embeds] = [page.url(), page.locator("stonetrace-embed")];
  await embeds.nth(1).locator('[data-part="board"]').click();
  await page.keyboard.press("ArrowRight");
  await embeds.nth(2).locator(".picture:visible").press("ArrowRight");
  await page.waitForTimeout(400);
  assert.equal(page.url(), address);
  assert.ok(
    (await embeds
      .nth(2)
      .locator(".picture:visible")
      .evaluate((box) => box.scrollLeft)) > 0,
  );
  const still = await open(browser, address, { javaScriptEnabled: false });
  assert.equal(await still.locator("stonetrace-embed img:visible").count(), 3);
});

/** Builds a book of one chapter with a paragraph before each block, and returns its address. */
function buildBook(blocks) {
  const book = copyOf("book");
  writeFileSync(join(book, "src/SUMMARY.md"), "- [Game](game.md)\n");
  const sections = blocks.map((settings, index) => `\nParagraph ${index}.\n${fence(settings)}`);
  writeFileSync(join(book, "src/game.md"), `# Game\n${sections.join("")}`);
  run("mdbook", ["build"], { cwd: book, env });
  return serve(join(book, "book"));
}

test("mdBook: a step and a question show their words and their tree without scrolling", async () => {
  const blocks = games.flatMap((game) => [
    `game = "${game}"\npanel = "question"\nstep = 2`,
    `game = "${game}"\npanel = "step"\nstep = 20`,
    `game = "${game}"\npanel = "step"\nstep = 300\npiles = "${row(40)}"`,
  ]);
  const address = await buildBook(blocks);
  for (const width of [1366, 700, 390]) {
    const page = await open(browser, `${address}game.html`, { viewport: { width, height: 800 } });
    const pictures = page.locator(".picture:visible");
    await pictures.nth(blocks.length - 1).waitFor();
    const hiddenWidths = await pictures.evaluateAll((all) =>
      all.map((box) => box.scrollWidth - box.clientWidth),
    );
    assert.deepEqual(hiddenWidths, Array(blocks.length).fill(0), `at ${width} px`);
    for (const text of await pictures.allTextContents()) assert.match(text, /Call tree|Open calls/);
    assert.deepEqual((await page.locator(".still > p").allTextContents()).slice(0, 2), [
      "Question. In dp(0,1), the solver is about to try taking 1 pile. Which state does that lead to?",
      "Step 20 of 26. Every move has been tried, so dp(1,1) = 16. Store it in the memo and return it.",
    ]);
  }
});

test("mdBook: the print page waits for its panels, and prints them among the text", async () => {
  const blocks = [
    'panel = "step"\nstep = 3',
    "",
    `panel = "graph"\npiles = "${row(10)}"`,
    'panel = "tree"\nfull = true\ngame = 877',
  ];
  const address = await buildBook(blocks);
  const page = await open(browser, `${address}game.html`);
  await page.addInitScript(() => {
    // Inflating takes longer than mdBook's delay of 100 ms, as it does in a long book.
    const readText = Response.prototype.text;
    Response.prototype.text = async function () {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      return readText.call(this);
    };
    window.print = () => {
      window.openedAtPrint = [...document.querySelectorAll("stonetrace-embed")].map((embed) =>
        Boolean(embed.shadowRoot),
      );
    };
  });
  await page.goto(`${address}print.html`);
  const openedAtPrint = await page.waitForFunction(() => window.openedAtPrint);
  assert.deepEqual(await openedAtPrint.jsonValue(), [true, true, true, true]);
  const path = join(folder(), "book.pdf");
  // The paper has room for the whole book, so only a forced break can start a second page.
  await page.pdf({ path, width: "21cm", height: "100cm" });
  const pages = run("pdftotext", [path, "-"]).split("\f").slice(0, -1);
  assert.equal(pages.length, 1);
  assert.match(pages[0], /Paragraph 0.*Step 3 of 26.*Call tree.*Paragraph 1.*Step 26 of 26.*Paragraph 3/s);
});
