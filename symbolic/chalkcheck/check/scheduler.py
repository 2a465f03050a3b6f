"""From steps to outcomes: from memory or the cache where these know the step, and otherwise in a worker."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import islice

from chalkcheck.check.audience import Audience
from chalkcheck.check.cache import Cache
from chalkcheck.check.digests import anonymous, anonymous_digest
from chalkcheck.check.findings import outcome_from
from chalkcheck.check.linker import link
from chalkcheck.check.pool import Interrupted, Workers, cores
from chalkcheck.check.settings import Settings
from chalkcheck.library.index import entry_at
from chalkcheck.steps import ALARMS, Origin, Outcome, Result, Role, Step, Verdict

JUDGE = "chalkcheck.check.judge:judge"

_PAUSE = 0.05  # seconds between looks at the audience
_MOMENT = 0.1  # seconds
_GRACE = 0.3  # seconds for which a step that nobody wants may go on, as a new worker would take that long
_SPARE = 500  # outcomes that are kept in memory beyond those of the latest check


def outcome_of(
    step: Step, workers: Workers, seconds: float, is_dropped: Callable[[], bool] = bool
) -> Outcome:
    """The outcome of a step if its premises are true. Whatever befalls the worker costs this step alone."""
    if not needs_judging(step):
        return _as_stated(step)
    try:
        outcome = workers.call(step, seconds, is_dropped)
    except Interrupted as cause:
        return Outcome(Verdict.OPEN, str(cause), interrupted=True)
    assert isinstance(outcome, Outcome)
    return outcome


def needs_judging(step: Step) -> bool:
    return step.role in (Role.CLAIM, Role.DISPROOF)


def _as_stated(step: Step) -> Outcome:
    verdict = Verdict.UNREAD if step.role is Role.UNREAD else Verdict.STATED
    return Outcome(verdict, step.remark or f"It is a {step.role}.")


class Scheduler:
    """Judges steps on all cores in the order in which they come, and steps that are alike only once."""

    def __init__(self, settings: Settings) -> None:
        self._seconds, self._cache, self._audience = settings.timeout, Cache(settings), Audience()
        self._workers, self._jobs = Workers(JUDGE), settings.jobs or cores()
        self._threads = ThreadPoolExecutor(self._jobs)
        self._guard = threading.Lock()
        self._outcomes: dict[str, Future[Outcome]] = {}  # by digest, the latest to be asked for last
        self._wanted: dict[str, Future[Outcome]] = {}  # those that this check has asked for
        self._by_step: dict[int, tuple[Step, Future[Outcome]]] = {}
        self._began = time.monotonic()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
        self._threads.shutdown()

    def begin(self, audience: Audience, *, retry: bool = True) -> None:
        """Drop what the last check left undone. With `retry`, steps that were cut short are tried again."""
        self._workers.warm_up()
        with self._guard:
            excess = max(len(self._outcomes) - len(self._wanted) - _SPARE, 0)
            self._outcomes = {
                digest: future
                for digest, future in islice(self._outcomes.items(), excess, None)
                if not (future.cancel() or (retry and future.done() and future.result().interrupted))
            }
            self._audience, self._wanted, self._by_step, self._began = audience, {}, {}, time.monotonic()

    def submit(self, step: Step) -> Future[Outcome]:
        """Its outcome if its premises are true."""
        if id(step) not in self._by_step:
            future = self._future(step) if needs_judging(step) else _known(_as_stated(step))
            self._by_step[id(step)] = step, future
        return self._by_step[id(step)][1]

    def give_way(self, steps: Sequence[Step]) -> None:
        """If these keep every core busy, do not compete with them for a moment."""
        waiting = [future for future in map(self.submit, steps) if not future.done()]
        if len(waiting) >= cores():
            wait(waiting, _MOMENT, FIRST_COMPLETED)

    def results(self, steps: Sequence[Step]) -> list[Result]:
        """The final results of steps whose premises are all among them."""
        while True:
            futures = list(map(self.submit, steps))
            self._await(futures)
            results = [result_of(step, future.result()) for step, future in zip(steps, futures, strict=True)]
            alarms = {result.step.key for result in results if result.outcome.verdict in ALARMS}
            wary = [_without(alarms, result) for result in results]
            if wary == list(steps):
                return link(results)
            steps = wary

    def _await(self, futures: Sequence[Future[Outcome]]) -> None:
        waiting = {each for each in futures if not each.done()}
        while waiting:
            self._audience.attend()
            if self._audience.progress:
                self._audience.progress(sum(map(Future.done, self._wanted.values())), len(self._wanted))
            waiting = wait(waiting, _PAUSE).not_done

    def _future(self, step: Step) -> Future[Outcome]:
        digest = anonymous_digest(step)
        with self._guard:
            future = self._outcomes.pop(digest, None)
            if future is None and (kept := self._cache.get(digest)):
                future = _known(outcome_from(kept))
            future = future or self._threads.submit(self._judge, step, digest)
            self._outcomes[digest] = self._wanted[digest] = future
        return future

    def _judge(self, step: Step, digest: str) -> Outcome:
        dropped = False

        def is_dropped() -> bool:
            nonlocal dropped
            with self._guard:
                if dropped := digest not in self._wanted and time.monotonic() > self._began + _GRACE:
                    self._outcomes.pop(digest, None)
                return dropped

        outcome = outcome_of(anonymous(step), self._workers, self._seconds, is_dropped)
        if not outcome.interrupted:
            self._cache.put(digest, outcome)
        with self._guard:
            if not dropped:  # A future holds on to all who waited for it, with all that they had read.
                self._outcomes[digest] = _known(outcome)
        return outcome


def _known(outcome: Outcome) -> Future[Outcome]:
    future = Future[Outcome]()
    future.set_result(outcome)
    return future


def result_of(step: Step, outcome: Outcome) -> Result:
    """The outcome of its anonymous twin, as its own."""
    if outcome.uses:
        keys = {str(position): premise.key for position, premise in enumerate(step.premises)}
        uses = (keys.get(use, use if entry_at(use) else "") for use in outcome.uses)
        outcome = replace(outcome, uses=tuple(dict.fromkeys(uses)))
    return Result(step, _with_its_alarm(step, outcome))


def _with_its_alarm(step: Step, outcome: Outcome) -> Outcome:
    """An alarm of form stands, unless the step is seen to be true or false as it is written."""
    if step.alarm is None or outcome.verdict in (Verdict.PROVED, Verdict.REFUTED):
        return outcome
    return Outcome(Verdict.SUSPECT, step.alarm.message, rule=step.alarm.rule)


def _without(alarms: set[str], result: Result) -> Step:
    """In notes, a formula with an alarm is no premise: a step that used one must try again."""
    step = result.step
    if step.origin is not Origin.NOTES or alarms.isdisjoint(result.outcome.uses):
        return step
    return replace(step, premises=tuple(premise for premise in step.premises if premise.key not in alarms))
