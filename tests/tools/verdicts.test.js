import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, getReports, writeFiles } from "./checking.js";
import { binary, folder, installed, root, run } from "./support.js";

const SOLVE = `def solve(piles):
    @functools.cache
    def dp(i, m):
        if i + 2 * m >= len(piles):
            return sum(piles[i:])
        return sum(piles[i:]) - min(dp(i + x, max(m, x)) for x in range(1, 2 * m + 1))
    return dp(0, 1)
`;
const FUNCTION = `${SOLVE}def stoneGameII(piles):\n    return solve(piles)\n`;
const READ = "list(map(int, sys.stdin.read().split()))[1:]";
const SCRIPT_FLAGS = ["--game", "stone-game-2", "--answer", "total"];

function assertVerdicts(reports, expected) {
  for (const report of reports) assert.equal(report.verdict, expected, JSON.stringify(report));
}

test("the judge's Solution is graded, and never another class", () => {
  const python = (name, body) => `class ${name}:\n    def stoneGameII(self, p): return ${body}\n`;
  const java = (name, body) => `class ${name} { boolean stoneGame(int[] p) { return ${body}; } }\n`;
  const reports = getReports({
    "above.py": SOLVE + python("Solution", "1") + python("Reference", "solve(p)"),
    "below.py": SOLVE + python("Reference", "solve(p)") + python("Solution", "1"),
    "function.py": FUNCTION + python("Solution", "1"),
    "first.java": java("AReference", "true") + java("Solution", "false") + java("ZReference", "true"),
    "inherited.py": `${SOLVE}${python("Base", "solve(p)")}class Solution(Base): pass\n`,
    "renamed.py": SOLVE + python("Mine", "solve(p)"),
    "missing.py": `${SOLVE}${python("Reference", "solve(p)")}class Solution: pass\n`,
    "ambiguous.py": SOLVE + python("First", "1") + python("Second", "solve(p)"),
  });
  assert.deepEqual(
    reports.map(({ verdict }) => verdict),
    ["wrong", "wrong", "wrong", "wrong", "right", "right", null, null],
  );
  assert.match(reports[6].error, /does not define Solution.stoneGameII/);
  assert.match(reports[7].error, /both First and Second/);
});

test("a helper whose name resembles an entry point is not graded", () => {
  const [underscore, otherProblem] = getReports({
    "a.py": `${SOLVE}class Solution:\n    def _stoneGameII(self, p): return solve(p)\n    def stoneGameII(self, p): return 0`,
    "b.py":
      "class Solution:\n    def stoneGame(self, p): return True\n    def predictTheWinner(self, p): return True",
  });
  assertVerdicts([underscore, otherProblem], "wrong");
  const [script, plain] = getReports(
    {
      "a.py": "def stoneGame(p): return 42\nprint(stoneGame(input()))",
      "b.py": "def stoneGame(p): return 42",
    },
    ["--game", "removal-game"],
  );
  assert.deepEqual([script.verdict, plain.verdict], ["wrong", null]);
});

test("C++ takes a vector of any integer type, and another signature gets no verdict", () => {
  const [wide, pointer] = getReports({
    "a.cpp": "#define int long long\nbool predictTheWinner(vector<int>& p) { return p.size() < 3; }",
    "b.cpp": "bool stoneGame(int* p, int n) { return true; }",
  });
  assert.deepEqual([wide.verdict, wide.piles.length], ["wrong", 3]);
  assert.match(pointer.error, /it compiles, but stoneGame cannot be called/);
});

test("an answer must have the format that was asked for", () => {
  const lead = `    d = p[:]
    for size in range(1, len(p)):
        d = [max(p[i] - d[i + 1], p[i + size] - d[i]) for i in range(len(p) - size)]
    return d[0]`;
  const [boolean] = getReports({ "a.py": "def stoneGameIII(v): return sum(v) > 0" });
  assert.deepEqual([boolean.verdict, boolean.piles, boolean.got], ["wrong", [0], false]);
  const programs = { "constant.py": "def stoneGame(p): return 999", "lead.py": `def stoneGame(p):\n${lead}` };
  const [constant, correct] = getReports(programs, ["--answer", "lead"]);
  assert.deepEqual([constant.verdict, constant.want, correct.verdict], ["wrong", 1, "right"]);
  const predict = (comparison) => `def predictTheWinner(p):\n${lead} ${comparison} 0`;
  const winners = getReports({ "a.py": predict(">="), "b.py": predict(">") }, ["--answer", "winner"]);
  assert.deepEqual(
    winners.map(({ verdict }) => verdict),
    ["right", "wrong"],
  );
});

