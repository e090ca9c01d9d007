"""Records a solution's calls and returns, and the cells of the tables that it writes and reads."""

from __future__ import annotations

import ast
import functools
import operator
import sys
import threading
from types import FrameType

# Importing `typing` for this would take as long as a hundred rows.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    Record = dict[str, Any]

MOST_RECORDS = 20_000
LONGEST_LIST = 32
VARARGS = 0x04
VARKEYWORDS = 0x08
GENERATOR = 0x20


class Overrun(BaseException):
    """The run is too long to keep."""


def encoded(value: Any) -> Any:
    """As JSON. What has no form there stands as `{"repr": text}`."""
    if isinstance(value, (list, tuple)) and len(value) <= LONGEST_LIST and all(type(item) is int and abs(item) < 2**63 for item in value):
        return list(value)
    if value is None or isinstance(value, bool) or isinstance(value, (int, float)) and abs(value) < 2**63:
        return value
    if isinstance(value, str):
        return value[:80].encode(errors="replace").decode()
    if isinstance(value, float):
        return {"repr": repr(value)}
    if type(value).__module__ == "numpy" and not value.shape:
        return encoded(value.item())
    return {"repr": f"<{type(value).__name__}>"}


def cell_of(node: ast.expr) -> tuple[ast.expr, list[ast.expr]] | None:
    """The table and the indices of `dp[i][m]`."""
    indices: list[ast.expr] = []
    while isinstance(node, ast.Subscript):
        indices.insert(0, node.slice)
        node = node.value
    is_plain = not any(isinstance(part, ast.NamedExpr) for index in indices for part in ast.walk(index))
    return (node, indices) if indices and is_plain and isinstance(node, (ast.Name, ast.Attribute)) else None


def names_in(nodes: list[ast.expr]) -> list[str]:
    return sorted({part.id for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)})


def written_by(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and getattr(node.value.func, "attr", "") == "append":
        return [ast.Subscript(node.value.func.value, ast.Constant(-1), ast.Load())]
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AugAssign) else []
    parts = [part for target in targets for part in getattr(target, "elts", [target])]
    return [part for part in parts if not isinstance(getattr(part, "slice", None), ast.Slice)]


def cells_written_in(tree: ast.AST) -> list[ast.expr]:
    return [target for node in ast.walk(tree) for target in written_by(node) if cell_of(target)]


class Instrumenter(ast.NodeTransformer):
    """Makes each write and each read of a table report itself. Comparing the table before and after a line
    would miss a write that leaves a cell as it was."""

    def __init__(self, tree: ast.Module) -> None:
        self.tables = {ast.unparse(cell_of(cell)[0]) for cell in cells_written_in(tree)}
        # As they are spelt in the outermost loop that is being visited.
        self.written: set[str] = set()

    def visit(self, node: ast.AST) -> Any:
        cells = [cell for cell in map(cell_of, written_by(node)) if cell]
        reports = [ast.copy_location(ast.Expr(self.report("__wrote__", node, cell)), node) for cell in cells]
        around = self.written
        if isinstance(node, (ast.For, ast.While)):
            self.written = around | set(map(ast.unparse, cells_written_in(node)))
        visited = super().visit(node)
        self.written = around
        return [visited, *reports] if reports else visited

    def visit_Return(self, node: ast.Return) -> ast.Return:
        if node.value:
            call = ast.Call(ast.Name("__returning__", ast.Load()), [self.visit(node.value)], [])
            node.value = ast.copy_location(call, node)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        cell = cell_of(node)
        # `dp[i] = max(dp[i], …)` reads its own best so far, which is no value of a state.
        if not isinstance(node.ctx, ast.Load) or cell and ast.unparse(node) in self.written:
            return node
        if cell and ast.unparse(cell[0]) in self.tables:
            return self.report("__read__", node, cell)
        return self.generic_visit(node)

    def report(self, hook: str, node: ast.AST, cell: tuple[ast.expr, list[ast.expr]]) -> ast.expr:
        table, indices = cell
        facts = [ast.Constant(fact) for fact in (ast.unparse(table), node.lineno, tuple(names_in(indices)))]
        return ast.copy_location(ast.Call(ast.Name(hook, ast.Load()), [*facts, table, *indices], []), node)


def instrumented(tree: ast.Module) -> ast.Module:
    return ast.fix_missing_locations(Instrumenter(tree).visit(tree))


def loops_of(tree: ast.Module) -> tuple[list[str], set[int]]:
    """The variables of the loops and the indices, and the lines inside loops."""
    nodes = list(ast.walk(tree))
    indices = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    loops = [node for node in nodes if isinstance(node, (ast.For, ast.While))]
    lines = {line for loop in loops for line in range(loop.lineno, loop.end_lineno + 1)}
    return names_in(indices + [loop.target for loop in loops if isinstance(loop, ast.For)]), lines


