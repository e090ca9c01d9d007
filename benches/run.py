"""Every benchmark, as Markdown tables. `scripts/bench [GROUP…]` sets it up and runs it."""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from measure import Cost, beside, measure, row, table
from model_inputs import create_inputs

ROOT = Path(__file__).resolve().parent.parent
HEADINGS = ("Work", "stonetrace", "Baseline", "Ratio", "Goal")


def piles(folder: Path, count: int, most: int = 10_000, min_pile: int = 1) -> str:
    """A file of fresh random piles, so that nothing can be tuned to them."""
    name = f"piles-{count}"
    (folder / name).write_text(" ".join(str(random.randint(min_pile, most)) for _ in range(count)))
    return name


def solve(folder: Path) -> None:
    table(*HEADINGS)
    cases = [
        ("stone-game-2", 10_000, "monotonic_queues", "first", "10×, 5×"),
        ("stone-game", 5_000, "interval_table", "margin", "10×, 10×"),
    ]
    for game, count, program, field, goal in cases:
        subprocess.run(["g++", "-O2", "-std=c++17", "-o", program, f"baselines/{program}.cpp"], cwd=folder, check=True)
        file = piles(folder, count)
        ours = measure(f"stonetrace solve --game {game} --file {file} --json", folder)
        theirs = measure(f"./{program}", folder, file)
        assert json.loads(ours.output)[field] == int(theirs.output), "the two solvers disagree"
        beside(f"`solve`, {game}, {count:,} piles", ours, theirs, goal)
    file = piles(folder, 1_000_000, 1_000, min_pile=-1_000)
    ours = measure(f"stonetrace solve --game stone-game-3 --file {file} --json", folder)
    theirs = measure("python3 baselines/bottom_up.py", folder, file)
    assert json.loads(ours.output)["margin"] == int(theirs.output), "the two solvers disagree"
    beside("`solve`, stone-game-3, 1,000,000 piles", ours, theirs, "")


def models(directory: Path) -> None:
    table("Model", "`solve`", "CPython", "Ratio", "Goal", "`solve --json`")
    for name, (size, arguments) in create_inputs().items():
        shutil.copy(ROOT / f"benches/models/{name}.py", directory / "model.py")
        (directory / "input.json").write_text(json.dumps(arguments))
        command = "stonetrace solve --problem model.py --file input.json"
        ours, ours_as_json = measure(command, directory), measure(f"{command} --json", directory)
        theirs = measure("python3 baselines/run_model.py model.py input.json", directory)
        assert json.loads(ours_as_json.output)["value"] == json.loads(theirs.output), f"the values of {name} differ"
        beside(f"{name}, {size}", ours, theirs, "10×, 1×", ours_as_json)


def explain(folder: Path) -> None:
    table(*HEADINGS)
    scripted: dict[int, Cost] = {}
    for count, baseline, goal in [(5, 5, "50×"), (20, 20, "50×"), (100, 5, "5× the script on 5 piles, 64 MiB")]:
        file = piles(folder, count, 99)
        if baseline not in scripted:
            scripted[baseline] = measure(f"python3 baselines/report.py {file} scripted", folder, fresh="scripted")
        ours = measure(f"stonetrace explain --file {file}", folder, fresh="report")
        beside(f"`explain`, {count} piles", ours, scripted[baseline], goal)
    again = measure(f"stonetrace explain --file {piles(folder, 5, 99)}", folder)
    beside("`explain`, 5 piles, over an earlier report", again, scripted[5], "")


def survey(folder: Path) -> None:
    table("Games a second, 10 piles", "stonetrace", "Python", "Ratio", "Goal")
    ours = 10_000_000 / measure("stonetrace survey --length 10 --samples 10000000", folder).seconds
    theirs = 50_000 / measure("python3 baselines/survey.py 10 50000", folder).seconds
    row("`survey`", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.3g}×", "100×")
    table("Every row of up to 7 piles of 1 to 9", "`find --worst`", "`survey`", "Ratio", "Goal")
    worst = measure("stonetrace find --worst --max-piles 7", folder)
    whole = measure("stonetrace survey --length 1..7", folder)
    row("Stone Game II", worst, whole, f"{worst.seconds / whole.seconds:.2f}×", "at most 1×")


