"""Prints THIRD-PARTY.md: the licence of each crate that is compiled into stonetrace, and of the fonts."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], text=True)


tree = cargo("tree", "--edges", "normal,no-proc-macro", "--target", "all", "--prefix", "none", "--format", "{p}")
linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
crates: dict[str, set[str]] = defaultdict(set)
font_notices: dict[str, str] = {}
for package in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
    if (package["name"], f"v{package['version']}") in linked:
        crates[package["license"].replace("/", " OR ")].add(package["name"])
    if package["name"] == "dejavu":
        font_notices["DejaVu Sans"] = next(Path(package["manifest_path"]).parent.glob("assets/*/LICENSE")).read_text()
    if package["name"] == "ratex-katex-fonts":
        font_notices["KaTeX"] = Path(package["manifest_path"]).with_name("fonts").joinpath("OFL.txt").read_text()

print("# Third-party notices\n")
print("stonetrace is compiled with these crates. `cargo vendor` collects each one with its own copyright notice and")
print("licence text, which belong beside any binary that you distribute.\n")
print("| Licence | Crates |\n|---|---|")
for licence, names in sorted(crates.items()):
    print(f"| {licence} | {', '.join(sorted(names))} |")
for family, notice in font_notices.items():
    print(f"\n## {family}\n\nThe binary holds these fonts, and a PDF embeds the glyphs that it uses.\n")
    print("```text\n" + "\n".join(line.rstrip() for line in notice.strip().splitlines()) + "\n```")
