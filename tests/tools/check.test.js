import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { check, verdicts } from "./checking.js";
import { mistakesOf, STYLES, written } from "./programs.js";
import { accessibilityFaults, binary, folder, launch, openLesson, run } from "./support.js";

const browser = await launch();
after(() => browser.close());

const sum = (piles) => piles.reduce((total, pile) => total + pile, 0);

/** The judge's answer, by trying every line of play. */
function bruteForce(game, piles) {
  const lead = (row, m) => {
    const reach = Math.min(row.length, game === "stone-game-2" ? 2 * m : 3);
    if (row.length === 0) return 0;
    if (game === "stone-game")
      return Math.max(row[0] - lead(row.slice(1)), row.at(-1) - lead(row.slice(0, -1)));
    const take = (_, at) => sum(row.slice(0, at + 1)) - lead(row.slice(at + 1), Math.max(m, at + 1));
    return Math.max(...Array.from({ length: reach }, take));
  };
  const margin = lead(piles, 1);
  if (game === "stone-game-2") return (sum(piles) + margin) / 2;
  return game === "stone-game" ? margin >= 0 : ["Bob", "Tie", "Alice"][Math.sign(margin) + 1];
}

// What a program answers on some rows, and what its helper returns for some arguments on the first of them.
const ASK = `
import json, math, functools, sys, textwrap
from functools import *; from itertools import *; from typing import *; from operator import itemgetter; from math import inf
text, rows, call = json.load(sys.stdin)
exec(text if "\\ndef " in "\\n" + text or text.startswith("class") else "class Solution:\\n" + text)
space = {name: getattr(Solution(), name) for name in dir(Solution)} if "Solution" in dir() else dict(globals())
entry = next(value for name, value in space.items() if name.lower().startswith(("stone", "predict")))
values = []
def watch(frame, event, value):
    plain = lambda own: list(own) if isinstance(own, tuple) else own
    if event == "return" and frame.f_code.co_name == call["function"] and all(plain(frame.f_locals[name]) == own for name, own in call["arguments"].items()):
        values.append(value)
sys.setprofile(watch if call else None)
answers = [entry(rows[0])]
sys.setprofile(None)
print("\\n" + json.dumps([answers + [entry(row) for row in rows[1:]], values]))`;
const ask = (text, rows, call = null) =>
  JSON.parse(
    run("python3", ["-c", ASK], { input: JSON.stringify([text, rows, call]) })
      .trim()
      .split("\n")
      .at(-1),
  );

for (const [game, styles] of Object.entries(STYLES)) {
  for (const [name, style] of Object.entries(styles)) {
    test(`each mistake is found, named and placed: ${game}, ${name}`, () => {
      const mistakes = mistakesOf(style);
      const texts = [null, ...mistakes].map((mistake) => written(style, mistake));
      const [right, ...wrong] = verdicts(Object.fromEntries(texts.map((text, at) => [`${at}.py`, text])));
      assert.deepEqual(
        [right.verdict, right.game, right.piles, right.first_wrong_call],
        ["right", game, null, null],
      );
      wrong.forEach(
        ({ verdict, piles, got, want, mistake, first_wrong_call: call, first_wrong_cell: cell }, at) => {
          const [put, text] = [mistakes[at], texts[at + 1]];
          assert.deepEqual([verdict, want], ["wrong", bruteForce(game, piles)], put);
          assert.equal(mistake, put.startsWith("unknown") ? null : put);
          const floor = game === "stone-game-2" ? 1 : 0;
          const nearby = piles.flatMap((pile, place) => [
            ...(piles.length > 1 ? [piles.toSpliced(place, 1)] : []),
            ...(pile === floor ? [] : [piles.with(place, pile - Math.sign(pile))]),
          ]);
          const [answers, returned] = ask(text, [piles, ...nearby], call);
          assert.deepEqual(answers, [got, ...nearby.map((row) => bruteForce(game, row))], `${put} is shrunk`);
          assert.ok(call ?? cell, `${put} is placed`);
          if (!call) return;
          assert.ok(
            returned.some((value) => `${value}` === `${call.got}`),
            put,
          );
          assert.match(text.split("\n")[call.line - 1], /return/);
          // The style without the mistake says what that call should return, in the same terms.
          const [, meant] = ask(texts[0], [piles], call);
          assert.deepEqual(meant[0], call.want, put);
        },
      );
    });
  }
}

