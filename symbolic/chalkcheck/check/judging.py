"""From steps to outcomes: by the cache where it knows the step, and otherwise in a worker."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from chalkcheck.check.cache import Cache
from chalkcheck.check.digests import exact_digest
from chalkcheck.check.findings import Progress, outcome_from
from chalkcheck.check.linker import link
from chalkcheck.check.settings import Settings
from chalkcheck.check.workers import Interrupted, Workers, cores
from chalkcheck.library.index import entry_at
from chalkcheck.steps import ALARMS, Origin, Outcome, Place, Result, Role, Step, Verdict

JUDGE = "chalkcheck.check.judge:judge"


def outcome_of(step: Step, workers: Workers, seconds: float) -> Outcome:
    """The outcome of a step if its premises are true. Whatever befalls the worker costs this step alone."""
    if step.role not in (Role.CLAIM, Role.DISPROOF):
        return _as_stated(step)
    try:
        outcome = workers.call(step, seconds)
    except Interrupted as cause:
        return Outcome(Verdict.OPEN, str(cause), interrupted=True)
    assert isinstance(outcome, Outcome)
    return outcome


def _as_stated(step: Step) -> Outcome:
    verdict = Verdict.UNREAD if step.role is Role.UNREAD else Verdict.STATED
    return Outcome(verdict, step.remark or f"It is a {step.role}.")


class Judges:
    """Judges steps on all cores from the moment they are submitted, and steps that are alike only once."""

    def __init__(self, settings: Settings, progress: Progress | None) -> None:
        self._seconds, self._cache, self._progress = settings.timeout, Cache(settings), progress
        self._workers = Workers(JUDGE)
        jobs = settings.jobs or cores()
        self._threads = ThreadPoolExecutor(jobs)
        self._by_digest: dict[str, Future[Outcome]] = {}
        self._by_step: dict[Step, Future[Outcome]] = {}
        self._finished: list[str] = []
        self._workers.warm_up(min(jobs, 2))  # An edit of one step changes the next one too.

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
        self._threads.shutdown()

    def submit(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if step.role in (Role.CLAIM, Role.DISPROOF) and step not in self._by_step:
                anonymous = _anonymous(step)
                digest = exact_digest(anonymous)
                if digest not in self._by_digest:
                    self._by_digest[digest] = self._threads.submit(self._judge, anonymous, digest)
                self._by_step[step] = self._by_digest[digest]
        self._tell_progress()

    def results(self, steps: Sequence[Step]) -> list[Result]:
        """The final results of steps whose premises are all among them."""
        while True:
            self.submit(steps)
            results = [Result(step, _with_its_alarm(step, self._outcome(step))) for step in steps]
            alarms = {result.step.key for result in results if result.outcome.verdict in ALARMS}
            wary = [_without(alarms, result) for result in results]
            if wary == list(steps):
                return link(results)
            steps = wary

    def _outcome(self, step: Step) -> Outcome:
        if step not in self._by_step:
            return _as_stated(step)
        outcome = self._by_step[step].result()
        keys = {str(position): premise.key for position, premise in enumerate(step.premises)}
        return replace(
            outcome,
            uses=tuple(dict.fromkeys(keys.get(use, use if entry_at(use) else "") for use in outcome.uses)),
        )

    def _judge(self, step: Step, digest: str) -> Outcome:
        if kept := self._cache.get(digest):
            outcome = outcome_from(kept)
        else:
            outcome = outcome_of(step, self._workers, self._seconds)
            if not outcome.interrupted:
                self._cache.put(digest, outcome)
        self._finished.append(digest)
        self._tell_progress()
        return outcome

    def _tell_progress(self) -> None:
        if self._progress:
            self._progress(len(self._finished), len(self._by_digest))


def _anonymous(step: Step) -> Step:
    """The step without a trace of where it stands, so that its outcome holds wherever it is moved."""
    premises = tuple(replace(premise, key=str(position)) for position, premise in enumerate(step.premises))
    nowhere = Place("", 0, "")
    return replace(
        step, key="", place=nowhere, label="", remark="", written="", premises=premises, alarm=None
    )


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
