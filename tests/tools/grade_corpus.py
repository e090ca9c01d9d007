"""Grades the diagnoses of `check` on a corpus of mutated programs: `grade_corpus.py BINARY DIRECTORY`.

Each TOML file holds a correct program and one-line mutations of it. The unmutated program, run by CPython, says what
each call or cell should be. Prints one JSON object with the counts and every false statement.
"""

import ast
import inspect
import json
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

JUDGE_IMPORTS = """
import bisect, collections, functools, itertools, math, operator, sys
from collections import *; from functools import *; from itertools import *; from operator import *
from math import inf; from typing import *
cache = lambda function: function
lru_cache = lambda *args, **kwargs: args[0] if args and callable(args[0]) else cache
"""
ENTRY_POINTS = ("stoneGameII", "stoneGameIII", "predictTheWinner")
# The kinds of mutation for which each cause is a true account.
ALLOWED_KINDS = {
    "wrong_transition": {"transition"},
    "illegal_move": {"transition", "move_range"},
    "missed_move": {"transition", "move_range", "loop_bounds", "combination"},
    "memo_collision": {"memo_key"},
    "aliased_rows": {"table_setup"},
    "wrong_combination": {"combination", "initial_value", "precomputation", "table_setup"},
    "read_before_write": {"loop_order", "loop_bounds", "table_setup", "base_case", "transition", "move_range"},
    "wrong_initial_state": {"first_call"},
    "wrong_answer_conversion": {"answer", "first_call", "precomputation"},
}
# These causes name the faulty line itself.
EXACT_LINE_CAUSES = {"aliased_rows", "wrong_initial_state"}


def run_program(source, piles, trace_function):
    namespace = {"__name__": "program"}
    exec(JUDGE_IMPORTS, namespace)
    exec(compile(source, "program", "exec"), namespace)
    owner = namespace["Solution"]() if "Solution" in namespace else None
    entry_point = next(filter(None, (getattr(owner, name, None) or namespace.get(name) for name in ENTRY_POINTS)))
    sys.settrace(lambda frame, *event: trace_function(frame, *event) if frame.f_code.co_filename == "program" else None)
    try:
        return entry_point(list(piles))
    finally:
        sys.settrace(None)


def to_json(value):
    return json.loads(json.dumps(value).replace("-Infinity", '"-inf"').replace("Infinity", '"inf"'))


def list_arguments(values):
    return [to_json(value) for value in values if isinstance(value, (int, str, list, tuple))]


def evaluate_call(source, piles, call):
    """Redirects the first call of the function to these arguments. Returns its value and its children's arguments."""
    root, values, children = [], [], []

    def on_event(frame, event, value):
        code = frame.f_code
        if event == "call" and not root and code.co_name == call["function"]:
            root.append(frame)
            variables = frame.f_locals
            variables.update({name: type(variables[name])(value) for name, value in call["arguments"].items()})
        elif event == "call" and root and not values and not code.co_name.startswith("<"):
            caller = frame.f_back
            while caller.f_code.co_name.startswith("<"):
                caller = caller.f_back
            if caller is root[0]:
                values_by_name = frame.f_locals
                arguments = [values_by_name[name] for name in code.co_varnames[: code.co_argcount]]
                if code.co_flags & inspect.CO_VARARGS:
                    arguments += values_by_name[code.co_varnames[code.co_argcount]]
                children.append(list_arguments(arguments))
        elif event == "return" and root and frame is root[0]:
            values.append(value)
        return on_event

    run_program(source, piles, on_event)
    return to_json(values[0]) if values else None, children


def list_returned_values(source, piles, call):
    values, matching_frames = [], set()

    def on_event(frame, event, value):
        if event == "call" and frame.f_code.co_name == call["function"]:
            if all(to_json(frame.f_locals[name]) == expected for name, expected in call["arguments"].items()):
                matching_frames.add(frame)
        elif event == "return" and frame in matching_frames:
            values.append(to_json(value))
        return on_event

    run_program(source, piles, on_event)
    return values


def list_cell_values(source, piles, cell):
    values = []

    def on_event(frame, event, value):
        for expression in ("table[tuple(indices)]", "reduce(getitem, indices, table)"):
            scope = {"indices": cell["indices"]}
            exec("from functools import reduce; from operator import getitem", scope)
            try:
                scope["table"] = eval(cell["table"], {}, frame.f_locals)
                values.append(to_json(eval(expression, scope)))
            except (NameError, LookupError, TypeError, AttributeError):
                continue
        return on_event

    run_program(source, piles, on_event)
    return values