def with_figures_ready_made(folder: Path) -> None:
    """Writes ready.md: lecture.md with each block's figure as an SVG file, taken from deck.pptx."""
    deck = zipfile.ZipFile(folder / "deck.pptx")
    figures = (Path(deck.extract(name, folder)).relative_to(folder) for name in deck.namelist() if name.endswith(".svg"))
    source = (folder / "lecture.md").read_text()
    (folder / "ready.md").write_text(re.sub(r"```stonetrace.*?```", lambda _: f"![h:400]({next(figures)})", source, flags=re.S))


def lecture(folder: Path) -> None:
    table(*HEADINGS)
    file = piles(folder, 10, 9)
    theirs = measure(f"{ROOT}/.tools/baseline/bin/python baselines/animation.py {file}", folder)
    for figure in ["tree", "step"]:
        ours = measure(f"stonetrace draw {figure} --file {file} --steps all -o {figure}.gif", folder)
        beside(f"`draw {figure}` as a GIF, 10 piles", ours, theirs, "10×, 5×")
    subprocess.run("stonetrace slides -o lecture.md && stonetrace slides -o deck.pptx", shell=True, cwd=folder, check=True)
    with_figures_ready_made(folder)
    for ending in ["pdf", "pptx"]:
        ours = measure(f"stonetrace slides --from lecture.md -o deck.{ending}", folder)
        theirs = measure(f"{ROOT}/.tools/marp/node_modules/.bin/marp --no-stdin --allow-local-files ready.md -o marp.{ending}", folder)
        beside(f"`slides --from` as {ending.upper()}, 2,7,9,4,4", ours, theirs, "20×")
        ours = measure(f"stonetrace slides --from baselines/mathematics.md -o deck.{ending}", folder)
        theirs = measure(f"{ROOT}/.tools/marp/node_modules/.bin/marp --no-stdin baselines/mathematics.md -o marp.{ending}", folder)
        beside(f"`slides --from` as {ending.upper()}, mathematics", ours, theirs, "20×")
    row("`worksheet --variants 30`", measure("stonetrace worksheet --variants 30 --seed 7", folder), "", "", "")


def check(folder: Path) -> None:
    table(*HEADINGS)
    for program in sorted(Path(folder, "baselines/wrong").iterdir()):
        ours = measure(f"stonetrace check {program} --json", folder, exits=1)
        theirs = measure(f"python3 baselines/shrink.py {program}", folder)
        beside(f"`check`, {program.stem.replace('_', ' ')}", ours, theirs, "2×")


def page(folder: Path) -> None:
    table("`index.html`", "Size", "Goal", "A step", "A jump")
    cases = [(0, "stone-game-2", "200 kB"), (50, "stone-game-2", "750 kB"), (100, "stone-game-2", "2 MB, 16.7 ms"), (100, "stone-game-3", ""), (500, "stone-game", "10 MB")]
    for count, game, goal in cases:
        source = ["--file", piles(folder, count)] if count else []
        subprocess.run(["stonetrace", "explain", "--game", game, *source], cwd=folder, check=True, capture_output=True)
        file = folder / "report/index.html"
        times = json.loads(subprocess.check_output(["node", ROOT / "benches/steps.js", file]))
        work = f"{game}, {count} piles" if count else "2,7,9,4,4"
        row(work, f"{file.stat().st_size / 1000:,.0f} kB", goal, f"{times['step']:.1f} ms", f"{times['jump']:.1f} ms")


def playground(_: Path) -> None:
    file = ROOT / "target/playground/index.html"
    table("Playground", "Measured", "Goal")
    row("size", f"{file.stat().st_size / 1e6:.2f} MB", "1.5 MB")
    for count, goal in [(20, "100 ms"), (100, "500 ms")]:
        typed = " ".join(str(random.randint(1, 99)) for _ in range(count))
        times = json.loads(subprocess.check_output(["node", ROOT / "benches/keys.js", file, typed]))
        row(f"from a key to the lesson, {count} piles", f"{times['median']:.0f} ms; at worst {times['slowest']:.0f} ms", goal)


