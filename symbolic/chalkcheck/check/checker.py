"""One check of the sources that the cache does not know whole. Steps are judged while others are read."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING

from chalkcheck.check.audience import Audience
from chalkcheck.check.describing import Describer
from chalkcheck.check.findings import Account, Finding
from chalkcheck.check.lock.entries import Edition
from chalkcheck.check.lock.questions import Question
from chalkcheck.check.reading import Intake, Reader, premises_of
from chalkcheck.check.scheduler import Scheduler, result_of
from chalkcheck.files import relative
from chalkcheck.steps import ALARMS, Outcome, Result, Step, Verdict

if TYPE_CHECKING:
    from chalkcheck.script.load import Script

_NOT_YET = Outcome(Verdict.OPEN, "It has not been judged yet.")


@dataclass(frozen=True)
class Run:
    scripts: tuple["Script", ...]  # each after those that it imports
    results: tuple[Result, ...]  # in the same order as the account's findings
    account: Account


class Checker:
    def __init__(self, reader: Reader, scheduler: Scheduler, audience: Audience) -> None:
        self.reader, self._scheduler, self._audience = reader, scheduler, audience
        self._intakes: dict[str, Intake] = {}
        self._name_of = cache(relative)
        reader.heard = self._hear

    def start(self, source: str) -> Account:
        """Read a source and set its steps going. The account has no findings yet."""
        intake = self._intakes[source] = self.reader.read(source)
        watched = self._watched(intake.steps)
        self._hasten(source, watched)
        steps = {step.key: step for step in (*intake.borrowed, *intake.steps)}
        for step in (*premises_of(watched, steps), *steps.values()):
            self._scheduler.submit(step)
        return intake.account

    def finish(self, source: str) -> Run:
        intake = self._intakes.pop(source)
        steps = (*intake.borrowed, *intake.steps)
        known, watched = {step.key: step for step in steps}, self._watched(intake.steps)
        describer = Describer(source, known, intake.entries)

        def described(result: Result) -> Finding:
            return describer.finding(
                result, intake.pins.get(result.step.key), self.reader.fix(source, result)
            )

        if 0 < len(watched) < len(steps):
            first = self._scheduler.results((*watched, *premises_of(watched, known)))[: len(watched)]
            self._audience.found(list(map(described, first)))
        results = self._scheduler.results(steps)[len(intake.borrowed) :]
        self._audience.attend()
        findings = tuple(map(described, results))
        scripts = (intake.script,) if intake.script else ()
        return Run(scripts, tuple(results), replace(intake.account, findings=findings))

    def answers(self, questions: Sequence[Question], edition: Edition) -> Iterator[tuple[Question, bool]]:
        from chalkcheck.check.lock.answers import answers_to

        notes = self.reader.notes_in(questions[0].spot.document, edition.preambles)
        return answers_to(questions, edition, notes, self._scheduler)

    def _watched(self, steps: Sequence[Step]) -> list[Step]:
        return [step for step in steps if self._name_of(step.place.file) in self._audience.watched]

    def _hear(self, source: str, steps: Sequence[Step]) -> None:
        """These have just been read, and the rest of the notes has not."""
        lines = self._audience.watched
        edited = [x for x in steps if x.place.line in lines.get(self._name_of(x.place.file), ())]
        self._hasten(source, edited)
        self._scheduler.give_way(edited)
        for step in () if lines else steps:
            self._scheduler.submit(step)

    def _hasten(self, source: str, steps: Sequence[Step]) -> None:
        """The alarms that are known, those of form among them, are told at once, and others as they come."""
        futures = [(step, self._scheduler.submit(step)) for step in steps]
        waiting = [(step, future) for step, future in futures if not future.done()]
        self._announce(source, [result_of(step, x.result() if x.done() else _NOT_YET) for step, x in futures])
        for step, future in waiting:
            future.add_done_callback(partial(self._arrived, source, step))

    def _arrived(self, source: str, step: Step, judged: Future[Outcome]) -> None:
        if not judged.cancelled() and judged.result().verdict in ALARMS:
            self._announce(source, [result_of(step, judged.result())])

    def _announce(self, source: str, results: Sequence[Result]) -> None:
        alarms = [result for result in results if result.outcome.verdict in ALARMS]
        if alarms and not self._audience.is_stale():
            self._audience.found(list(map(Describer(source, {}).finding, alarms)))