test("a memo that outlives its call fails, with the two inputs that collide", () => {
  const source = `def stoneGameII(piles, i=0, m=1, memo={}):
    if i + 2 * m >= len(piles):
        return sum(piles[i:])
    if (i, m) not in memo:
        memo[i, m] = sum(piles[i:]) - min(stoneGameII(piles, i + x, max(m, x)) for x in range(1, 2 * m + 1))
    return memo[i, m]
`;
  const [report, imported] = getReports(
    { "a.py": source, "b.py": "import shared\ndef stoneGameII(p): return shared.stoneGameII(p)" },
    [],
    {
      siblings: { "shared.py": source },
    },
  );
  assert.deepEqual([report.verdict, report.earlier_piles.length], ["wrong", 1]);
  assert.deepEqual([imported.earlier_piles, imported.piles], [report.earlier_piles, report.piles]);
  const runInOrder = (rows) =>
    JSON.parse(
      run("python3", ["-c", `${source}print([stoneGameII(row) for row in ${JSON.stringify(rows)}][-1])`]),
    );
  assert.deepEqual(
    [runInOrder([...report.earlier_piles, report.piles]), runInOrder([report.piles])],
    [report.got, report.want],
  );
  assert.match(report.message, /right on \[[\d, ]+\] alone.*fails after a call on \[/);
});

test("removal-game has its own judge's constraints, which reveal a memo that takes 0 for unknown", () => {
  const script = (isKnown) => `n = int(input()); p = list(map(int, input().split())); memo = {}
def f(i, j):
    if i > j: return 0
    if not ${isKnown}: memo[i, j] = max(p[i] - f(i + 1, j), p[j] - f(i, j - 1))
    return memo[i, j]
print((sum(p) + f(0, n - 1)) // 2)`;
  const flags = ["--game", "removal-game", "--file", "own.txt"];
  const [correct, zero] = getReports(
    { "a.py": script("(i, j) in memo"), "b.py": script("memo.get((i, j))"), "own.txt": "[0, -1000000000]" },
    flags,
  );
  assert.match(correct.message, /^Right.*1 to 5,000 piles of −1,000,000,000 to 1,000,000,000/);
  assert.equal(zero.verdict, "slow");
  assert.match(zero.message, /stored 0/);
});

test("a function is imported as a real module, with the judge's imports", () => {
  const reports = getReports(
    {
      "dataclass.py": `from __future__ import annotations\nfrom dataclasses import dataclass\n@dataclass\nclass Row:\n    piles: Later\n${FUNCTION}`,
      "alias.py": `DEBUG = False\nlog = print if DEBUG else (lambda *args: None)\n${FUNCTION.replace("return solve", "log(1); return solve")}`,
      "implicit.py": `${FUNCTION}CHECKED = [json.dumps(1), array("i"), array.array("i"), statistics.mean([1]), median([1]), bisect([], 1), bisect.bisect([], 1), pow(2, 3, 5)]`,
      "sibling.py":
        "import helper\nfrom loader import NAME\ndef stoneGameII(piles): return helper.solve(piles)",
      "file.py": `import os\nassert_data = open(os.path.join(os.path.dirname(__file__), "da" + "ta.txt")).read()[3]\nindex = ["file.py"].index(os.path.basename(__file__))\n${FUNCTION}`,
      "pickled.py": `import pickle\n${FUNCTION}class Row(list): pass\ndef stoneGameII(p): return solve(pickle.loads(pickle.dumps(Row(p))))`,
      "driver.py": `${FUNCTION}n = int(sys.stdin.readline())\nprint(stoneGameII([n]))\nsys.exit()`,
      "prompt.py": `${FUNCTION}while True:\n    try: input()\n    except Exception: pass`,
      "arguments.py": `${FUNCTION}path = sys.argv[1]\nprint(stoneGameII(open(path)))`,
      "tested.py": `import unittest\n${FUNCTION}unittest.main()`,
    },
    [],
    { siblings: { "helper.py": `import functools\n${SOLVE}`, "loader.py": "NAME = 1", "data.txt": "1234" } },
  );
  assertVerdicts(reports, "right");
  const [crash, needsInput] = getReports({
    "a.py": `${FUNCTION}LIMIT = 1 // 0`,
    "b.py": "n = int(input())\ndef stoneGameII(piles): return n",
  });
  assert.deepEqual([crash.verdict, crash.line], ["crash", 10]);
  assert.match(crash.message, /^It crashes when it is imported/);
  assert.match(needsInput.error, /standard input, which line 1 reads/);
});

test("a script runs as its author would run it, and changes nothing outside its private directory", () => {
  const scripts = {
    "argv.py": `print(solve(list(map(int, (open(sys.argv[1]) if sys.argv[1:] else sys.stdin).read().split()))[1:]))`,
    "lines.py": "import fileinput\nprint(solve(list(map(int, list(fileinput.input())[1].split()))))",
    "options.py": `import argparse\nargparse.ArgumentParser().parse_args()\nprint(solve(${READ}))`,
    "at_exit.py": `import atexit\natexit.register(print, solve(${READ}))`,
    "unclosed.py": `out = open(1, "w")\nout.write(str(solve(${READ})))`,
    "abrupt.py": `import os\nprint(solve(${READ}), flush=True)\nos._exit(0)`,
    "device.py": `print(solve(list(map(int, open("/dev/stdin").read().split()))[1:]))`,
    "process.py": `import multiprocessing\ndef report(p): print(solve(p))\nif __name__ == "__main__":\n    multiprocessing.Process(target=report, args=(${READ},)).start()`,
    "chdir.py": `import os\nos.chdir(os.path.dirname(os.path.abspath(__file__)))\nopen("scratch", "w").write(str(solve(${READ})))\nprint(open("scratch").read())`,
  };
  scripts["chdir_too.py"] = scripts["chdir.py"];
  const programs = Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, SOLVE + text]));
  const { cwd, stdout } = check(programs, ["--json", ...SCRIPT_FLAGS]);
  assertVerdicts(stdout.trim().split("\n").map(JSON.parse), "right");
  assert.deepEqual(readdirSync(cwd).sort(), Object.keys(programs).sort());
});

