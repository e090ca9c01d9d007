import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browser, checkSite, isDark, serve } from "./hosts.js";
import { accessibilityFaults, folder, open, openLesson, row, stonetrace } from "./support.js";

test("fragments keep to themselves, under a strict policy and without JavaScript", async () => {
  const site = folder();
  const shared = ["--assets", "/assets", "--write-assets", join(site, "assets")];
  const fragments = [
    ["--step", "5"],
    ["--game", "877"],
    ["--panel", "play"],
    ["--panel", "heatmap"],
  ].map((args) => stonetrace("embed", ...args, ...shared));
  assert.ok(fragments.every((fragment) => fragment.length < 25_000 && !fragment.trim().includes("\n")));
  writeFileSync(
    join(site, "own.css"),
    "* { letter-spacing: 3px; text-transform: uppercase } button, svg { display: none !important } .dark { color: white; background: black }",
  );
  const head = '<!doctype html><html lang="en"><title>Host</title><link rel="stylesheet" href="own.css">';
  writeFileSync(
    join(site, "index.html"),
    `${head}<main><h1>Host</h1><p class="first lesson">Own</p>${fragments.join("")}</main>`,
  );
  const address = await serve(site, {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:",
  });
  const page = await checkSite(address, (page) => page.evaluate(() => document.body.classList.add("dark")));
  const style = (selector, name) =>
    page
      .locator(selector)
      .first()
      .evaluate((part, name) => getComputedStyle(part)[name], name);
  assert.deepEqual(
    [
      await style('[data-part="caption"]', "letterSpacing"),
      await style('[data-part="caption"]', "textTransform"),
    ],
    ["normal", "none"],
  );
  assert.deepEqual(
    [await style("main > p", "fontWeight"), await style("main > p", "fontSize")],
    ["400", "16px"],
  );
  assert.deepEqual(await accessibilityFaults(page), []);
  const still = await open(browser, address, { javaScriptEnabled: false });
  assert.deepEqual(
    [await still.locator("svg[role]:visible").count(), await still.locator("button:visible").count()],
    [4, 0],
  );
});

test("a page for an iframe, and a fragment put in by a script", async () => {
  const file = join(folder(), "frame.html");
  stonetrace("embed", "--panel", "lesson", "-o", file);
  const page = await openLesson(browser, file, { colorScheme: "dark" });
  assert.equal(await isDark(page.locator("stonetrace-live")), true);
  await page.evaluate(
    (html) => document.body.insertAdjacentHTML("beforeend", html),
    stonetrace("embed", "--step", "7"),
  );
  await page.locator('.stepper[data-step="7"]').waitFor();
  assert.deepEqual(page.faults, []);
});

test("a page for an iframe meets the documented policy", async () => {
  const site = folder();
  stonetrace("embed", "--assets", "/", "--write-assets", site, "-o", join(site, "index.html"));
  const address = await serve(site, {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:",
  });
  const page = await openLesson(browser, address, { colorScheme: "dark" });
  assert.deepEqual([await isDark(page.locator("stonetrace-live")), page.faults], [true, []]);
});

test("a fragment in a flex container, on a page with oklch colours and no charset", async () => {
  const site = folder();
  const fragment = stonetrace("embed", "--step", "14", "--players", "Zoë,石");
  const style = "display: flex; margin: 0; color: oklch(0.95 0.01 250); background: oklch(0.2 0.02 250)";
  writeFileSync(join(site, "index.html"), `<!doctype html><body style="${style}">${fragment}`);
  const address = await serve(site, { "Content-Type": "text/html; charset=windows-1252" });
  for (const width of [390, 1000]) {
    const page = await openLesson(browser, address, { viewport: { width, height: 800 } });
    assert.equal((await page.locator("stonetrace-embed").boundingBox()).width, width);
    assert.equal(await isDark(page.locator("stonetrace-live")), true);
    const text = await page.locator(".stepper").textContent();
    assert.ok(["Zoë", "石", "Step →", "−"].every((word) => text.includes(word)) && !/[ÂÃâ]/.test(text), text);
  }
});

test("a figure that must scroll opens at its start", async () => {
  const file = join(folder(), "host.html");
  const embed = stonetrace("embed", "--panel", "heatmap", "--game", "stone-game", row(12));
  writeFileSync(file, `<!doctype html><div style="width:340px">${embed}</div>`);
  const picture = (await open(browser, file)).locator(".picture.scrolled");
  assert.ok(await picture.evaluate((box) => box.scrollLeft + box.clientWidth > box.scrollWidth - 2));
});