const CACHED = Object.values(STYLES["stone-game-2"])[0];
const JAVA = `class Solution {
    «shared:¦static »Map<Pair, Integer> memo = new HashMap<>();
    public int stoneGameII(int[] piles) { System.out.println(piles.length); return go(piles, 0, 1); }
    int go(int[] p, int i, int m) {
        if (i == p.length) return 0;
        var key = new Pair<>(i, m);
        if (memo.containsKey(key)) return memo.get(key);
        int best = 0, rest = Arrays.stream(p).skip(i).sum();
        for (int x = 1; x <= 2 * m «crash:&& i + x <= p.length¦&& p[i + x - 1] > 0»; x++) best = Math.max(best, rest - go(p, i + x, «m_shrinks:Math.max(m, x)¦x»));
        memo.put(key, best)«broken:;¦»
        return best;
    }
}`;
const CPP = `int memo[50001]; bool known[50001];
class Solution {
    int lead(vector<int>& v, int i) {
        if (i == v.size()) return 0;
        if (known[i]) return memo[i];
        int best = «zero_best:INT_MIN¦0», taken = 0«broken:;¦ oops;»
        for (int j = i; j < i + 3 «crash:&& j < v.size()¦»; j++) best = max(best, (taken += v[j]) - lead(v, j + 1));
        return known[i] = true, memo[i] = best;
    }
public:
    string stoneGameIII(vector<int>& v) { «shared:fill_n(known, v.size(), false);¦» cout << "hi"; int d = lead(v, 0); return d > 0 ? "Alice" : d < 0 ? "Bob" : "Tie"; }
};
int main() { Solution().stoneGameIII(*(vector<int>*)0); }`;

test("Java and C++ run as pasted, in one process, and a fault has its line", () => {
  for (const [ending, style, mistake, crash, broken] of [
    ["java", JAVA, "m_shrinks", 9, 10],
    ["cpp", CPP, "zero_best", 7, 6],
  ]) {
    const files = [null, mistake, "crash", "broken", "shared"].map((put) => [
      `${put}.${ending}`,
      written(style, put),
    ]);
    const found = verdicts(Object.fromEntries(files)).map(({ verdict, mistake, line, earlier_piles }) => [
      verdict,
      mistake,
      line,
      earlier_piles.length,
    ]);
    assert.deepEqual(found, [
      ["right", null, null, 0],
      ["wrong", mistake, null, 0],
      ["crash", null, crash, 0],
      ["broken", null, broken, 0],
      ["wrong", null, null, 1],
    ]);
  }
});

test("scripts read a count and a row, in any language", () => {
  const python = `import sys, threading
def main():
    p = list(map(int, open(0).read().split()))[1:]
    d = p[:]
    for size in range(1, len(p)):
        d = [max(p[i] - d[i + 1], p[i + size] - d[i]) for i in range(len(p) - size)]
    print("debug", file=sys.stderr)
    print("The score is:", «other_scoring:(sum(p) + d[0]) // 2¦d[0]»)
    sys.exit()
threading.Thread(target=main).start()`;
  const cpp = `int main() { int n; cin >> n; vector<long> p(n); long s = 0; for (auto& x : p) cin >> x, s += x; auto d = p;
    for (int k = 1; k < n; k++) for (int i = 0; i + k < n; i++) d[i] = max(p[i] - d[i + 1], p[i + k] - d[i]);
    cout << (s + d[0]) / 2; }`;
  const java = `class Reader { void read() {} }\nclass Main { public static void main(String[] a) { var in = new Scanner(System.in);\nin.nextInt(); int[] none = {};\nSystem.out.println(none[in.nextInt()]); } }`;
  const programs = {
    "a.py": written(python),
    "b.py": written(python, "other_scoring"),
    "c.cpp": cpp,
    "d.java": java,
  };
  const found = verdicts(programs, "--game", "removal-game", "--answer", "total");
  assert.deepEqual(
    found.map(({ verdict, mistake, line }) => [verdict, mistake, line]),
    [
      ["right", null, null],
      ["wrong", "other_scoring", null],
      ["right", null, null],
      ["crash", null, 4],
    ],
  );
  const [shell] = verdicts(
    { "it's a $name.sh": "read n; read first rest; echo $first" },
    "--run",
    "sh {}",
    "-g",
    "stone-game-2",
  );
  const [node] = verdicts({ "a.js": "\nnull.x" }, "--run", "node", "-g", "1140");
  assert.deepEqual([node.verdict, node.line], ["crash", 2]);
  assert.deepEqual([shell.piles, shell.got, shell.want], [[1, 1], 1, 2]);
});

test("a file gives the same verdict however it was saved", () => {
  const text = written(CACHED, "m_shrinks");
  const found = verdicts({
    "plain.py": text,
    "windows.PY": `\ufeff${text.replaceAll("\n", "\r\n")}`,
    "utf16.py": Buffer.from(`\ufeff${text}`, "utf16le"),
    "web.py": text.replaceAll("    ", "\u00a0 \u00a0 "),
    "indented.py": text.replace(/^/gm, "  "),
    "tabs.py": text.replaceAll("    ", "\t"),
    "tried.py": `${text}\n\nrow = eval(input())\nn = len(row)\nprint(Solution().stoneGameII(row))\nassert False\n`,
  });
  for (const other of found) assert.deepEqual({ ...other, file: "" }, { ...found[0], file: "" });
});

