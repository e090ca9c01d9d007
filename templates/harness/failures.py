"""Turns an exception into a reply: a crash, a syntax error, or something that this Python lacks."""

from __future__ import annotations

import errno
import io
import os
import re
import sys
from types import TracebackType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from loader import Source
    from tracer import Tracer

# Patterns in the line of a `SyntaxError`, and in the message of any other exception, that only Python 2 accepts.
PYTHON_2_SYNTAX = r"""\b(print|exec)\s+[\w"'\[{-]|\bexcept\s+[\w.]+\s*,\s*\w+\s*:|<>|\b\d+L\b|\blambda\s*\("""
PYTHON_2_ERRORS = (
    r"name '(xrange|raw_input|long|unicode|unichr|basestring|cmp)' is not defined"
    r"|no attribute '(maxint|has_key|iteritems|iterkeys|itervalues|izip|imap|ifilter)'"
    r"|name '(izip|imap|ifilter)'|for >>: 'builtin_function_or_method'"
)
# The same for features of later versions, by the minor version that added them.
NEWER_SYNTAX = {
    10: r"^\s*match\b.+:\s*(#.*)?$",
    11: r"^\s*except\s*\*",
    12: r"""^\s*(def|class)\s+\w+\s*\[|^\s*type\s+\w+(\[.*\])?\s*=|\bf(?P<quote>["']).*\{[^}]*((?P=quote)|\\).*\}""",
}
NEWER_ERRORS = {
    10: (
        r"'(pairwise|bit_count|TypeAlias|ParamSpec|TypeGuard)'|'Counter' object has no attribute 'total'"
        r"|zip\(\) takes no keyword|'key' is an invalid keyword argument for (bisect|insort)"
        r"|(bisect|insort)\w*\(\) takes at most|for \|: '(type|types\.GenericAlias)'"
        r"|dataclass\(\) got an unexpected keyword argument '(slots|kw_only)'"
    ),
    11: r"'(cbrt|exp2|Self|Never|LiteralString|StrEnum|[gs]et_int_max_str_digits)'",
    12: r"'(batched|sumprod|override)'|'int' object has no attribute 'is_integer'",
    13: r"'(fma|TypeIs|ReadOnly)'",
    14: r"'(heapify_max|heappush_max|heappop_max|Placeholder)'",
}
# Python 3.12 and 3.13 limit the depth of calls through C code, such as a cache, whatever the recursion limit is.
VERSIONS_WITH_C_RECURSION_LIMIT = (12, 13)
MAX_VARIABLE_COUNT = 6


class MissingEntryPointError(Exception):
    """The imported module lacks the function that its source appears to define."""


class InputReadError(BaseException):
    """It is not an `Exception`, so that a loop which catches those and asks again still ends."""


class UnavailableInput(io.RawIOBase):
    """Standard input, for a module that is imported for its function."""

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        raise InputReadError


def list_frames(error: BaseException, path_prefix: str) -> list[TracebackType]:
    """Returns the traceback's entries in files whose path starts with `path_prefix`, outermost first."""
    frames = []
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename.startswith(path_prefix):
            frames.append(entry)
        entry = entry.tb_next
    return frames


def is_input_error(error: BaseException) -> bool:
    """Whether a module that was imported for its function tried to read standard input."""
    return isinstance(error, InputReadError) or (isinstance(error, OSError) and error.errno == errno.EBADF)


def describe_failure(
    error: BaseException, source: Source, tracer: Tracer | None, skipped_input_line: int | None = None
) -> dict[str, Any] | str:
    """`skipped_input_line` is the line of a top-level statement that failed to read standard input."""
    frames = list_frames(error, source.path)
    if isinstance(error, MemoryError):
        for frame in frames:
            frame.tb_frame.clear()
    line = frames[-1].tb_lineno if frames else None
    is_compile_error = not frames and isinstance(error, (SyntaxError, ValueError))
    if is_compile_error:
        line = getattr(error, "lineno", None)
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    message = f"{type(error).__name__}: {detail}".rstrip(": ")
    source_line = source.lines[line - 1] if line and line <= len(source.lines) else ""

    if isinstance(error, MissingEntryPointError):
        return {"unsupported": f"importing it does not define {error}"}
    if is_input_error(error) or (skipped_input_line and isinstance(error, NameError)):
        return {"needs_input": skipped_input_line or line}
    requirement = find_requirement(error, message, source_line)
    if requirement:
        return {"unsupported": f"{requirement}: line {line}: {message}"}
    if is_compile_error:
        return {"broken": {"message": message, "line": line}}
    is_below_limit = 100 < len(frames) < sys.getrecursionlimit() // 3
    if isinstance(error, RecursionError) and is_below_limit and sys.version_info[1] in VERSIONS_WITH_C_RECURSION_LIMIT:
        return {"unsupported": f"it nests more calls than this Python allows, unlike Python 3.11: {message}"}

    for innermost in list_frames(error, source.directory)[-1:]:
        path = innermost.tb_frame.f_code.co_filename
        if path != source.path:
            message += f" ({os.path.relpath(path, source.directory)}, line {innermost.tb_lineno})"
    return {
        "crash": {
            "message": message.replace(source.directory + os.sep, ""),
            "line": line,
            "call": tracer.find_failed_call(error) if tracer else None,
            "is_at_import": bool(frames) and frames[0].tb_frame.f_code.co_name == "<module>",
            "variables": list_integer_variables(frames[-1], source_line) if frames else [],
        }
    }


def find_requirement(error: BaseException, message: str, source_line: str) -> str | None:
    """Returns what the program needs that this interpreter lacks, if that is the cause of `error`."""
    version = "{}.{}".format(*sys.version_info)
    if isinstance(error, ModuleNotFoundError):
        return f'it imports "{error.name}", which this Python lacks'
    if isinstance(error, SyntaxError):
        text, python_2_pattern, newer_patterns = error.text or source_line, PYTHON_2_SYNTAX, NEWER_SYNTAX
    elif isinstance(error, (NameError, AttributeError, ImportError, TypeError)):
        text, python_2_pattern, newer_patterns = message, PYTHON_2_ERRORS, NEWER_ERRORS
    else:
        return None
    for minor_version, pattern in newer_patterns.items():
        if sys.version_info[1] < minor_version and re.search(pattern, text):
            return f"it needs Python 3.{minor_version}, and this is Python {version}"
    if isinstance(error, SyntaxError):
        text = re.sub(r"""(["']).*?\1""", "''", text).partition("#")[0]
    return f"it is Python 2, and this is Python {version}" if re.search(python_2_pattern, text) else None


def list_integer_variables(frame: TracebackType, source_line: str) -> list[tuple[str, int]]:
    """Returns the integer variables that `source_line` names, with their values when it failed."""
    values = frame.tb_frame.f_locals
    names = dict.fromkeys(re.findall(r"(?<![.\w])[^\W\d]\w*", source_line.partition("#")[0]))
    variables = [(name, values[name]) for name in names if type(values.get(name)) is int and abs(values[name]) < 2**63]
    return variables[:MAX_VARIABLE_COUNT]