def is_among(expression, children):
    """A report leaves out the lists that are not part of the state."""
    call = ast.parse(expression, mode="eval").body
    arguments = [ast.literal_eval(node) for node in [*call.args, *(keyword.value for keyword in call.keywords)]]
    return any(arguments in (child, [value for value in child if not isinstance(value, list)]) for child in children)


def list_false_statements(original, mutant, kind, faulty_line, report):
    call, cell, cause = report["first_wrong_call"], report["first_wrong_cell"], report["cause"] or {"kind": None}
    piles = report["traced_piles"]
    # One player's function or table that uses itself in place of the other's adds a value where it should subtract it.
    name = call["function"] if call else cell["table"]
    changes_only_the_turn = cause["kind"] == "wrong_combination" and mutant.count(name) > original.count(name)
    # A mutation can turn correct leads into correct totals, which the answer then misreads.
    changes_only_the_measure = (cause["kind"], report["mistake"]) == ("wrong_answer_conversion", "other_scoring")
    if (
        kind != "unknown"
        and kind not in ALLOWED_KINDS.get(cause["kind"], {kind})
        and not (changes_only_the_turn or changes_only_the_measure)
    ):
        yield f"the cause {cause['kind']} for a mutation of kind {kind}"
    if cause["kind"] in EXACT_LINE_CAUSES and cause["line"] != faulty_line:
        yield f"the cause {cause['kind']} at line {cause['line']}"
    if cell:
        if cell["got"] not in list_cell_values(mutant, piles, cell):
            yield "the cell's actual value"
        if cell["want"] not in list_cell_values(original, piles, cell):
            yield "the cell's expected value"
    if call:
        expected, children = evaluate_call(original, piles, call)
        if call["want"] != expected:
            yield f"the call's expected value, which is {expected}"
        is_function_swapped = cause.get("used", "").split("(")[0] != (cause.get("expected") or "").split("(")[0]
        is_function_swapped &= cause["kind"] == "wrong_transition" and cause["line"] == faulty_line
        # A decorator's hit never reaches the function itself.
        if cause["kind"] != "memo_collision" and call["got"] not in list_returned_values(mutant, piles, call):
            yield "the call's actual value"
        if cause["kind"] == "wrong_transition" and children and not is_among(cause["expected"], children):
            yield "the expected transition"
        if (
            cause["kind"] in ("wrong_transition", "illegal_move")
            and is_among(cause["used"], children)
            and not is_function_swapped
        ):
            yield "a legal transition is called wrong"


def main():
    binary, corpus_directory = sys.argv[1:]
    cases = []
    for path in sorted(Path(corpus_directory).glob("*.toml")):
        program = tomllib.loads(path.read_text())
        source = program["source"]
        cases.append((path.stem, source, source, None, None))
        for mutation in program["mutation"]:
            before, after = source.split(mutation["old"])
            name = f"{path.stem}: {mutation['old']} -> {mutation['new']}"
            cases.append((name, source, before + mutation["new"] + after, mutation["kind"], before.count("\n") + 1))
    with tempfile.TemporaryDirectory() as directory:
        files = [Path(directory, f"case{index}.py") for index in range(len(cases))]
        for file, case in zip(files, cases, strict=True):
            file.write_text(case[2])
        output = subprocess.run([binary, "check", "--json", *files], capture_output=True, text=True, check=False).stdout
    counts, false_statements, unlocated = Counter(), [], []
    for (name, original, mutant, kind, faulty_line), line in zip(cases, output.splitlines(), strict=True):
        report = json.loads(line)
        counts["mutants" if kind else "programs"] += 1
        if report["verdict"] != ("wrong" if kind else "right"):
            false_statements.append([name, f"the verdict {report['verdict']}", report.get("message")])
        elif report["first_wrong_call"] or report["first_wrong_cell"]:
            # Blaming the entry point without a cause only repeats the verdict, unless its line is the faulty one.
            is_entry_call = (report["first_wrong_call"] or {}).get("function") in ENTRY_POINTS
            counts["located"] += not is_entry_call or report["cause"] is not None or report["line"] == faulty_line
            counts["with_cause"] += report["cause"] is not None
            counts["at_faulty_line"] += report["line"] == faulty_line
            for statement in list_false_statements(original, mutant, kind, faulty_line, report):
                false_statements.append([name, statement, report["message"]])
        elif kind:
            unlocated.append(name)
    print(json.dumps({**counts, "false_statements": false_statements, "unlocated": unlocated}, indent=1))


main()