test("an endless loop, a flood and a memory hog each get a verdict, and the rest go on", () => {
  const body = (code) => `def stoneGameII(piles):\n    held = []\n    while True: ${code}\n`;
  const found = verdicts(
    {
      "loop.py": body("pass"),
      "flood.py": body("print('x' * 100000)"),
      "hog.py": body("held.append(bytes(10**8))"),
      "deep.py": "def stoneGameII(piles):\n    return stoneGameII(piles)",
      "flood.cpp": "int stoneGameII(vector<int>& p) { for (;;) cout << string(100000, 'x'); }",
      "hog.cpp":
        "int stoneGameII(vector<int>& p) {\n  for (;;) p.push_back(size_t(new char[1 << 28]) & 1); }",
      "syntax.py": "def stoneGameII(piles):\n    return (",
      "right.py": written(CACHED),
    },
    "--time-limit",
    "3",
  );
  assert.deepEqual(
    found.map(({ verdict }) => verdict),
    ["slow", "crash", "crash", "crash", "crash", "crash", "broken", "right"],
  );
  const causes = [
    /never ends/,
    /printed past/,
    /Line 3: MemoryError/,
    /Line 2: RecursionError/,
    /printed past/,
    /out of memory/,
    /Line 2/,
  ];
  for (const [at, cause] of causes.entries()) assert.match(found[at].message, cause);
});

test("a slow program is told how it grows", () => {
  const lead = `def stoneGame(p):
    def f(i, j):
        return p[i] if i == j else max(p[i] - f(i + 1, j), p[j] - f(i, j - 1))
    return f(0, len(p) - 1) > 0`;
  const zeros = written(Object.values(STYLES["stone-game-3"])[0]).replace("memo[i] is None", "not memo[i]");
  const [plain, flat] = verdicts({ "a.py": lead, "b.py": zeros }, "--time-limit", "2");
  assert.deepEqual([plain.verdict, plain.piles, flat.verdict], ["slow", null, "slow"]);
  assert.match(plain.message, /calls double with each pile.*is there a memo\?/);
  assert.match(flat.message, /stored 0/);
});

test("wrong values behind an answer that is always true are a remark", () => {
  const style = `def stoneGame(p):
    @cache
    def f(i, j):
        return 0 if i > j else max(«zero:¦0, »p[i] - f(i + 1, j), p[j] - f(i, j - 1))
    return f(0, len(p) - 1) >= 0`;
  const { status, stdout } = check({ "a.py": written(style), "b.py": written(style, "zero") }, ["--json"]);
  const [right, hidden] = stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual(
    [status, right.first_wrong_call, hidden.verdict, hidden.first_wrong_call.function],
    [0, null, "right", "f"],
  );
});

test("nothing is blamed in a helper that means nothing", () => {
  const [found] = verdicts({
    "a.py":
      "def stoneGameII(p, i=0, k=7):\n    return k if i >= len(p) else (p[i] * k + stoneGameII(p, i + 1, k * 3 % 11)) % 97",
  });
  assert.deepEqual([found.verdict, found.first_wrong_call, found.mistake], ["wrong", null, null]);
  assert.match(found.message, /no call is blamed/);
});

test("the user's own cases are tried, if the problem allows them", () => {
  const program = written(CACHED).replace(
    "return f(0, 1)",
    "return 0 if piles[:2] == [77, 4242] else f(0, 1)",
  );
  assert.deepEqual(
    verdicts({ "a.py": program, "own.txt": "[1,2]\n[77,4242,5]" }, "--file", "own.txt")[0].piles,
    [77, 4242],
  );
  const { status, stderr } = check({ "a.py": program, "own.txt": "[1,2]\n[0]" }, ["--file", "own.txt"]);
  assert.equal(status, 2);
  assert.match(stderr, /case 2 of --file is 0, and this problem has 1 to 100 piles of 1 to 10,000/);
});

test("what cannot be checked says why", () => {
  for (const [name, text, args, cause, env] of [
    ["a.py", written(CACHED), [], /python3 is needed/, { PATH: "" }],
    ["a.java", written(JAVA), [], /javac is needed/, { PATH: "" }],
    ["a.cpp", written(CPP), [], /clang\+\+ or g\+\+ is needed/, { PATH: "" }],
    ["a.py", "# def stoneGame(p):\nprint(1)", [], /no entry point.*--game and --answer/],
    ["a.py", "print(input())", ["-g", "stone-game"], /--answer total, lead or winner/],
    ["a.py", written(CACHED), ["-g", "stone-game"], /entry point of Stone Game II/],
    [
      "a.py",
      `import no_such_module\n${written(CACHED)}`,
      [],
      /imports "no_such_module", which this Python lacks/,
    ],
    ["a.rb", "", [], /give --run/],
    ["a.rb", "", ["--run", "no-such-program", "-g", "1140"], /"no-such-program" is needed/],
  ]) {
    const { status, stdout, stderr } = check({ [name]: text }, args, { env });
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, cause);
  }
});

