"""Persistent processes that can be killed, since nothing gentler stops z3 or Arb.

They are plain subprocesses. Unlike those of `multiprocessing`, they never import the caller's main module,
so they work from a notebook or from a script with no `__main__` guard.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

import psutil

from chalkcheck.check.worker import GREETING, received, send

MEGABYTE = 2**20
RETIRING_SIZE = 300 * MEGABYTE  # a worker that has grown to this is replaced between calls
MEMORY_LIMIT = 2048 * MEGABYTE  # and one that grows to this is stopped in the middle of a call

_START = """import sys
if sys.argv[1] not in sys.path: sys.path.insert(0, sys.argv[1])
from chalkcheck.check.worker import serve
serve(sys.argv[2])"""
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Interrupted(Exception):
    """A call gave no value. The message is a sentence that says why."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Calls the function named "module:function" in other processes, one for each thread that is calling."""

    def __init__(self, function_name: str) -> None:
        self._function_name = function_name
        self._guard = threading.Lock()
        self._all: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._closed = False

    def warm_up(self, count: int = 1) -> None:
        """Start workers, so that they do their imports while the caller prepares its work."""
        with self._guard:
            while len(self._all) < count:
                self._idle.append(self._start())

    def call(self, argument: object, seconds: float) -> object:
        try:
            request = pickle.dumps((argument, seconds))
        except RecursionError:
            raise Interrupted("It is nested too deeply to be checked.") from None
        worker, fit = self._take(), False
        try:
            value, failure = pickle.loads(worker.ask(request, seconds))
            fit = worker.size < RETIRING_SIZE
        finally:
            self._release(worker, fit)
        if failure:
            raise Interrupted(f"The checker failed on it ({failure}).")
        return value

    def close(self) -> None:
        """End every worker now. Calls that are under way are interrupted."""
        with self._guard:
            self._closed = True
            for worker in self._all:
                worker.kill()
            while self._idle:
                self._idle.pop().dismiss()

    def _start(self) -> "_Worker":
        if self._closed:
            raise Interrupted("The run was stopped.")
        worker = _Worker(self._function_name)
        self._all.add(worker)
        return worker

    def _take(self) -> "_Worker":
        with self._guard:
            while self._idle:
                if (worker := self._idle.pop()).alive:
                    return worker
                self._all.remove(worker)
                worker.dismiss()
            return self._start()

    def _release(self, worker: "_Worker", fit: bool) -> None:
        with self._guard:
            if fit and not self._closed:
                self._idle.append(worker)
                return
            self._all.remove(worker)
        worker.dismiss()


class _Worker:
    def __init__(self, function_name: str) -> None:
        # -P keeps the working folder, where a course may have its own random.py, off the import path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2]), function_name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
        )
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def size(self) -> int:
        try:
            return int(psutil.Process(self._process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def ask(self, request: bytes, seconds: float) -> bytes:
        assert self._process.stdin is not None
        deadline = time.monotonic() + seconds
        with suppress(OSError):  # The worker has died, as `_listen` is about to tell.
            send(self._process.stdin, request)
        while (left := deadline - time.monotonic()) > 0:
            try:
                reply = self._replies.get(timeout=min(left, 0.1))
            except Empty:
                if self.size > MEMORY_LIMIT:
                    raise Interrupted(
                        f"The search outgrew {MEMORY_LIMIT // MEGABYTE} MB of memory."
                    ) from None
                continue
            if reply is None:
                raise Interrupted(f"The process that was checking it died (status {self._process.wait()}).")
            return reply
        raise Interrupted(f"The clock stopped the search after {seconds:g} s.")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def dismiss(self) -> None:
        assert self._process.stdin is not None
        self.kill()
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as pipe:
            if GREETING in pipe:  # Whatever Python printed as it started comes before this line.
                for reply in received(pipe):
                    self._replies.put(reply)
        self._replies.put(None)