class Tracer:
    def __init__(self, path: str, loops: tuple[list[str], set[int]], assignment_lines: dict[str, int], forced: int | None) -> None:
        """The outermost call of a recursive function, or a read of a table outside all loops, is to give `forced`, if that is given."""
        self.path = path
        self.assignment_lines = assignment_lines
        self.forced = forced
        self.loop_variables, self.looped_lines = loops
        self.caches = functools.cache, functools.lru_cache
        self.clear()

    def clear(self) -> None:
        """Discards the records so far, such as those of the module's top-level statements."""
        self.is_forced = False
        # The latest exception, and the innermost call that it passed through.
        self.failure: tuple[BaseException, Record] | None = None
        # The tables in which two indices hold the same row object, each with the line that creates it.
        self.aliased_tables: dict[str, int | None] = {}
        self.calls: list[Record] = []
        self.open: list[int] = []
        self.recursive: list[str] = []
        # Each write with the reads of the same table that belong to it, and those that wait for its next write.
        self.writes: list[tuple[Record, list[Record]]] = []
        self.reads: dict[str, list[Record]] = {}
        # For each table: its last write, and the variables in that write's indices. While they stand still, the
        # program is at that cell.
        self.last_writes: dict[str, tuple[tuple[Record, list[Record]], dict[str, Any]]] = {}
        # The loop variables at each cell's last write, which in a rolling table say which state the cell holds.
        self.cell_variables: dict[str, list[list[Any]]] = {}
        self.index_counts: dict[str, int] = {}
        # The tables that have been written since the newest one was begun, which excludes precomputed sums.
        self.active_tables: set[str] = set()

    def start(self, space: dict[str, Any]) -> None:
        functools.cache = functools.lru_cache = self.cache
        space.update(cache=self.cache, lru_cache=self.cache, __read__=self.read, __wrote__=self.wrote, __returning__=self.returning)
        threading.settrace(self.on_call)
        sys.settrace(self.on_call)

    def stop(self) -> None:
        sys.settrace(None)
        threading.settrace(None)
        functools.cache, functools.lru_cache = self.caches

    def observed(self) -> dict[str, Any]:
        records = list(self.calls)
        for write, reads in self.writes:
            if write.get("is_superseded"):
                continue
            records += [write, *({**read, "parent": len(records)} for read in reads)]
        return {"records": sum(self.reads.values(), records), "recursive": self.recursive, "is_forced": self.is_forced, "aliased_tables": self.aliased_tables}

    def find_failed_call(self, error: BaseException) -> Record | None:
        """Returns the innermost call that `error` ended. A RecursionError may end the tracing itself."""
        if self.failure and self.failure[0] is error:
            return self.failure[1]
        return self.calls[self.open[-1]] if self.open else None

    def begin(self, record: Record, caller: FrameType) -> None:
        if len(self.calls) > MOST_RECORDS:
            raise Overrun
        while caller.f_back and caller.f_code.co_filename != self.path:
            caller = caller.f_back
        name = record["name"]
        if name not in self.recursive and any(self.calls[above]["name"] == name for above in self.open):
            self.recursive.append(name)
        self.calls.append({**record, "called_at": caller.f_lineno, "parent": self.open[-1] if self.open else None})

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Callable | None:
        code = frame.f_code
        # A class body, a comprehension or a generator is no call of the program's own.
        if code.co_filename != self.path or code.co_flags & GENERATOR or not code.co_varnames or code.co_varnames[0] == ".0":
            return None
        count = code.co_argcount + code.co_kwonlyargcount
        if code.co_name == "__init__" or code.co_name == "<module>":
            return None
        arguments = [(name, frame.f_locals[name]) for name in code.co_varnames[:count] if name != "self"]
        if code.co_flags & VARARGS:
            rest = code.co_varnames[count]
            arguments += [(f"{rest}[{at}]", value) for at, value in enumerate(frame.f_locals[rest])]
        if code.co_flags & VARKEYWORDS:
            arguments += frame.f_locals[code.co_varnames[count + bool(code.co_flags & VARARGS)]].items()
        named = [[name, encoded(value)] for name, value in arguments]
        self.begin({"kind": "call", "name": code.co_name, "arguments": named, "value": None, "line": 0}, frame.f_back)
        self.open.append(len(self.calls) - 1)
        frame.f_trace_lines = False
        return self.on_return

    def on_return(self, frame: FrameType, event: str, value: Any) -> None:
        if event == "return":
            self.calls[self.open.pop()].update(value=encoded(value), line=frame.f_lineno)
        elif event == "exception" and not (self.failure and self.failure[0] is value[1]):
            self.failure = value[1], self.calls[self.open[-1]]

    def returning(self, value: Any) -> Any:
        helpers = [at for at in self.open if self.calls[at]["name"] in self.recursive]
        if self.forced is None or not helpers or helpers != self.open[-1:] or type(value) not in (int, float):
            return value
        self.is_forced = True
        return self.forced

    def cache(self, function: Any = None, *_: Any, **__: Any) -> Callable:
        """Stands in for `cache` and `lru_cache`, whose hits no trace function sees."""
        if not callable(function):
            return self.cache
        known: dict[Any, tuple[Any, list[Record]]] = {}

        @functools.wraps(function)
        def cached(*args: Any, **named: Any) -> Any:
            key = args, tuple(named.items())
            if key not in known:
                first = len(self.calls)
                known[key] = function(*args, **named), self.calls[first : first + 1]
            elif known[key][1]:
                self.begin({**known[key][1][0], "kind": "hit"}, sys._getframe(1))
            return known[key][0]

        cached.cache_clear = known.clear
        cached.cache_info = lambda: None
        return cached

    def cell(self, kind: str, name: str, line: int, table: Any, indices: tuple[Any, ...]) -> Record:
        places = []
        for index in indices:
            is_from_end = isinstance(table, list) and isinstance(index, int) and index < 0
            places += index if isinstance(index, tuple) else [index + len(table) if is_from_end else index]
            table = table[index]
        arguments = [["", encoded(place)] for place in places]
        return {"kind": kind, "name": name, "arguments": arguments, "value": encoded(table), "line": line, "called_at": line, "parent": None}

    def is_at_last_cell(self, name: str, frame: FrameType) -> bool:
        # A comprehension has a frame of its own, which lacks most variables of the loops.
        while frame.f_back and frame.f_code.co_varnames[:1] == (".0",):
            frame = frame.f_back
        now = frame.f_locals
        at_cell = self.last_writes[name][1] if name in self.last_writes else {}
        return bool(at_cell) and all(now.get(variable, value) == value for variable, value in at_cell.items())

    def read(self, name: str, line: int, _: tuple[str, ...], table: Any, *indices: Any) -> Any:
        if self.recursive:
            return functools.reduce(operator.getitem, indices, table)
        # Further indices select a part of the cell's value, such as one of a pair.
        index_count = self.index_counts.get(name, len(indices))
        *outer, last = indices[:index_count]
        row = functools.reduce(operator.getitem, outer, table)
        is_at_cell = line in self.looped_lines and self.is_at_last_cell(name, sys._getframe(1))
        reads = self.last_writes[name][0][1] if is_at_cell else self.reads.setdefault(name, [])
        for index in range(len(row))[last] if isinstance(last, slice) else [last]:
            record = self.cell("read", name, line, table, (*outer, index))
            record["arguments"] += self.cell_variables.get(f"{name}{record['arguments']}", [])
            if all(read["arguments"] != record["arguments"] for read in reads):
                reads.append(record)
        value = functools.reduce(operator.getitem, indices[index_count:], row[last])
        is_for_answer = name in self.active_tables and line not in self.looped_lines and index_count == len(indices)
        if self.forced is not None and is_for_answer and type(value) in (int, float):
            self.is_forced = True
            return self.forced
        return value

    def wrote(self, name: str, line: int, variables: tuple[str, ...], table: Any, *indices: Any) -> None:
        rows = table
        while isinstance(rows, list) and len(rows) > 1 and isinstance(rows[0], (list, dict)) and len(indices) > 1:
            if rows[0] is rows[1]:
                self.aliased_tables[name] = self.assignment_lines.get(name)
            rows = rows[0]
        if self.recursive:
            return
        if len(self.writes) > MOST_RECORDS:
            raise Overrun
        now = sys._getframe(1).f_locals
        try:
            record = self.cell("write", name, line, table, indices)
        except (LookupError, TypeError):
            # The statement changed a variable of its own index, or appended to something that is no list.
            return
        self.index_counts[name] = max(len(indices), self.index_counts.get(name, 0))
        if isinstance(functools.reduce(operator.getitem, indices, table), (list, dict)):
            del self.index_counts[name]
        index_arguments = list(record["arguments"])
        loop_variables = [[name, now[name] if type(now.get(name)) is int else None] for name in self.loop_variables]
        self.cell_variables[f"{name}{index_arguments}"] = loop_variables
        record["arguments"] += loop_variables
        self.active_tables = {name, *(self.active_tables if name in self.last_writes else [])}
        reads = self.reads.pop(name, [])
        if name in self.last_writes:
            previous, previous_reads = self.last_writes[name][0]
            if previous["arguments"][: len(index_arguments)] == index_arguments:
                previous["is_superseded"] = True
                reads = previous_reads + reads
        self.writes.append((record, reads))
        self.last_writes[name] = self.writes[-1], {name: now[name] for name in variables if type(now.get(name)) is int}
