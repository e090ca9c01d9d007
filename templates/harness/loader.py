"""Compiles a program, and imports it as a module that has the judge's imports."""

from __future__ import annotations
import __future__

import ast
import contextlib
import functools
import importlib
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, FunctionType, ModuleType

from failures import MissingEntryPointError, is_input_error, list_frames
from judge_imports import resolve_judge_names
from tracer import Tracer, instrumented, loops_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


class Source:
    """The program's file, in the private copy of its directory."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.directory = os.path.dirname(path)
        with open(path, encoding="utf-8") as file:
            self.lines = file.read().split("\n")
        self.judge_names: dict[str, Any] | None = None
        self.compiled: dict[tuple[bool, bool], list[CodeType]] = {}

    def parse_module(self) -> ast.Module:
        """Accepts a file whose every line is indented, as a method copied out of its class is."""
        first_line = next((line for line in self.lines if line.strip() and not line.lstrip().startswith("#")), "")
        text = "\n".join(self.lines)
        if not first_line[:1].isspace():
            return ast.parse(text, self.path)
        try:
            tree = ast.increment_lineno(ast.parse(f"if 1:\n{text}", self.path), -1)
        except SyntaxError as error:
            error.lineno = error.lineno and error.lineno - 1
            raise
        assert isinstance(tree.body[0], ast.If)
        tree.body[:1] = tree.body[0].body
        return tree

    def compile_module(self, is_traced: bool, by_statement: bool) -> list[CodeType]:
        """Returns one code object, or with `by_statement` one for each top-level statement."""
        key = is_traced, by_statement
        if key not in self.compiled:
            tree = instrumented(self.parse_module()) if is_traced else self.parse_module()
            codes = [compile(tree, self.path, "exec", dont_inherit=True)]
            if by_statement:
                flags = codes[0].co_flags & __future__.annotations.compiler_flag
                parts = (ast.Module([statement], []) for statement in tree.body)
                codes = [compile(part, self.path, "exec", flags, dont_inherit=True) for part in parts]
            self.compiled[key] = codes
        return self.compiled[key]

    def prepare_imports(self) -> None:
        """Imports the libraries that the program uses, once, so that no run pays for them again."""
        if self.judge_names is not None:
            return
        tree = self.parse_module()
        self.judge_names = resolve_judge_names(tree, self.compile_module(False, False)[0])
        sibling_names = {name.partition(".")[0] for name in os.listdir(self.directory)}
        for statement in tree.body:
            names = [alias.name for alias in statement.names] if isinstance(statement, ast.Import) else []
            if isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
                names = [statement.module]
            for name in names:
                # The program's own `import` statement reports a failure, with its line.
                if name.partition(".")[0] not in sibling_names:
                    with contextlib.suppress(Exception):
                        importlib.import_module(name)
        sys.path.insert(0, self.directory)

    def create_tracer(self, forced_value: int | None) -> Tracer:
        return Tracer(self.path, self.loops, self.assignment_lines, forced_value)

    @functools.cached_property
    def loops(self) -> tuple[list[str], set[int]]:
        return loops_of(self.parse_module())

    @functools.cached_property
    def assignment_lines(self) -> dict[str, int]:
        """Maps each assignment target to the first line that assigns a list to it."""
        assignments = [node for node in ast.walk(self.parse_module()) if isinstance(node, ast.Assign)]
        return {
            ast.unparse(target): assignment.lineno
            for assignment in sorted(assignments, key=lambda node: -node.lineno)
            if isinstance(assignment.value, (ast.BinOp, ast.List, ast.ListComp))
            for target in assignment.targets
        }

    def create_module(self, name: str) -> ModuleType:
        """Registers an empty module for this file in `sys.modules`."""
        module = ModuleType(name)
        vars(module).update(self.judge_names or {})
        module.__file__ = self.path
        module.__loader__ = SourceFileLoader(name, self.path)
        if name != "__main__":
            module.__spec__ = ModuleSpec(name, module.__loader__, origin=self.path)
        sys.modules[name] = module
        return module


class FunctionLoader:
    """Keeps the module loaded from one input to the next, as the judge does."""

    def __init__(self, source: Source, function_name: str, class_name: str) -> None:
        self.source = source
        self.function_name = function_name
        self.class_name = class_name
        stem = os.path.splitext(os.path.basename(source.path))[0]
        self.module_name = stem if stem.isidentifier() and stem not in sys.modules else "solution"
        self.module: ModuleType | None = None
        self.library_names: set[str] = set()
        self.skipped_input_line: int | None = None

    def unload_module(self) -> None:
        """Discards the module and the sibling modules that it imported."""
        if not self.module:
            return
        vars(self.module).clear()
        self.module = None
        sys.modules.pop(self.module_name, None)
        for name in sys.modules.keys() - self.library_names:
            attributes = getattr(sys.modules[name], "__dict__", {})
            locations = [attributes.get("__file__") or "", *attributes.get("__path__", [])]
            if any(location.startswith(self.source.directory) for location in locations):
                del sys.modules[name]
        self.library_names = set(sys.modules)
        os.chdir(self.source.directory)

    def load_entry_point(self, tracer: Tracer | None) -> Callable[[list[int]], Any]:
        """Returns the function, or the method of a new instance."""
        if not self.module:
            self.module = self.source.create_module(self.module_name)
            if tracer:
                tracer.start(vars(self.module))
            self.execute_statements(vars(self.module), is_traced=tracer is not None)
        namespace = vars(self.module)
        if self.class_name:
            owner = namespace.get(self.class_name)
        elif is_method(namespace.get(self.function_name)):
            owner = type("Solution", (), {name: value for name, value in namespace.items() if is_method(value)})
        else:
            owner = None
        entry_point: Callable[[list[int]], Any] | None = getattr(
            owner() if owner else self.module, self.function_name, None
        )
        if entry_point is None:
            raise MissingEntryPointError(".".join(filter(None, [self.class_name, self.function_name])))
        if tracer:
            tracer.clear()
        return entry_point

    def execute_statements(self, namespace: dict[str, Any], is_traced: bool) -> None:
        """Runs every top-level statement. A failure of the author's own test code does not stop the import."""
        has_skipped = False
        for code in self.source.compile_module(is_traced, by_statement=True):
            try:
                exec(code, namespace)
            except BaseException as error:
                frames = list_frames(error, self.source.path)
                if is_input_error(error):
                    self.skipped_input_line = self.skipped_input_line or frames[0].tb_lineno
                elif not (
                    isinstance(error, (AssertionError, SystemExit, FileNotFoundError))
                    or (isinstance(error, IndexError) and "argv" in code.co_names)
                    or any(frame.tb_frame.f_code.co_name == self.function_name for frame in frames)
                    # The statement needs a name that a skipped statement would have defined.
                    or (has_skipped and not isinstance(error, ImportError))
                ):
                    raise
                has_skipped = True


def is_method(value: object) -> bool:
    """Whether `value` is a function, possibly decorated, whose first parameter is `self`."""
    function = getattr(value, "__wrapped__", value) if callable(value) else None
    return isinstance(function, FunctionType) and function.__code__.co_varnames[:1] == ("self",)
