"""Persistent processes that can be killed, since nothing gentler stops z3 or Arb.

They are plain subprocesses. Unlike those of `multiprocessing`, they never import the caller's main module,
so they work from a notebook or from a script with no `__main__` guard.

Their limits count processor time, so that a busy machine makes a call slower and changes nothing else.
"""

import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from chalkcheck.check.worker import GREETING, received, send

MEGABYTE = 2**20
RETIRING_SIZE = 300 * MEGABYTE  # a worker that has grown to this is replaced between calls
MEMORY_LIMIT = 2048 * MEGABYTE  # and one that grows to this is stopped in the middle of a call
TRIES = 3  # how many workers a call may lose
PATIENCE = 10.0  # seconds for which a worker may be stopped or asleep

_PAUSE = 0.1  # seconds between looks at a worker
_TO_START = 0.4  # seconds, roughly
_QUEUEING = 30  # how much more patience a worker gets that is only waiting for a processor
_STARTING = 60  # seconds of processor time for a worker's imports, which no call pays for
_START = """import sys
sys.path[:0] = [folder for folder in sys.argv[2:] if folder not in sys.path]
from chalkcheck.check.worker import serve
serve(sys.argv[1])"""
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# z3 takes megabytes for each step. glibc is to keep them for the next, and not ask the system again.
_ENVIRONMENT |= dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(32 << 20))


class Interrupted(Exception):
    """A call gave no value. The message is a sentence that says why."""


class _Lost(Interrupted):
    """The worker died or stood still. That may be no fault of the call, unlike an exception or a limit."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Calls the function named "module:function" in other processes, one for each thread that is calling.

    The module is installed, or lies in one of the `folders`. If the function runs the user's own `programs`,
    they may print and sleep, and none is tried twice.
    """

    def __init__(self, function_name: str, folders: Sequence[Path] = (), *, programs: bool = False) -> None:
        self._programs = programs
        self._arguments = [function_name, *map(str, (Path(__file__).parents[2], *folders))]
        self._guard = threading.Condition()
        self._all: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._closed, self._may_wait = False, _TO_START

    def warm_up(self) -> None:
        """Start a worker, so that it does its imports while the caller prepares its work."""
        with self._guard:
            if not self._all:
                self._idle.append(self._start())

    def call(self, argument: object, seconds: float, is_dropped: Callable[[], bool] = bool) -> object:
        """The function's value, if it takes no more than so many seconds of processor time.

        `is_dropped` is asked from time to time whether the value is no longer wanted.
        """
        try:
            request = pickle.dumps((argument, seconds))
        except RecursionError:
            raise Interrupted("It is nested too deeply to be checked.") from None
        for _ in range(0 if self._programs else TRIES - 1):
            with suppress(_Lost):
                return self._try(request, seconds, is_dropped)
        return self._try(request, seconds, is_dropped)

    def close(self) -> None:
        """End every worker now. Calls that are under way are interrupted."""
        with self._guard:
            self._closed = True
            for worker in self._all:
                worker.kill()
            while self._idle:
                self._idle.pop().dismiss()

    def _try(self, request: bytes, seconds: float, is_dropped: Callable[[], bool]) -> object:
        worker, fit = self._take(), False
        try:
            value, failure, spent = worker.ask(request, seconds, is_dropped)
            fit = worker.size < RETIRING_SIZE
        finally:
            self._release(worker, fit)
        if spent > seconds:  # It ended between two looks, which must not be what decides.
            raise _out_of_time(seconds)
        if failure:
            raise Interrupted(f"The checker failed on it ({failure}).")
        return value

    def _start(self) -> "_Worker":
        if self._closed:
            raise Interrupted("The run was stopped.")
        worker = _Worker(self._arguments, self._programs)
        self._all.add(worker)
        return worker

    def _take(self) -> "_Worker":
        """No second worker is started until calls have waited for the first as long as that would take."""
        with self._guard:
            began = time.monotonic()
            self._guard.wait_for(lambda: self._idle or not self._all or self._closed, self._may_wait)
            self._may_wait = max(self._may_wait - (time.monotonic() - began), 0)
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
                self._guard.notify()
                return
            self._all.remove(worker)
        worker.dismiss()


class _Worker:
    def __init__(self, arguments: Sequence[str], programs: bool) -> None:
        self._patience = math.inf if programs else PATIENCE
        # -P keeps the working folder, where a course may have its own random.py, off the import path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if programs else subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
        )
        self._pid, self._ready = self._process.pid, False
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def size(self) -> int:
        try:
            return int(psutil.Process(self._pid).memory_info().rss)
        except psutil.Error:
            return 0

    def ask(self, request: bytes, seconds: float, is_dropped: Callable[[], bool]) -> Any:
        if not self._ready:  # It tells its own number, as the process that we started may be a launcher.
            self._pid, self._ready = self._reply(_STARTING, bool), True
        # In a thread, since a long request to a worker that is stopped would never be written.
        threading.Thread(target=self._send, args=(request,), daemon=True).start()
        return self._reply(seconds, is_dropped)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def dismiss(self) -> None:
        assert self._process.stdin is not None
        self.kill()
        with suppress(OSError):
            self._process.stdin.close()

    def _reply(self, seconds: float, is_dropped: Callable[[], bool]) -> Any:
        """Stillness is counted in looks, so none passes while the whole run is suspended."""
        began, _ = self._activity()
        latest, stillness = began, 0.0
        while True:
            with suppress(Empty):
                if (reply := self._replies.get(timeout=_PAUSE)) is None:
                    raise _cause_of_death(self._process.wait(), seconds)
                return pickle.loads(reply)
            if is_dropped():
                raise Interrupted("A newer edit made it stale.")
            used, runnable = self._activity()
            stillness = 0 if used > latest else stillness + _PAUSE / (_QUEUEING if runnable else 1)
            latest = used
            if used - began > seconds:
                raise _out_of_time(seconds)
            if self.size > MEMORY_LIMIT:
                raise Interrupted(f"The search outgrew {MEMORY_LIMIT // MEGABYTE} MB of memory.")
            if stillness > self._patience:
                raise _Lost(f"The process that was checking it stood still for {PATIENCE:g} s.")

    def _activity(self) -> tuple[float, bool]:
        """The processor time that it has used, and whether it wants more."""
        try:
            process = psutil.Process(self._pid)
            times = process.cpu_times()
            return times.user + times.system, process.status() == psutil.STATUS_RUNNING
        except psutil.Error:
            return 0, False

    def _send(self, request: bytes) -> None:
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):  # The worker has died, or has been dismissed.
            send(self._process.stdin, request)

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as pipe:
            if GREETING in pipe:  # Whatever Python printed as it started comes before this line.
                for reply in received(pipe):
                    self._replies.put(reply)
        self._replies.put(None)


def _out_of_time(seconds: float) -> Interrupted:
    return Interrupted(f"The clock stopped the search after {seconds:g} s of processor time.")


def _cause_of_death(status: int, seconds: float) -> Interrupted:
    if sys.platform != "win32" and status == -signal.SIGPROF:  # It ended itself, as we were slow to look.
        return _out_of_time(seconds)
    fate = (
        f"died (status {status})" if status >= 0 else f"was ended by a signal ({signal.strsignal(-status)})"
    )
    return _Lost(f"The process that was checking it {fate}.")