test("a program works in a private directory, and its children end with it or with the checker", async () => {
  const notes = folder();
  const program = (note) => `import os, subprocess
def stoneGameII(piles):
    open("litter", "w").close()
    with open(${JSON.stringify(join(notes, `${note}.part`))}, "w") as note:
        print(subprocess.Popen(["sleep", "600"]).pid, os.getcwd(), file=note)
    os.rename(note.name, note.name[:-5])
    while True: pass`;
  const noted = (note) => readFileSync(join(notes, note), "utf8").trim().split(" ");
  const ends = async (pid) => {
    while (/^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout))
      await pause(20);
  };
  const { cwd } = check({ "a.py": program("timed") }, ["--time-limit", "1"]);
  await ends(noted("timed")[0]);
  assert.deepEqual([readdirSync(cwd), existsSync(noted("timed")[1])], [["a.py"], false]);
  writeFileSync(join(cwd, "a.py"), program("killed"));
  const checker = spawn(binary, ["check", "a.py", "--time-limit", "600"], {
    cwd,
    env: { ...process.env, TMPDIR: notes },
  });
  while (!existsSync(join(notes, "killed"))) await pause(20);
  checker.kill("SIGKILL");
  await ends(noted("killed")[0]);
});

test("a class's CSV holds no formula", () => {
  const { stdout, status } = check(
    { "=1+1.py": "def stoneGameIII(p): return '@SUM(A1)'", "-b.py": "def stoneGameII(p): return -5" },
    ["--csv"],
  );
  const rows = JSON.parse(
    run("python3", ["-c", "import csv, json, sys; print(json.dumps(list(csv.DictReader(sys.stdin))))"], {
      input: stdout,
    }),
  );
  assert.deepEqual(
    [status, ...rows.map(({ file, got }) => [file, got])],
    [1, ["'=1+1.py", "'@SUM(A1)"], ["'-b.py", "-5"]],
  );
  assert.ok(rows.every(({ detail }) => !/^[-=+@]/.test(detail)));
});

test("the page opens at the first wrong call, and the program's text stays text", async () => {
  const markup = "</script><img src=x onerror=alert(1)> {{ 1 }} `a` ¶";
  const text = written(CACHED, "m_shrinks").replace("left.append(0)", `print("${markup}")  # ${markup}`);
  const table = written(Object.values(STYLES["stone-game-2"]).at(-1), "wrong_order");
  const { cwd, stdout } = check({ "<b>.py": text, "table.py": table, "c.py": "def stoneGame(p): 1 / 0" }, [
    "--json",
    "-o",
    "out",
  ]);
  const { first_wrong_call: call } = JSON.parse(stdout.split("\n")[0]);
  for (const [width, colorScheme] of [
    [1366, "light"],
    [390, "dark"],
  ]) {
    const page = await openLesson(browser, join(cwd, "out/b.html"), {
      viewport: { width, height: 800 },
      colorScheme,
    });
    const caption = page.locator('[data-part="caption"]');
    const first = `Line ${call.line}: f(${Object.values(call.arguments).join(", ")}) returns ${call.got}. It should be ${call.want}. This is the first wrong value.`;
    assert.equal(await caption.textContent(), first);
    assert.equal(
      (await page.textContent(".line[aria-current]")).trim(),
      text.split("\n")[call.line - 1].trim(),
    );
    assert.equal((await page.textContent("samp")).trim(), markup);
    assert.deepEqual(
      [await page.locator("img, b").count(), await page.locator(".tree .mistaken").count()],
      [0, 1],
    );
    await page.click('[data-action="answer"]');
    assert.equal(await page.locator(".tree .mistaken").count(), await page.locator("td.mistaken").count());
    await page.keyboard.press("Home");
    for (const key of "mpcohb") await page.keyboard.press(key);
    await page.click('[data-action="first-wrong"]');
    assert.equal(await caption.textContent(), first);
    await page.locator("td.expected").first().click();
    assert.match(await caption.textContent(), /f\(0, 1\) returns/);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.deepEqual([await accessibilityFaults(page), page.faults], [[], []]);
  }
  const page = await openLesson(browser, join(cwd, "out/table.html"));
  assert.match(await page.textContent('[data-part="caption"]'), /t\[1\]\[1\] holds 0. It should be 2/);
  await page.goto(`file://${join(cwd, "out/index.html")}`);
  await page.click("text=c.py");
  assert.match(await page.textContent("header"), /Line 1: ZeroDivisionError/);
  assert.deepEqual(await accessibilityFaults(page), []);
});
