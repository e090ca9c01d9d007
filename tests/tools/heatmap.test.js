// The marks on a heatmap, measured as rendered and held to the trace.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { explain, folder, games, launch, open, openLesson, row, stonetrace } from "./support.js";

const browser = await launch();
after(() => browser.close());

async function drawn(game, count) {
  const file = join(folder(), "heatmap.svg");
  const piles = Number.isInteger(count) ? row(count) : count;
  stonetrace("draw", "heatmap", piles, "--game", game, "-o", file);
  const trace = JSON.parse(stonetrace("trace", piles, "--game", game, "--json"));
  return { page: await open(browser, file), piles, trace };
}

/** A state's row and column. */
const place = (game, { arguments: [first, second] }) =>
  ({ "stone-game": [first, second], "stone-game-2": [second - 1, first], "stone-game-3": [0, first] })[game];

const TRANSITIONS = {
  "stone-game": ([left, right], move) => (move === "L" ? [left + 1, right] : [left, right - 1]),
  "stone-game-2": ([index, m], move) => [index + Number(move), Math.max(m, Number(move))],
  "stone-game-3": ([index], move) => [index + Number(move)],
};

/** Replays the moves that `solve` prints, for as long as the trace has the resulting state. */
function listOptimalStates(game, piles, trace) {
  const { moves } = JSON.parse(stonetrace("solve", piles, "--game", game, "--json"));
  const states = [];
  let current = trace.states[trace.start];
  for (const move of moves) {
    const key = String(TRANSITIONS[game](current.arguments, move));
    current = trace.states.find((state) => String(state.arguments) === key);
    if (!current) break;
    states.push(current);
  }
  return states;
}

for (const [game, counts] of [
  ["stone-game", [5, 12, 20]],
  ["stone-game-2", [5, 8, 12, 16, 20, "0,5,0,0,9,3,0,12,0,7,0,0"]],
  ["stone-game-3", [5, 24, 30, 100, 300]],
]) {
  test(`each arrow ends at the next cell of perfect play, and crosses no number: ${game}`, async () => {
    for (const count of counts) {
      const { page, piles, trace } = await drawn(game, count);
      const { reached, crossed } = await page.evaluate(() => {
        const select = (selector) => [...document.querySelectorAll(selector)];
        const holds = ({ x, y, width, height }, at, by) =>
          at.x > x && at.x < x + width && at.y > y - by && at.y < y + height + by;
        const boxes = select("rect[fill]:not([fill='#ffffff'])").map((cell) => cell.getBBox());
        const cells = boxes.filter(({ width }) => width > 2).sort((a, b) => a.y - b.y || a.x - b.x);
        const numbers = select("text[fill='#010101'], text[fill='#fefefe']").map((text) => text.getBBox());
        const tips = select("path[fill='#087548']").map((head) => head.getPointAtLength(0));
        const points = select("path[stroke='#087548']").flatMap((line) =>
          Array.from({ length: line.getTotalLength() }, (_, along) => line.getPointAtLength(along)),
        );
        return {
          reached: tips.map((tip) => cells.findIndex((cell) => holds(cell, tip, 2))).filter((at) => at >= 0),
          crossed: numbers.filter((number) => points.some((at) => holds(number, at, -3))).length,
        };
      });
      const order = (a, b) => place(game, a)[0] - place(game, b)[0] || place(game, a)[1] - place(game, b)[1];
      const cells = trace.states.toSorted(order);
      const stops = listOptimalStates(game, piles, trace).map((state) => cells.indexOf(state));
      assert.deepEqual(reached, stops, `${count} piles`);
      assert.equal(crossed, 0, `${count} piles`);
    }
  });
}

for (const game of ["stone-game", "stone-game-2"]) {
  test(`in an image, hatching lies on the base cases and reaches them all: ${game}`, async () => {
    const { page, trace } = await drawn(game, 60);
    const places = trace.states.map((state) => place(game, state));
    const size = [0, 1].map((axis) => 1 + Math.max(...places.map((at) => at[axis])));
    const hatched = await page.evaluate(([rows, columns]) => {
      const { x, y, width, height } = document.querySelector("image").getBBox();
      return [...document.querySelectorAll("path[stroke-width='0.7']")].flatMap((stroke) => {
        const [length, pitch] = [stroke.getTotalLength(), Math.hypot(width / columns, height / rows)];
        return Array.from({ length: Math.round(length / pitch) }, (_, at) =>
          stroke.getPointAtLength((at + 0.5) * pitch),
        )
          .filter((at) => at.y < y + height)
          .map((at) => [
            Math.floor(((at.y - y) / height) * rows),
            Math.floor(((at.x - x) / width) * columns),
          ]);
      });
    }, size);
    const baseCases = places.filter((_, at) => trace.states[at].base_case);
    assert.deepEqual(hatched.map(String).sort(), baseCases.map(String).sort());
  });
}

for (const game of games) {
  test(`on a phone, a table opens at its start and keeps its row numbers in sight: ${game}`, async () => {
    const report = join(explain(row(40), "--game", game), "index.html");
    const page = await openLesson(browser, report, { viewport: { width: 390, height: 800 } });
    const picture = page.locator(".views .picture:visible");
    await picture.scrollIntoViewIfNeeded();
    const share = () => picture.evaluate((box) => box.scrollLeft / (box.scrollWidth - box.clientWidth));
    assert.equal(Math.round(await share()), game === "stone-game" ? 1 : 0);
    const label = picture.locator("text", { hasText: /^10$/ }).last();
    const { x } = await label.boundingBox();
    assert.ok(x > 0 && x < 70);
    for (const left of [0, 1000, 100]) {
      await picture.evaluate((box, left) => box.scrollTo(left, 0), left);
      assert.ok(Math.abs((await label.boundingBox()).x - x) < 1, `at ${left}`);
    }
    const before = await share();
    await page.locator(".views button", { hasText: "Order" }).click();
    assert.ok(Math.abs((await share()) - before) < 0.05);
  });
}
