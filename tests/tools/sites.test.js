import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compile } from "@mdx-js/mdx";
import { block, browser, checkSite, copyOf, looksDark, PAGE, serve, within } from "./hosts.js";
import { folder, open, openLesson, run, stonetrace } from "./support.js";

test("MkDocs Material", async () => {
  const site = copyOf("mkdocs");
  mkdirSync(join(site, "docs/week"));
  writeFileSync(join(site, "docs/week/my page.md"), PAGE);
  stonetrace("sync", join(site, "docs"));
  run("mkdocs", ["build", "--strict", "-q"], { cwd: site });
  const address = await serve(join(site, "site"));
  cpSync(join(site, "site/week/my page"), join(site, "site/week/plain"), { recursive: true });
  const page = await checkSite(`${address}week/plain/`, (page) => page.getByTitle("Switch to dark").click());
  assert.equal(await page.locator("stonetrace-embed .heading").textContent(), "<i>*x*</i> {{ y }}");
  assert.equal(await page.locator('img[src$="tree.svg"]').count(), 1);
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  assert.equal(await looksDark(page.locator('img[src$="tree.svg"]')), false);
  await page.emulateMedia({ media: "screen" });
  await page.goto(address);
  await page.locator(".stepper[data-step]").waitFor();
  assert.deepEqual(page.faults, []);
});

test("Sphinx with MyST", async () => {
  const site = folder();
  writeFileSync(join(site, "conf.py"), 'extensions = ["myst_parser"]\nhtml_theme = "furo"\n');
  writeFileSync(
    join(site, "index.md"),
    `${PAGE + block('panel = "lesson"\npiles = [1, 2]')}\n\`\`\`{note}${block('panel = "board"')}\`\`\`\n`,
  );
  stonetrace("sync", site);
  run("sphinx-build", ["-W", "-q", site, join(site, "_site")]);
  const page = await checkSite(await serve(join(site, "_site")), (page) =>
    page.locator(".theme-toggle:visible").first().click(),
  );
  assert.equal(await page.locator(".admonition img").count(), 1);
  await page.emulateMedia({ colorScheme: "dark" });
  for (const [theme, wanted] of [
    ["light", false],
    ["auto", true],
  ]) {
    await page.evaluate((theme) => document.body.setAttribute("data-theme", theme), theme);
    assert.equal(await looksDark(page.locator('img[src$="tree.svg"]').first()), wanted, theme);
  }
  assert.ok((await page.locator("article p img").count()) > 10);
  assert.ok(
    await page
      .locator("article p img")
      .evaluateAll((images) => images.every((image) => image.naturalWidth > 0 && image.alt)),
  );
});

test("Quarto", async () => {
  const site = folder();
  writeFileSync(
    join(site, "_quarto.yml"),
    "project: {type: website}\nwebsite: {navbar: {left: [index.qmd]}}\nformat: {html: {theme: {light: default, dark: dark.scss}}}\n",
  );
  writeFileSync(
    join(site, "dark.scss"),
    "/*-- scss:defaults --*/\n$body-bg: #181818;\n$body-color: white;\n",
  );
  const callout = `\n::: {.callout-note}${block('panel = "question"\nstep = 9')}:::\n`;
  const names = block('panel = "greedy"\nplayers = "@ann,$b$ {{< x >}}"');
  writeFileSync(join(site, "index.qmd"), PAGE + callout + names);
  stonetrace("sync", site);
  assert.doesNotMatch(run("sh", ["-c", "quarto render 2>&1"], { cwd: site }), /WARN|ERROR/);
  assert.equal(stonetrace("sync", "--check", site), "");
  const page = await checkSite(await serve(join(site, "_site")), (page) =>
    page.locator(".quarto-color-scheme-toggle").click(),
  );
  assert.equal(await page.locator('img[src$="tree.svg"]').count(), 1);
  assert.equal(await page.locator(".callout img").count(), 1);
  assert.match(await page.locator(".callout").textContent(), /What is taking 1 pile worth/);
  assert.deepEqual(await page.locator("table.table td:nth-child(2)").allTextContents(), [
    "@ann",
    "$b$ {{< x >}}",
  ]);
});

for (const theme of ["material", "mkdocs"]) {
  test(`MkDocs, ${theme}: blocks in lists, quotes and admonitions run, and stay out of the search`, async () => {
    const site = folder();
    const extensions =
      theme === "material" ? "[admonition, smarty, pymdownx.details, pymdownx.superfences]" : "[admonition]";
    writeFileSync(
      join(site, "mkdocs.yml"),
      `site_name: Site\ntheme: {name: ${theme}, font: false, highlightjs: false}\nmarkdown_extensions: ${extensions}\n`,
    );
    mkdirSync(join(site, "docs"));
    const live = block('live = true\ntitle = "*a* & <b>"');
    const parts = [
      `# Lesson\n\nBefore.\n${block('live = true\npanel = "lesson"')}`,
      `!!! note${within("    ", block('panel = "tree"'))}`,
      `!!! tip${within("    ", live)}`,
      within("> ", live.trim()),
      `\nBetween.\n\n- Item\n${within("    ", live)}`,
      "After.\n",
    ];
    writeFileSync(join(site, "docs/index.md"), parts.join("\n"));
    stonetrace("sync", join(site, "docs"));
    run("mkdocs", ["build", "--strict", "-q"], { cwd: site });
    const page = await openLesson(browser, await serve(join(site, "site")), { colorScheme: "dark" });
    for (const place of [".admonition.tip", "blockquote", "li"]) {
      await page.locator(`${place} .stepper`).getByRole("button", { name: "Step →" }).click();
      assert.equal(await page.locator(`${place} .heading`).textContent(), "*a* & <b>");
    }
    // The site is light, whatever the system is.
    assert.equal(await looksDark(page.locator('.admonition.note img[src$="tree.svg"]')), false);
    const { docs } = JSON.parse(readFileSync(join(site, "site/search/search_index.json"), "utf8"));
    const words = new Set(docs.flatMap(({ text }) => text.replace(/<\/?\w+>/g, " ").match(/\S+/g) ?? []));
    words.delete("Lesson");
    assert.deepEqual([...words], ["Before.", "Note", "Tip", "Between.", "Item", "After."]);
    assert.deepEqual(page.faults, []);
  });
}

test("MDX compiles what sync fills in", async () => {
  const file = join(folder(), "page.mdx");
  const blocks = ['panel = "lesson"\nplayers = "{a},<b>"', "live = true"].map(block).join("");
  writeFileSync(file, blocks.replaceAll("<!--", "{/*").replaceAll("-->", "*/}"));
  stonetrace("sync", file);
  const program = String(await compile(readFileSync(file, "utf8")));
  assert.ok(program.includes("1-lesson.svg") && program.includes("stonetrace-embed"));
});

test("an image follows a page's own colour scheme", async () => {
  const site = folder();
  writeFileSync(join(site, "page.md"), block('panel = "tree"'));
  stonetrace("sync", site);
  const body = run("python3", ["-m", "markdown", join(site, "page.md")]);
  for (const [scheme, colorScheme, wanted] of [
    ["normal", "dark", false],
    ["dark", "light", true],
    ["light dark", "dark", true],
  ]) {
    writeFileSync(join(site, "index.html"), `<!doctype html><html style="color-scheme: ${scheme}">${body}`);
    const page = await open(browser, await serve(site), { colorScheme });
    assert.equal(await looksDark(page.locator("img")), wanted, scheme);
  }
});
