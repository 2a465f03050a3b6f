"""The inside of a worker process: call one function on each request that arrives, and send back its value."""

import gc
import os
import pickle
import pkgutil
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import IO

from chalkcheck.check.memos import forget_formulas

_MOST_CALLS = 200  # after which a worker forgets the formulas that it has met
GREETING = b"chalkcheck worker\n"
_GRACE = 2  # seconds of processor time past its limit after which a worker ends itself


def send(pipe: IO[bytes], payload: bytes) -> None:
    pipe.write(len(payload).to_bytes(8) + payload)
    pipe.flush()


def received(pipe: IO[bytes]) -> Iterator[bytes]:
    """Each whole payload, until the other end goes away."""
    while len(header := pipe.read(8)) == 8:
        payload = pipe.read(size := int.from_bytes(header))
        if len(payload) == size:
            yield payload


def serve(function_name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends its workers
    sys.setrecursionlimit(4000)
    gc.set_threshold(2000, 1000)  # Most cycles die young, and are freed fastest while still in the cache.
    incoming, outgoing = _take_pipes()
    outgoing.write(b"\n" + GREETING)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    with suppress(Exception):  # Import ahead of the first request, whose reply will tell of any failure.
        pkgutil.resolve_name(function_name)
    gc.freeze()  # What was imported lasts.
    send(outgoing, pickle.dumps(os.getpid()))
    for calls in count(1):
        send(outgoing, _answer(function_name, requests.get()))
        if calls % _MOST_CALLS == 0:
            forget_formulas()
            gc.unfreeze()
        gc.collect()
        gc.freeze()  # What outlives a call is in a cache, and has no cycles to look for again.


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes out of reach of `print`, and of libraries that write to the descriptors themselves."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes


def _listen(incoming: IO[bytes], requests: SimpleQueue[bytes]) -> None:
    for request in received(incoming):
        requests.put(request)
    os._exit(0)  # The pipe closes when the parent ends, however it ends.


def _answer(function_name: str, request: bytes) -> bytes:
    """The value, what went wrong if there is none, and the processor time that it took."""
    began = time.thread_time()
    try:
        argument, seconds = pickle.loads(request)
        _end_after(seconds + _GRACE)
        value = pkgutil.resolve_name(function_name)(argument)
        return pickle.dumps((value, "", time.thread_time() - began))
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        summary = f"{type(error).__name__}: {error}".splitlines()[0][:200]
        failure = f"{summary}, in {os.path.basename(frame.filename)}:{frame.lineno}"
        return pickle.dumps((None, failure, time.thread_time() - began))
    finally:
        _end_after(0)


def _end_after(seconds: float) -> None:
    """An orphan stuck in C code may never let `_listen` run, so the system ends it. 0 calls that off."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
