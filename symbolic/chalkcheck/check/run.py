"""From paths to results. Steps are judged in the background while later sources are still being read."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from chalkcheck.check.describing import Describer
from chalkcheck.check.findings import Account, Progress, combined
from chalkcheck.check.judging import Judges
from chalkcheck.check.reading import Intake, Reader
from chalkcheck.check.settings import Settings
from chalkcheck.check.sources import find_sources, in_reading_order
from chalkcheck.steps import Result

if TYPE_CHECKING:
    from chalkcheck.script.load import Script


@dataclass(frozen=True)
class Run:
    scripts: tuple["Script", ...]  # each after those that it imports
    results: tuple[Result, ...]  # in the same order as the account's findings
    account: Account


def check_paths(paths: Sequence[str | Path], settings: Settings, progress: Progress | None = None) -> Run:
    """Read everything afresh, for callers that need terms. `account_of` is quicker where text will do."""
    sources = find_sources(paths, settings)
    with closing(Checker(settings, progress)) as checker:
        runs = [checker.finish(source) for source in in_reading_order(sources, checker.start)]
    return Run(
        scripts=tuple(script for run in runs for script in run.scripts),
        results=tuple(result for run in runs for result in run.results),
        account=combined([run.account for run in runs]),
    )


class Checker:
    def __init__(self, settings: Settings, progress: Progress | None) -> None:
        self._reader = Reader(settings)
        self._intakes: dict[str, Intake] = {}
        self._judges = Judges(settings, progress)

    def close(self) -> None:
        self._judges.close()

    def start(self, source: str) -> Account:
        """Read a source and set its steps going. The account has no findings yet."""
        intake = self._intakes[source] = self._reader.read(source)
        self._judges.submit((*intake.borrowed, *intake.steps))
        return intake.account

    def finish(self, source: str) -> Run:
        intake = self._intakes.pop(source)
        steps = (*intake.borrowed, *intake.steps)
        results = self._judges.results(steps)[len(intake.borrowed) :]
        describer = Describer(source, {step.key: step for step in steps}, intake.entries)
        findings = tuple(
            describer.finding(each, intake.pins.get(each.step.key), self._reader.fix(source, each))
            for each in results
        )
        scripts = (intake.script,) if intake.script else ()
        return Run(scripts, tuple(results), replace(intake.account, findings=findings))