test("a script that never reads its input gets no verdict", () => {
  const reports = getReports(
    {
      "sample.py": `${SOLVE}print(solve([2, 7, 9]))`,
      "file.py": `${SOLVE}print(solve(open("input.txt")))`,
      "misnamed.py": SOLVE,
    },
    SCRIPT_FLAGS,
  );
  for (const { error } of reports) assert.match(error, /never reads its standard input/);
  const [unread, constant] = getReports({ "a.sh": "echo 0", "b.sh": "cat /dev/stdin >/dev/null; echo 0" }, [
    "--run",
    "sh",
    ...SCRIPT_FLAGS,
  ]);
  assert.deepEqual([unread.verdict, constant.verdict], [null, "wrong"]);
});

test("what this Python lacks is never the program's fault, but a typing error is", () => {
  const body = (code) => `def stoneGameII(p):\n    ${code}\n`;
  const [print, range, ...faults] = getReports({
    "print.py": body('print "piles", p'),
    "range.py": body("return sum(p[i] for i in xrange(2))"),
    "typo.py": body("return itertools.pairwsie(p)"),
    "syntax.py": body("print('a b' p)"),
  });
  assert.match(print.error, /Python 2.*line 2: SyntaxError: Missing parentheses/);
  assert.match(range.error, /Python 2.*line 2: NameError/);
  assert.deepEqual(
    faults.map(({ verdict }) => verdict),
    ["crash", "broken"],
  );
  // These are correct on every Python that has the feature.
  for (const report of getReports({
    "batched.py": `${SOLVE}def stoneGameII(p): return solve([x for x, in batched(p, 1)])`,
    "generic.py": `${SOLVE}def stoneGameII[T](p): return solve(p)`,
  }))
    assert.ok(report.verdict === "right" || /needs Python 3.12/.test(report.error), JSON.stringify(report));
});

