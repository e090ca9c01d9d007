import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const root = resolve(import.meta.dirname, "../..");
export const binary = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "release/stonetrace");
export const playground = join(root, "target/playground/index.html");
export const games = ["stone-game-2", "stone-game", "stone-game-3"];

const scratch = mkdtempSync(join(tmpdir(), "stonetrace-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const folder = () => mkdtempSync(join(scratch, "case-"));

export function run(program, args, options = {}) {
  return execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe", ...options });
}

export const stonetrace = (...args) => run(binary, args);

/** Writes a report and returns its folder. */
export function explain(...args) {
  const output = folder();
  stonetrace("explain", ...args, "-o", output);
  return output;
}

/** Piles from 1 to `most` that look random and are the same in every run. */
export function row(count, most = 99, seed = 7) {
  let state = seed;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return 1 + (state % most);
  };
  return Array.from({ length: count }, next).join(" ");
}

/** The first of these programs on the PATH, unless an environment variable names another. */
export function installed(variable, names) {
  const places = process.env.PATH.split(delimiter).flatMap((place) => names.map((name) => join(place, name)));
  const found = process.env[variable] ?? places.find(existsSync);
  if (!found) throw new Error(`no ${names[0]} on PATH; run scripts/setup, or set ${variable}`);
  return found;
}

export const launch = () =>
  chromium.launch({
    executablePath: installed("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
  });

/** Opens a file or an address. `page.faults` gathers console errors and requests to anywhere else. */
export async function open(browser, place, { hash = "", ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  const page = await context.newPage();
  const url = place.startsWith("http") ? place : pathToFileURL(place).href;
  const own = place.startsWith("http") ? new URL(place).origin : url;
  page.faults = [];
  page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("request", (request) => {
    if (!request.url().startsWith(own) && !/^(data|blob):/.test(request.url()))
      page.faults.push(request.url());
  });
  await page.goto(url + hash);
  return page;
}

/** The labels of the page's figures that overlap another or leave their figure. */
export function misplacedLabels(page) {
  return page.evaluate(() => {
    const faults = [];
    for (const svg of document.querySelectorAll("svg[role=img]:not(.tree svg), svg.pinned")) {
      if (svg.getClientRects().length === 0) continue;
      const frame = svg.getBoundingClientRect();
      const labels = [...svg.querySelectorAll("text")].map((text) => {
        const { left, right, top, bottom, width, height } = text.getBoundingClientRect();
        // A line box is taller than its ink.
        const [x, y] = text.hasAttribute("transform") ? [width * 0.15, 0] : [0, height * 0.15];
        return { text: text.textContent, left: left + x, right: right - x, top: top + y, bottom: bottom - y };
      });
      labels.sort((a, b) => a.left - b.left);
      labels.forEach((a, at) => {
        if (
          a.left < frame.left - 0.5 ||
          a.right > frame.right + 0.5 ||
          a.top < frame.top - 0.5 ||
          a.bottom > frame.bottom + 0.5
        ) {
          faults.push(`clipped: ${a.text}`);
        }
        for (let next = at + 1; next < labels.length && labels[next].left < a.right - 0.5; next += 1) {
          const b = labels[next];
          if (a.top < b.bottom && b.top < a.bottom) faults.push(`overlap: ${a.text} / ${b.text}`);
        }
      });
    }
    return faults;
  });
}

/** Opens a page and waits until its script has taken over. */
export async function openLesson(browser, place, options) {
  const page = await open(browser, place, options);
  await page.locator(".stepper[data-step]").first().waitFor();
  return page;
}

export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  return violations.map(
    ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`,
  );
}
