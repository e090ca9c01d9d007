"""What a lecturer would script for `explain`: memoised recursion, Graphviz and matplotlib.

Usage: report.py PILES_FILE FOLDER
"""

import subprocess
import sys
from pathlib import Path

from matplotlib.figure import Figure

State = tuple[int, int]


def solve(piles: list[int]) -> tuple[dict[State, int], list[str]]:
    values: dict[State, int] = {}
    statements: list[str] = []

    def value_of(i: int, m: int) -> int:
        if (i, m) not in values:
            left = sum(piles[i:])
            takes = range(1, 2 * m + 1) if i + 2 * m < len(piles) else []
            worth = [left - value_of(i + x, max(m, x)) for x in takes]
            values[i, m] = max(worth, default=left)
            statements.append(f's{i}_{m} [label="dp({i},{m})\\n{values[i, m]}"]')
            for x, total in zip(takes, worth):
                look = "penwidth=2 color=red" if total == values[i, m] else "color=gray"
                statements.append(f's{i}_{m} -> s{i + x}_{max(m, x)} [label="X={x}" {look}]')
        return values[i, m]

    value_of(0, 1)
    return values, statements


def draw_table(values: dict[State, int], count: int, file: Path) -> None:
    every_m = range(1, max(m for _, m in values) + 1)
    figure = Figure(figsize=(2 + 0.6 * count, 1.5 + 0.4 * len(every_m)), layout="constrained")
    axes = figure.subplots()
    cells = [[values.get((i, m), float("nan")) for i in range(count)] for m in every_m]
    figure.colorbar(axes.imshow(cells, aspect="auto", interpolation="none"))
    for (i, m), value in values.items():
        axes.annotate(str(value), (i, m - 1), ha="center", va="center", size=8)
    axes.set_xticks(range(count))
    axes.set_yticks(range(len(every_m)), labels=[str(m) for m in every_m])
    figure.savefig(file)


def main() -> None:
    piles = [int(word) for word in Path(sys.argv[1]).read_text().split()]
    folder = Path(sys.argv[2])
    folder.mkdir(exist_ok=True)
    values, statements = solve(piles)
    draw_table(values, len(piles), folder / "heatmap.svg")
    (folder / "graph.dot").write_text("\n".join(["digraph {", "node [shape=box]", *statements, "}"]))
    subprocess.run(["dot", "-Tsvg", "-O", folder / "graph.dot"], check=True)


main()
