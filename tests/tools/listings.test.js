import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { explain, folder, games, row, run, stonetrace } from "./support.js";

// Each runs all three methods' programs, as the page shows them, on the rows, and prints the values.
const RUNNERS = [
  (programs, rows, place) => {
    const source = programs.map(
      (program) => `${program}\nfor row in ${JSON.stringify(rows)}: print(solve(row))\n`,
    );
    return run("python3", ["-c", source.join("\n")], { cwd: place });
  },
  (programs, rows, place) => {
    const calls = programs.flatMap((_, at) =>
      rows.map((piles) => `System.out.println(new Solution${at}().solve(new int[] {${piles}}));`),
    );
    const classes = programs.map((program, at) => program.replace("class Solution", `class Solution${at}`));
    writeFileSync(
      join(place, "Main.java"),
      `class Main { public static void main(String[] a) { ${calls.join("")} } }\n${classes.join("\n")}`,
    );
    return run("java", ["Main.java"], { cwd: place });
  },
  (programs, rows, place) => {
    const calls = rows.map((piles) => `println!("{}", solve(vec![${piles}]));`).join("");
    const modules = programs.map((program, at) => `mod m${at} { ${program}\npub fn run() { ${calls} } }`);
    writeFileSync(
      join(place, "main.rs"),
      `${modules.join("\n")}\nfn main() { m0::run(); m1::run(); m2::run(); }`,
    );
    run("rustc", ["--edition=2024", "-Dwarnings", "-o", join(place, "main"), join(place, "main.rs")]);
    return run(join(place, "main"), []);
  },
];

for (const rules of [...games.map((game) => ["--game", game]), ["--factor", "3", "--start-m", "2"]]) {
  test(`the Python, Java and Rust listings agree with the solver: ${rules.join(" ")}`, () => {
    const isTotal = !["stone-game", "stone-game-3"].includes(rules[1]);
    const rows = [1, 2, 3, 5, 8, 11, 14].map((count) =>
      row(count, 12, count)
        .split(" ")
        .map((pile) => pile - (isTotal ? 1 : 5)),
    );
    const values = rows.map(
      (piles) =>
        JSON.parse(stonetrace("solve", piles.join(), ...rules, "--json"))[isTotal ? "first" : "margin"],
    );
    const packed = readFileSync(join(explain(...rules), "index.html"), "utf8").match(
      /data-lesson="([^"]+)"/,
    )[1];
    const { code } = JSON.parse(inflateSync(Buffer.from(packed, "base64")));
    RUNNERS.forEach((runner, language) => {
      const programs = ["plain", "memo", "table"].map((method) => code[method][language].lines.join("\n"));
      assert.doesNotMatch(programs[0], /memo/);
      assert.deepEqual(runner(programs, rows, folder()).trim().split("\n").map(Number), [
        ...values,
        ...values,
        ...values,
      ]);
    });
  });
}

/** The page's Python for a game: the listings of the stepper, and each block of the article with its text. */
function python(game) {
  const html = readFileSync(join(explain("--game", game), "index.html"), "utf8");
  const plain = (markup) =>
    markup
      .replace(/<[^>]+>/g, "")
      .replace(/&(#10|lt|gt);/g, (_, name) => ({ "#10": "\n", lt: "<", gt: ">" })[name])
      .replaceAll("−", "-");
  const blocks = [...html.matchAll(/<div class="listing">(.*?)<\/div>\n(?:<p>(On .*?)<\/p>)?/g)].map(
    (block) => ({
      snippets: [...block[1].matchAll(/<code>(.*?)<\/code>/g)].map((code) => plain(code[1]).trimEnd()),
      claim: plain(block[2] ?? "").match(/^On (.+) that program answers (\S+); the right value is (\S+)\./),
    }),
  );
  const { code } = JSON.parse(inflateSync(Buffer.from(html.match(/data-lesson="([^"]+)"/)[1], "base64")));
  return { blocks, table: code.table[0].lines.join("\n") };
}

for (const game of games) {
  test(`the article's code gives the answers that it states: ${game}`, () => {
    const { blocks, table } = python(game);
    const [minimax, folded] = blocks.map((block) => block.snippets[0]);
    const start = { "stone-game-2": "0, 1", "stone-game": "0, n - 1", "stone-game-3": "0" }[game];
    const answer = (program, piles, call) => {
      const given = `from math import inf\np = piles = [${piles}]\nn = len(p)\nsuffix = [sum(p[i:]) for i in range(n + 1)]`;
      return run("python3", ["-c", `${given}\n${program}\nprint(${call})`]).trim();
    };
    const state = minimax.match(/dp\((.*), first\)/)[1];
    const keyed = `${minimax.replace("def dp", "def work")}\nmemo = {}\ndef dp(${state}, first):
    key = (${state}, first)\n    if key not in memo: memo[key] = work(${state}, first)\n    return memo[key]`;
    const programs = [
      [folded, `dp(${start})`],
      [keyed, `dp(${start}, True)`],
      [table, "solve(p)"],
    ];
    const pitfalls = blocks.filter((block) => block.claim);
    assert.ok(pitfalls.length >= 3);
    for (const { snippets, claim } of pitfalls) {
      const [wrong, right] = snippets.map((snippet) => snippet.split("\n"));
      const [program, call] = programs.find(([program]) => program.includes(right[0]));
      const mistaken = right.reduce((text, line, at) => text.replace(line, wrong[at]), program);
      assert.equal(answer(mistaken, claim[1], call), claim[2], mistaken);
      for (const [program, call] of programs) assert.equal(answer(program, claim[1], call), claim[3]);
    }
  });
}
