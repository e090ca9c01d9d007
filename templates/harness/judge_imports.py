"""The names that the judge imports for every solution."""

from __future__ import annotations

import ast
import builtins
import functools
import importlib
from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Each is available by its name, and as after `from MODULE import *`. Builtins take precedence, then earlier modules.
MODULE_NAMES = (
    "functools",
    "collections",
    "itertools",
    "math",
    "typing",
    "heapq",
    "bisect",
    "operator",
    "sys",
    "copy",
    "random",
    "string",
    "re",
    "array",
    "statistics",
    "json",
    "io",
    "datetime",
)


def resolve_judge_names(tree: ast.Module, code: CodeType) -> dict[str, Any]:
    """Returns the judge's names that the program reads. Importing all modules would double the time to start."""
    names = list_unbound_names(tree) & list_global_names(code) - vars(builtins).keys()
    resolved = {name: import_callable_module(name) for name in MODULE_NAMES if name in names}
    for module_name in MODULE_NAMES:
        if names <= resolved.keys():
            break
        module = importlib.import_module(module_name)
        exported_names = getattr(module, "__all__", [name for name in vars(module) if not name.startswith("_")])
        resolved.update({name: getattr(module, name) for name in names.intersection(exported_names) - set(resolved)})
    return resolved


def import_callable_module(name: str) -> Any:
    """Supports both `bisect.bisect(…)` and `bisect(…)`, where a module exports its own name."""
    module = importlib.import_module(name)
    if not hasattr(module, name):
        return module
    proxy = functools.partial(getattr(module, name))
    vars(proxy).update(vars(module))
    return proxy


def list_global_names(code: CodeType) -> set[str]:
    """Returns the global and attribute names in `code`, which excludes local variables."""
    nested_codes = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*map(list_global_names, nested_codes))


def list_unbound_names(tree: ast.Module) -> set[str]:
    """Returns the names that are read before a top-level statement binds them, if one does."""
    bound_names: set[str] = set()
    unbound_names: set[str] = set()
    for statement in tree.body:
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            bound_names.add(statement.name)
        unbound_names |= set(list_names(statement, ast.Load)) - bound_names
        if isinstance(statement, ast.Assign):
            bound_names.update(name for target in statement.targets for name in list_names(target, ast.Store))
        elif isinstance(statement, (ast.Import, ast.ImportFrom)):
            bound_names.update(alias.asname or alias.name for alias in statement.names)
    return {name for name in unbound_names if not name.startswith("_")}


def list_names(tree: ast.AST, context: type[ast.expr_context]) -> Iterator[str]:
    return (node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context))
