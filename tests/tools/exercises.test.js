// Worksheets and quizzes: each answer against the solver, and each bank as its importer reads it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, games, root, run, stonetrace } from "./support.js";

const pdfText = (file) => run("pdftotext", ["-raw", file, "-"]).replace(/[ \n\u00a0]+/g, " ");
const minus = (value) => String(value).replace("-", "−");

function solved(piles, game) {
  const { optimal, first, first_mistake, losses } = JSON.parse(
    stonetrace("compare", piles, "--game", game, "--json"),
  );
  return {
    value: optimal.first,
    move: optimal.moves[0],
    greedy: first,
    mistake: first_mistake,
    cost: losses[first_mistake - 1],
  };
}

/** What the first player takes on the way to the first state that is met again, by a search of its own. */
function takenBeforeHit(piles, game) {
  const row = piles.split(" ").map(Number);
  const sum = (from, to) => row.slice(from, to).reduce((total, pile) => total + pile, 0);
  const counts = (most) => Array.from({ length: Math.max(most, 0) }, (_, at) => at + 1);
  const [start, moves] = {
    "stone-game": [
      [0, row.length - 1],
      ([i, j]) =>
        i === j
          ? []
          : [
              [row[i], [i + 1, j]],
              [row[j], [i, j - 1]],
            ],
    ],
    "stone-game-2": [
      [0, 1],
      ([i, m]) =>
        counts(i + 2 * m >= row.length ? 0 : 2 * m).map((x) => [sum(i, i + x), [i + x, Math.max(m, x)]]),
    ],
    "stone-game-3": [[0], ([i]) => counts(Math.min(3, row.length - i)).map((x) => [sum(i, i + x), [i + x]])],
  }[game];
  const met = new Set();
  const search = (state, turn, taken) => {
    if (moves(state).length > 0 && met.has(`${state}`)) return [taken];
    met.add(`${state}`);
    return moves(state).flatMap(([gain, next]) => search(next, turn + 1, taken + (turn % 2 ? 0 : gain)));
  };
  return search(start, 0, 0)[0];
}

const readBank = (file) => JSON.parse(run("python3", [join(root, "tests/tools/read_bank.py"), file]));

