"""Runs a script as `__main__` in a forked process, with one input on standard input."""

from __future__ import annotations

import atexit
import contextlib
import gc
import json
import os
import sys
import threading

from failures import describe_failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn, TextIO

    from loader import Source
    from tracer import Tracer


def run_script(source: Source, tracer: Tracer | None) -> dict[str, Any] | str:
    """The runner has written the input to `stdin` in the workspace, and reads the answer from standard output."""
    workspace = os.path.dirname(source.directory)
    code = source.compile_module(tracer is not None, by_statement=False)[0]
    with (
        open(os.path.join(workspace, "stdin"), "rb", 0) as stdin,
        open(os.path.join(workspace, "reply"), "w+") as reply,
    ):
        # Collections in the child then skip the parent's objects, and leave their pages shared.
        gc.freeze()
        process_id = os.fork()
        if process_id == 0:
            os.dup2(stdin.fileno(), 0)
            run_child(source, code, tracer, reply)
        _, status = os.waitpid(process_id, 0)
        reply.seek(0)
        failure_or_trace = reply.read()
        has_read_input = stdin.tell() > 0
    result: dict[str, Any] | str = json.loads(failure_or_trace or "null") or {"exited": status}
    return {"script": [result, has_read_input]}


def run_child(source: Source, code: Any, tracer: Tracer | None, reply_file: TextIO) -> NoReturn:
    process_id = os.getpid()
    errors: list[BaseException] = []
    exit_code = 0
    try:
        sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
        vars(sys)["__stdin__"] = sys.stdin
        threading.excepthook = lambda arguments: errors.extend(filter(None, [arguments.exc_value]))
        namespace = vars(source.create_module("__main__"))
        if tracer:
            tracer.start(namespace)
        try:
            exec(code, namespace)
        except BaseException as error:
            errors.append(error)
        # The interpreter's steps at exit. Its full finalisation would triple the time of a run.
        vars(threading)["_shutdown"]()
        atexit._run_exitfuncs()
        if tracer:
            tracer.stop()
        failure = next((error for error in errors if not isinstance(error, SystemExit) or error.code), None)
        reply: dict[str, Any] | str | None = {"traced": [tracer.observed(), None]} if tracer else None
        if failure:
            reply = describe_failure(failure, source, tracer)
        flush_stream(sys.stdout)
        # A file object that the script never closed is flushed when it is collected.
        errors.clear()
        namespace.clear()
        gc.collect()
        flush_stream(sys.stdout)
        flush_stream(sys.__stdout__)
        if reply and os.getpid() == process_id:
            print(json.dumps(reply), file=reply_file, flush=True)
    except BaseException:
        exit_code = 1
    os._exit(exit_code)


def flush_stream(stream: Any) -> None:
    """The program may have closed or replaced `stream`, or passed the limit on output."""
    with contextlib.suppress(OSError, ValueError, AttributeError):
        stream.flush()