test("a crash shows the call, with the arguments that it was given", () => {
  const [python, java] = getReports({
    "a.py":
      "def stoneGameII(p):\n    def f(i, m):\n        i += 1\n        return p[i - 1] - f(i, m + 1)\n    return f(0, 1)",
    "b.java": "class Solution {\n int stoneGameII(int[] p) { return p[1]; } }",
  });
  assert.deepEqual(python.failed_call, { function: "f", arguments: { i: 1, m: 2 } });
  assert.match(python.message, /Line 4: IndexError.* in the call `f\(1, 2\)`, with `i = 2`\./);
  assert.match(
    java.message,
    /Line 2: ArrayIndexOutOfBoundsException.* during the call `stoneGameII\(\[1\]\)`/,
  );
});

test("Java has Pair, its package and its sibling classes, and a newer JDK's features get no verdict", () => {
  const solution = (body) => `class Solution { boolean stoneGame(int[] p) { ${body} } }`;
  const [raw, imported, packaged, inner, newer, library, typo] = getReports(
    {
      "raw.java": solution("Pair pair = new Pair(1, true); return (Boolean) pair.getValue();"),
      "imported.java": `import javafx.util.Pair;\n${solution("return new Pair<>(true, 1).getKey();")}`,
      "packaged.java": `package course.week;\n${solution("return Helper.WINS;")}`,
      "inner.java": `public class Outer { ${solution("return true;")} }`,
      "newer.java": solution("return List.of(true).getLast();"),
      "library.java": `import org.absent.Pair;\n${solution("return true;")}`,
      "typo.java": solution("system.out.println(); return true;"),
    },
    [],
    { siblings: { "Helper.java": "package course.week;\nclass Helper { static boolean WINS = true; }" } },
  );
  assertVerdicts([raw, imported, packaged, inner], "right");
  assert.ok(newer.verdict === "right" || /javac cannot compile it.*getLast/.test(newer.error));
  assert.match(library.error, /package org.absent does not exist/);
  assert.equal(typo.verdict, "broken");
});

/** Returns a PATH on which `compiler` is the only C++ compiler. */
function createPathWithOnly(compiler) {
  const directory = folder();
  for (const name of [compiler, "as", "ld", "addr2line"])
    symlinkSync(installed("UNSET_VARIABLE", [name]), join(directory, name));
  return directory;
}

for (const compiler of ["clang++", "g++"]) {
  test(`${compiler}: the sanitizers find overruns and uninitialised values`, () => {
    const source = (declaration, size = "n + 1") => `int stoneGameII(vector<int>& p) {
  int n = p.size(), *suffix = new int[${size}];
  suffix[n] = 0;
  for (int i = n - 1; i >= 0; i--) suffix[i] = suffix[i + 1] + p[i];
  vector<vector<int>> dp(n + 1, vector<int>(n + 1));
  for (int i = n - 1; i >= 0; i--) for (int m = 1; m <= n; m++) {
    ${declaration};
    for (int x = 1; x <= 2 * m && i + x <= n; x++) best = max(best, suffix[i] - dp[i + x][max(m, x)]);
    dp[i][m] = best;
  }
  return dp[0][1];
}`;
    const env = { PATH: createPathWithOnly(compiler) };
    const [overrun, uninitialised, vector, deducingThis] = getReports(
      {
        "overrun.cpp": source("int best = 0", "n"),
        "uninitialised.cpp": source("int best"),
        "vector.cpp": source("int best = dp[n + 1][0]"),
        "newer.cpp":
          "bool stoneGame(vector<int>& p) {\n auto f = [](this auto&& self) { return true; };\n return f(); }",
      },
      [],
      { env },
    );
    assert.match(overrun.message, /^It crashes on \[1\]. Line 3: an index is outside its array/);
    assert.match(uninitialised.message, /^It crashes on \[1\]. Line 8: use of an uninitialised value/);
    assert.match(vector.message, /Line 7: an index is past the end of a vector/);
    assert.ok(deducingThis.verdict === "right" || /cannot compile it: line 2/.test(deducingThis.error));
  });
}

