import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  accessibilityFaults,
  binary,
  explain,
  games,
  launch,
  openLesson,
  root,
  row,
  stonetrace,
} from "./support.js";

const server = spawn(binary, ["serve", "--port", "0"], { cwd: root });
const address = String(await once(server.stdout, "data")).trim();
const { port, host } = new URL(address);
const browser = await launch();
after(() => Promise.all([browser.close(), server.kill()]));

async function status(request) {
  const socket = connect(port, "127.0.0.1");
  socket.write(request);
  const [answer] = await once(socket, "data");
  socket.destroy();
  return Number(String(answer).split(" ")[1]);
}

for (const game of games) {
  test(`the form, the address, the surprise and the download agree: ${game}`, async () => {
    const page = await openLesson(browser, address);
    await page.locator("#piles-field").fill("[3, 7, 2, 3]");
    await page.locator("#game-field").selectOption(game);
    await page.getByRole("button", { name: "Explain" }).click();
    await page.waitForURL(/piles=%5B3/);
    assert.match(await (await openLesson(browser, page.url())).locator("h1").textContent(), /on 3, 7, 2, 3$/);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Download" }).click(),
    ]);
    assert.equal(
      readFileSync(await download.path(), "utf8"),
      readFileSync(join(explain("3,7,2,3", "--game", game), "index.html"), "utf8"),
    );
    await page.getByRole("button", { name: "Surprise me" }).click();
    await page.waitForURL(/piles=\d\+/);
    const graded = JSON.parse(
      stonetrace("compare", await page.locator("#piles-field").inputValue(), "--game", game, "--json"),
    );
    assert.ok(graded.first < graded.optimal.first);
    assert.deepEqual(page.faults, []);
  });
}

test("bad input is a message beside its field, and what was typed is kept", async () => {
  const page = await openLesson(browser, address);
  assert.deepEqual(await accessibilityFaults(page), []);
  const faults = [
    ["piles", '2,"><x,4', /not a number/],
    ["piles", "", /No piles/],
    ["piles", row(400), /limit of 400,000/],
    ["rule", "gian", /did you mean gain/],
    ["moves", "3", /legal moves are 1, 2/],
    ["factor", "x", /whole number/],
    ["players", "Ada,Ada", /different names/],
  ];
  for (const [field, value, message] of faults) {
    await page.goto(`${address}?${new URLSearchParams({ [field]: value })}`);
    assert.match(await page.locator(`.field.${field} [role=alert]`).textContent(), message);
    assert.equal(await page.locator(`#${field}-field`).inputValue(), value);
  }
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("it answers its own name only, serves no file, and bounds a request", async () => {
  const get = (target, name = host) => status(`GET ${target} HTTP/1.1\r\nHost: ${name}\r\n\r\n`);
  assert.equal(await get("/?piles=1", `localhost:${port}`), 200);
  for (const tunnel of ["localhost:8080", "127.0.0.1", "[::1]:8080"])
    assert.equal(await get("/?piles=1", tunnel), 200);
  assert.equal(await get("/?piles=1", "localhost:80.example"), 403);
  assert.equal(await get("/?piles=1", `lesson.example:${port}`), 403);
  assert.equal(await status("GET /?piles=1 HTTP/1.1\r\n\r\n"), 403);
  for (const target of ["/Cargo.toml", "/../Cargo.toml"]) assert.equal(await get(target), 404);
  assert.equal(await status(`POST / HTTP/1.1\r\nHost: ${host}\r\n\r\n`), 405);
  assert.equal(await status(`GET /?piles=${"1+".repeat(40000)}`), 414);
  assert.equal(await get("/?piles=1"), 200);
});

test("it is bound to 127.0.0.1 and not to every address", async () => {
  await assert.rejects(once(connect(port, "127.0.0.2"), "connect"), /ECONNREFUSED/);
});

test("the form agrees with the lesson below it, after Back and under a rule", async () => {
  const page = await openLesson(browser, address);
  await page.locator("#game-field").selectOption("stone-game");
  await page.getByRole("button", { name: "Explain" }).click();
  await page.waitForURL(/game=stone-game&/);
  await page.goBack();
  await page.waitForFunction(() => document.querySelector("#game-field").value === "stone-game-2");
  await page.goto(`${address}?strategy=most-piles&rule=gain`);
  assert.deepEqual(await page.locator("#strategy-field option").allTextContents(), ["Your own rule, below"]);
  assert.ok(await page.locator("#rule-field").isVisible());
});

test("an error stands at the field that causes it, and names no flag", async () => {
  const page = await browser.newPage();
  for (const [query, field, cause] of [
    ["surprise?strategy=parity", "strategy", /for Stone Game, and cannot play Stone Game II/],
    ["?game=stone-game&piles=1,2,3,4&opponent=parity", "opponent", /for the first player/],
    [`?method=plain&piles=${row(30)}`, "method", /choose memo/],
    ["?game=stone-game&factor=3", "factor", /Factor/],
  ]) {
    await page.goto(address + query);
    const message = await page.locator(`.field.${field} #fault`).textContent();
    assert.match(message, cause);
    assert.doesNotMatch(message, /--|`/);
  }
});
