"""One claim, decided on the spot."""

import atexit
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from chalkcheck.check.describing import Describer
from chalkcheck.check.findings import Finding
from chalkcheck.check.pool import Workers
from chalkcheck.check.scheduler import JUDGE, outcome_of
from chalkcheck.check.settings import Settings
from chalkcheck.steps import Result


def finding_for(claim: str, assume: Sequence[str], settings: Settings) -> Finding:
    workers = _workers_of(os.getpid())
    workers.warm_up()
    from chalkcheck.read.query import query_step  # The worker starts while the grammar loads.

    step = query_step(claim, assume)
    step = replace(step, written=claim)
    return Describer("", {}).finding(Result(step, outcome_of(step, workers, settings.timeout)))


@cache
def _workers_of(process: int) -> Workers:
    """A forked process must not share the pipes of its parent's workers."""
    workers = Workers(JUDGE)

    @atexit.register
    def close() -> None:
        if os.getpid() == process:
            workers.close()

    return workers