test("a C++ script has ONLINE_JUDGE, its own headers and its own global names", () => {
  const script = `#include <cstdio>
#include "helper.h"
int vector[101][101], count, suffix[101];
int main() {
#ifndef ONLINE_JUDGE
  freopen("input.txt", "r", stdin);
#endif
  scanf("%d", &count);
  for (int i = 0; i < count; i++) scanf("%d", suffix + i);
  for (int i = count - 1; i >= 0; i--) suffix[i] += suffix[i + 1];
  for (int i = count - 1; i >= 0; i--) for (int m = 1; m <= count; m++) for (int x = 1; x <= 2 * m && i + x <= count; x++)
    vector[i][m] = larger(vector[i][m], suffix[i] - vector[i + x][larger(m, x)]);
  printf("%d", vector[0][1]);
}`;
  const siblings = {
    "helper.h": "int larger(int, int);",
    "helper.cpp": "int larger(int a, int b) { return a > b ? a : b; }",
  };
  assertVerdicts(getReports({ "a.cpp": script }, SCRIPT_FLAGS, { siblings }), "right");
});

test("no diagnosis on the corpus is false, and most faults are located", () => {
  const result = JSON.parse(
    run("python3", [join(root, "tests/tools/grade_corpus.py"), binary, join(root, "tests/corpus")]),
  );
  assert.deepEqual(result.false_statements, []);
  assert.ok(result.mutants > 400 && result.located >= 0.88 * result.mutants, JSON.stringify(result));
});

test("each submission keeps its own page, and the index lists everyone without absolute paths", () => {
  const directory = writeFiles({
    "ada/solution.py": "def stoneGameII(p): return 1",
    "ben/solution.py": "def stoneGameII(p): return 2",
    "cy.py": "import absent_module\ndef stoneGameII(p): pass",
    "di.py": "from functools import absent_name\ndef stoneGameII(p): pass",
  });
  const output = folder();
  const checkFiles = (...names) =>
    spawnSync(binary, ["check", ...names.map((name) => join(directory, name)), "-o", output], {
      cwd: directory,
      encoding: "utf8",
    });
  const read = (name) => readFileSync(join(output, name), "utf8");
  assert.match(checkFiles("ada/solution.py").stderr, /index.html/);
  const firstPage = read("ada-solution.html");
  assert.equal(read("index.html"), firstPage);
  assert.equal(checkFiles("ben/solution.py", "cy.py").status, 2);
  assert.equal(read("ada-solution.html"), firstPage);
  assert.match(checkFiles("ben/solution.py").stderr, /ben-solution.html/);
  const rows = read("index.html").match(/<tr><td>.*/g);
  assert.deepEqual(
    rows.map((row) => row.match(/href="(.*?)"|Cannot be checked.*absent_module/)[1]),
    ["ada-solution.html", "ben-solution.html", undefined],
  );
  writeFiles({ "ada/solution.py": "import absent_module\ndef stoneGameII(p): pass" }, directory);
  checkFiles("ada/solution.py", "di.py");
  assert.match(read("ada-solution.html"), /Cannot be checked/);
  assert.match(read("reviews.json"), /\(functools.py\)/);
  for (const name of readdirSync(output)) assert.ok(!read(name).includes(directory), name);
});

test("aliased rows are not blamed where every read has the correct value", () => {
  const createSource = (diagonal, operator) => `def predictTheWinner(p):
    n = len(p)
    dp = [[0] * n] * n
    for i in range(n - 1, -1, -1):
        dp[i][i] = ${diagonal}
        for j in range(i + 1, n):
            dp[i][j] = max(p[i] - dp[i + 1][j], p[j] ${operator} dp[i][j - 1])
    return dp[0][n - 1] >= 0
`;
  const [correct, wrongSign, wrongBaseCase] = getReports({
    "a.py": createSource("p[i]", "-"),
    "b.py": createSource("p[i]", "+"),
    "c.py": createSource("0", "-"),
  });
  assert.equal(correct.verdict, "right");
  assert.deepEqual([wrongSign.cause.kind, wrongSign.line], ["wrong_combination", 7]);
  assert.deepEqual([wrongBaseCase.verdict, wrongBaseCase.cause], ["wrong", null]);
});

test("aliased rows are blamed for a wrong read, at the line that creates them", () => {
  const [report] = getReports({
    "a.py": `def predictTheWinner(p):
    n = len(p)
    dp = [[0] * n] * n
    for i in range(n):
        dp[i][i] = p[i]
    for length in range(2, n + 1):
        for i in range(n - length + 1):
            j = i + length - 1
            dp[i][j] = max(p[i] - dp[i + 1][j], p[j] - dp[i][j - 1])
    return dp[0][n - 1] >= 0
`,
  });
  assert.deepEqual([report.cause.kind, report.line], ["aliased_rows", 3]);
});