def book(folder: Path) -> None:
    table("mdBook with 50 embeds", "With", "Without", "Ratio", "Goal")
    panels = ["stepper", "tree", "heatmap", "greedy", "board"]
    prose = "\n\n".join((ROOT / "docs" / name).read_text() for name in ["games.md", "architecture.md"])
    for chapters in [10, 50]:
        costs = []
        for has_embeds in [True, False]:
            source = folder / f"book-{chapters}-{has_embeds}" / "src"
            source.mkdir(parents=True)
            settings = '[preprocessor.stonetrace]\ncommand = "stonetrace mdbook"\n' if has_embeds else ""
            (source.parent / "book.toml").write_text(settings)
            (source / "SUMMARY.md").write_text("".join(f"- [Chapter {at}]({at}.md)\n" for at in range(chapters)))
            blocks = [f'\n```stonetrace\npiles = {random.choices(range(1, 10), k=5 + at % 4)}\npanel = "{panels[at % 5]}"\n```\n' for at in range(50)]
            for at in range(chapters):
                own = blocks[at * 50 // chapters : (at + 1) * 50 // chapters] if has_embeds else []
                (source / f"{at}.md").write_text(prose + "".join(own))
            costs.append(measure("mdbook build", source.parent))
        row(f"{chapters} chapters of {len(prose) / 1000:.0f} kB", *costs, f"{costs[0].seconds / costs[1].seconds:.2f}×", "at most 2×")


def growth(folder: Path) -> None:
    table("`explain`", "Calls", "Cost", "For each call")
    for count in [10, 100, 400]:
        file = piles(folder, count)
        calls = json.loads(subprocess.check_output(["stonetrace", "solve", "--file", file, "--method", "memo", "--json"], cwd=folder))["stats"]["calls"]
        cost = measure(f"stonetrace explain --file {file}", folder)
        row(f"{count} piles", f"{calls:,}", cost, f"{cost.seconds / calls * 1e6:.1f} µs, {cost.mebibytes * 2**20 / calls:,.0f} bytes")


def tenfold(folder: Path) -> None:
    table("Work", "Usual size", "Cost", "Ten times that", "Cost", "Ratio")

    def sync(blocks: int) -> Cost:
        block = '<!-- stonetrace\npiles = {}\npanel = "board"\n-->\n<!-- /stonetrace -->\n\n'
        (folder / "page.md").write_text("".join(block.format(random.choices(range(1, 10), k=5)) for _ in range(blocks)))
        return measure("stonetrace sync page.md", folder, fresh="page-figures")

    def gif(count: int) -> Cost:
        return measure(f"stonetrace draw tree --file {piles(folder, count, 9)} --full --steps all -o tree.gif", folder)

    def league(count: int) -> Cost:
        return measure(f"stonetrace compare --file {piles(folder, count)} --strategy all", folder)

    for work, usual, small, tenfold, large in [
        ("`sync`", "1,000 blocks", sync(1000), "10,000", sync(10_000)),
        ("`draw tree` as a GIF", "131 frames", gif(10), "1,307", gif(24)),
        ("`compare --strategy all`", "2,000 piles", league(2000), "20,000", league(20_000)),
    ]:
        row(work, usual, small, tenfold, large, f"{large.seconds / small.seconds:.3g}×")


GROUPS = {group.__name__: group for group in [solve, models, explain, survey, lecture, check, page, playground, book, growth, tenfold]}

for wanted in sys.argv[1:] or GROUPS:
    if wanted not in GROUPS:
        sys.exit(f"unknown group {wanted}; the groups are {', '.join(GROUPS)}")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "benches/baselines", Path(scratch, "baselines"))
        GROUPS[wanted](Path(scratch))