for (const game of games) {
  test(`keys agree with the solver, few share an answer, and no sheet holds one: ${game}`, () => {
    const place = folder();
    stonetrace("worksheet", "--game", game, "--variants", "30", "--seed", "7", "-o", place);
    const [head, ...lines] = readFileSync(join(place, "keys.csv"), "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    assert.deepEqual(head, ["variant", "piles", "value", "move", "greedy", "mistake", "cost", "tree"]);
    const blanks = new Set();
    for (const [variant, piles, ...answers] of lines) {
      const trace = JSON.parse(stonetrace("trace", piles, "--game", game, "--json"));
      assert.deepEqual(
        answers,
        [...Object.values(solved(piles, game)), takenBeforeHit(piles, game)].map(String),
      );
      const [key, sheet] = ["key", "sheet"].map((stem) =>
        pdfText(join(place, `${stem}-${variant.padStart(2, "0")}.pdf`)),
      );
      for (const { arguments: at, value } of trace.states)
        assert.match(key, new RegExp(`dp\\(${at}\\) (= )?${minus(value)}\\b`));
      assert.ok(key.includes(`${trace.stats.memo_hits} memo hit`) && key.includes(`Move ${answers[3]}.`));
      const pages = sheet.split("\f").slice(0, -1);
      for (const page of pages) assert.ok(page.includes("Name:") && page.includes(`Worksheet ${variant} `));
      // Below the piles, every sheet is the same. So nothing there depends on an answer.
      blanks.add(sheet.split("1. From memory")[1].replaceAll(`Worksheet ${variant} `, ""));
      assert.doesNotMatch(sheet, /max over|max\(p|gives away|wins/);
    }
    assert.deepEqual([new Set(lines.map((line) => line[1])).size, blanks.size], [30, 1]);
    for (let column = 2; column < head.length; column += 1) {
      const shares = lines.map((line) => lines.filter((other) => other[column] === line[column]).length);
      assert.ok(Math.max(...shares) <= 20, head[column]);
    }
    for (const [file, label] of [
      ["sheets.pdf", /Worksheet \d+/g],
      ["keys.pdf", /Answer key \d+/g],
    ])
      assert.equal(new Set(pdfText(join(place, file)).match(label)).size, 30);
  });

  test(`both banks import, and mark as the solver does: ${game}`, () => {
    const title = "100% R&D <b> a/b \\";
    for (const name of ["bank.xml", "bank.zip"]) {
      const file = join(folder(), name);
      stonetrace(
        "quiz",
        "--game",
        game,
        "--variants",
        "6",
        "--seed",
        "3",
        "--title",
        title,
        "--players",
        "<A&B>,5%\\",
        "-o",
        file,
      );
      const questions = readBank(file);
      assert.deepEqual([questions.length, new Set(questions.map(({ pool }) => pool)).size], [30, 5]);
      for (const { name, text, feedback, right, wrong, images } of questions) {
        const [, kind, piles] = name.match(/(\w+) ([\d,]+)$/);
        const answers = solved(piles, game);
        const label = right[0]
          .replace(/^Take (\d).*/, "$1")
          .replace(/^Take the (.).*/, (_, side) => side.toUpperCase());
        assert.deepEqual([right.length, label], [1, String(answers[kind])], name);
        assert.ok(
          name.startsWith(title) && text.includes("<A&B>") && text.includes(piles.replaceAll(",", ", ")),
        );
        assert.ok(feedback.length > 5 && images > 0);
        if (kind === "value") assert.match(wrong[answers.greedy], /with greedy/);
      }
    }
  });
}

function createBank(name, ...args) {
  const file = join(folder(), name);
  stonetrace("quiz", ...args, "-o", file);
  return readBank(file);
}

for (const game of games) {
  test(`a quiz shares no row with the worksheets, and the right total has no usual rank: ${game}`, () => {
    const directory = folder();
    stonetrace("worksheet", "--game", game, "--variants", "12", "--seed", "7", "-o", directory);
    const keys = readFileSync(join(directory, "keys.csv"), "utf8");
    const questions = createBank(
      "bank.xml",
      "--game",
      game,
      "--variants",
      "60",
      "--seed",
      "7",
      "--questions",
      "value",
    );
    for (const { name } of questions)
      assert.ok(!keys.includes(`,${name.split(" ").at(-1).replaceAll(",", " ")},`), name);
    for (const sign of [1, -1]) {
      const ranks = questions.map(
        ({ right, wrong }) => Object.keys(wrong).filter((total) => sign * (total - right[0]) > 0).length,
      );
      for (const rank of ranks) assert.ok(ranks.filter((other) => other === rank).length <= 30, ranks.join());
    }
  });
}

test("different banks have different categories and ids, and no question has one option", () => {
  for (const name of ["bank.xml", "bank.zip"]) {
    const [greedy, fewest] = ["greedy", "fewest-piles"].map((strategy) =>
      createBank(name, "2,7,9,4,4", "-s", strategy),
    );
    assert.ok(greedy.every(({ pool }) => fewest.every((other) => other.pool !== pool)));
    assert.deepEqual(
      createBank(name, "5").map((question) => question.name.match(/(\w+) 5$/)[1]),
      ["value", "greedy", "mistake", "cost"],
    );
  }
  assert.throws(() => createBank("bank.xml", "5", "--questions", "move"), /one option/);
});

test("a lecturer picks the questions and their marks, and a rule's words are defined", () => {
  const place = folder();
  stonetrace(
    "worksheet",
    "--questions",
    "greedy:5,value",
    "--rule",
    "gain - replies",
    "--variants",
    "2",
    "-o",
    place,
  );
  const sheet = pdfText(join(place, "sheet-01.pdf"));
  assert.match(
    sheet,
    /6 marks in all.*“replies” means.*1\. Play out.*\(5 marks\).*2\. With perfect play.*\(1 mark\)/,
  );
  assert.doesNotMatch(sheet, /Fill in/);
  assert.match(readFileSync(join(place, "keys.csv"), "utf8"), /^variant,piles,value,greedy\n/);
  assert.ok(readdirSync(place).includes("keys.pdf"));
  for (const [list, cause] of [
    ["table", /by hand/],
    ["valu", /value/],
    ["value:0", /marks/],
    ["cost,cost", /twice/],
  ])
    assert.throws(() => stonetrace("quiz", "--questions", list, "-o", join(place, "a.xml")), cause);
});

test("with another strategy too, no answer that is asked for is shared by most", () => {
  const place = folder();
  stonetrace(
    "worksheet",
    "--variants",
    "9",
    "--strategy",
    "rule:-100 * taken - gain",
    "--game",
    "stone-game-3",
    "-o",
    place,
  );
  const [head, ...lines] = readFileSync(join(place, "keys.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  for (let column = 3; column < head.length; column += 1)
    assert.ok(lines.every((line) => lines.filter((other) => other[column] === line[column]).length <= 6));
});
