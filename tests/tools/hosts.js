import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, extname, join } from "node:path";
import { after } from "node:test";
import { binary, folder, launch, openLesson, root, run } from "./support.js";

export const browser = await launch();
after(() => browser.close());
export const env = { ...process.env, PATH: dirname(binary) + delimiter + process.env.PATH };
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves a built site on loopback, and returns its address. */
export async function serve(site, headers = {}) {
  const server = createServer((request, response) => {
    const path = join(site, new URL(request.url, "http://site").pathname.replace(/\/$/, "/index.html"));
    const isThere = existsSync(path);
    response.writeHead(isThere || path.endsWith("favicon.ico") ? 200 : 404, {
      "Content-Type": TYPES[extname(path)] ?? "",
      ...headers,
    });
    response.end(isThere ? readFileSync(path) : "");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

export function copyOf(example) {
  const place = folder();
  cpSync(join(root, "examples", example), place, { recursive: true });
  return place;
}

export const block = (settings) => `\n<!-- stonetrace\n${settings}\n-->\n<!-- /stonetrace -->\n`;
export const within = (prefix, text) => text.replace(/^/gm, prefix).replace(/ +$/gm, "");
export const PAGE = `# Lesson\n${block('panel = "tree"')}${block("live = true")}${block('live = true\ngame = 877\ntitle = "<i>*x*</i> {{ y }}"')}`;
export const isDark = (locator) =>
  locator.evaluate((part) => Number(getComputedStyle(part).backgroundColor.match(/\d+/)[0]) < 128);

/** Whether an image's corner is dark on the screen. */
export async function looksDark(image) {
  const shot = join(folder(), "shot.png");
  await image.screenshot({ path: shot });
  return (
    Number(
      run("python3", [
        "-c",
        "import sys; from PIL import Image; print(Image.open(sys.argv[1]).convert('L').getpixel((5, 5)))",
        shot,
      ]),
    ) < 128
  );
}

export async function checkSite(address, turnDark) {
  const page = await openLesson(browser, address);
  const [steppers, images] = [page.locator(".stepper"), page.locator('img[src$="tree.svg"]')];
  await steppers.nth(1).and(page.locator("[data-step]")).waitFor();
  const steps = () => steppers.evaluateAll((all) => all.map((stepper) => Number(stepper.dataset.step)));
  const before = await steps();
  await steppers.nth(0).getByRole("button", { name: "Step →" }).click();
  await steppers.nth(1).focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  assert.deepEqual([await steps(), page.url()], [[before[0] + 1, before[1] + 2], address]);
  for (const wanted of [false, true]) {
    if (wanted) await turnDark(page);
    await page.waitForTimeout(400);
    assert.equal(await isDark(page.locator("stonetrace-live").first()), wanted);
    for (const image of await images.all()) assert.equal(await looksDark(image), wanted);
  }
  assert.deepEqual(page.faults, []);
  return page;
}
