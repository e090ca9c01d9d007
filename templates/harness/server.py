"""Runs a Python solution on one input after another: `server.py STDOUT_FILE PROGRAM [FUNCTION [CLASS]]`.

Each line of standard input is a request, and gets one line of JSON in reply. `runner/session.rs` defines both.
"""

from __future__ import annotations

import contextlib
import faulthandler
import importlib
import io
import json
import os
import sys

from failures import VERSIONS_WITH_C_RECURSION_LIMIT, UnavailableInput, describe_failure
from loader import FunctionLoader, Source
from script_process import flush_stream, run_script
from tracer import encoded

# Importing `typing` takes as long as 100 inputs.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FRAMES_PER_PILE = 8
BASE_RECURSION_LIMIT = 1000
C_CALLS_PER_PILE = 16
# The default limit on C calls is enough for this many piles.
DEFAULT_MAX_PILE_COUNT = 50


class Server:
    def __init__(self, path: str, function_name: str = "", class_name: str = "") -> None:
        self.source = Source(path)
        self.loader = FunctionLoader(self.source, function_name, class_name) if function_name else None
        self.max_pile_count = DEFAULT_MAX_PILE_COUNT

    def raise_c_recursion_limit(self, pile_count: int) -> None:
        """There is no setting for this limit, but each call of `Py_LeaveRecursiveCall` allows one more level."""
        if sys.version_info[1] in VERSIONS_WITH_C_RECURSION_LIMIT and pile_count > self.max_pile_count:
            # Without `ctypes`, a program that reaches the limit cannot be checked.
            with contextlib.suppress(ImportError):
                leave_recursive_call = importlib.import_module("ctypes").pythonapi.Py_LeaveRecursiveCall
                for _ in range(C_CALLS_PER_PILE * (pile_count - self.max_pile_count)):
                    leave_recursive_call()
            self.max_pile_count = pile_count

    def handle_request(self, command: str, piles: list[int]) -> dict[str, Any] | str:
        if command == "reset":
            if self.loader:
                self.loader.unload_module()
            return "ready"
        command, _, forced_value = command.partition(":")
        recursion_limit = BASE_RECURSION_LIMIT + FRAMES_PER_PILE * len(piles)
        sys.setrecursionlimit(recursion_limit)
        self.raise_c_recursion_limit(len(piles))
        tracer = None
        try:
            self.source.prepare_imports()
            if command == "trace":
                tracer = self.source.create_tracer(int(forced_value) if forced_value else None)
            if not self.loader:
                return run_script(self.source, tracer)
            entry_point = self.loader.load_entry_point(tracer)
            # The module may have set a limit of its own, for shorter inputs than the problem allows.
            sys.setrecursionlimit(recursion_limit)
            answer = encoded(entry_point(list(piles)))
        except BaseException as error:
            if tracer:
                tracer.stop()
            if self.loader and isinstance(error, MemoryError):
                self.loader.unload_module()
            skipped_line = self.loader.skipped_input_line if self.loader else None
            return describe_failure(error, self.source, tracer, skipped_line)
        finally:
            if tracer:
                tracer.stop()
        return {"traced": [tracer.observed(), answer]} if tracer else {"answer": answer}


def hide_harness_modules() -> None:
    """Frees the names of this directory's modules for the program's own files."""
    harness_directory = sys.path.pop(0)
    for name, module in list(sys.modules.items()):
        if name != "__main__" and os.path.dirname(getattr(module, "__file__", None) or "") == harness_directory:
            del sys.modules[name]


def main() -> None:
    server = Server(*sys.argv[2:])
    stdout_descriptor = os.open(sys.argv[1], os.O_WRONLY | os.O_APPEND)
    sys.argv = [server.source.path]
    hide_harness_modules()
    faulthandler.enable()
    stdout = sys.stdout
    with open(os.dup(0)) as requests, open(os.dup(1), "w") as replies:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(UnavailableInput()))
        # A write-only descriptor makes every other way of reading standard input fail with EBADF.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 0)
        print(json.dumps("ready"), file=replies, flush=True)
        for request in requests:
            command, *piles = request.split()
            # The previous run may have closed or replaced standard output.
            os.dup2(stdout_descriptor, 1)
            if stdout.closed:
                stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
            sys.stdout = stdout
            reply = server.handle_request(command, [int(pile) for pile in piles])
            flush_stream(stdout)
            print(json.dumps(reply), file=replies, flush=True)


main()
