"""Tests from scripts and notes. Their names come from reading alone, so every xdist worker finds the same."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, chdir, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import pytest
from filelock import FileLock

from chalkcheck.check.findings import Account
from chalkcheck.check.lock.file import read_lock
from chalkcheck.check.review import Review
from chalkcheck.check.settings import load_settings
from chalkcheck.check.sources import find_sources, is_script
from chalkcheck.check.workspace import Workspace
from chalkcheck.messages import InputError, Message
from chalkcheck.report.plain import causes, harmless, is_news
from chalkcheck.report.text import describe
from chalkcheck.steps import Verdict

_OUTSIDE_THEOREMS = "other steps"


class ChalkcheckWarning(UserWarning):
    """What `chalkcheck check` would report without failing."""


class Course:
    """All that pytest was pointed at. It is checked at once, as the lock follows steps between files."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._folder = config.invocation_params.dir  # Other tests may change the working folder.

    @cached_property
    def _workspace(self) -> Workspace:
        """What is read to name the tests is not read again to check them."""
        with chdir(self._folder):
            return Workspace(load_settings())

    @cached_property
    def _sources(self) -> dict[Path, str]:
        named = [Path(argument.partition("::")[0]) for argument in self._config.args]
        with chdir(self._folder):
            try:
                settings = self._workspace.settings
                unasked = self._config.args_source is pytest.Config.ArgsSource.INVOCATION_DIR
                sources = find_sources((unasked and settings.paths) or named, settings)
            except InputError as error:
                raise pytest.UsageError(harmless(f"chalkcheck: {error}")) from None
            return {Path(source).resolve(): source for source in sources if not self._is_test_code(source)}

    def _is_test_code(self, source: str) -> bool:
        return any(map(Path(source).match, ("conftest.py", *self._config.getini("python_files"))))

    @cached_property
    def checked(self) -> tuple[Account, Review]:
        with chdir(self._folder), self._turn():
            try:
                return self._workspace.check(list(self._sources.values()), read_lock())
            except InputError as error:
                return Account(errors=(error.message,)), Review(())
            finally:
                self._workspace.close()  # Its workers would only wait while the other tests run.

    @cached_property
    def warnings(self) -> dict[str, list[Message]]:
        """By source. A warning about a file that is no test goes to those that read it, or else to all."""
        found: dict[str, list[Message]] = {source: [] for source in self._sources.values()}
        for warning in self.checked[1].warnings:
            owners = [warning.file] if warning.file in found else self._readers.get(warning.file, found)
            for source in owners:
                found[source].append(warning)
        return found

    @cached_property
    def _readers(self) -> dict[str, list[str]]:
        readers: dict[str, list[str]] = {}
        with chdir(self._folder):
            for source in self._sources.values():
                for file in self._workspace.reader.read(source).account.files:
                    readers.setdefault(file, []).append(source)
        return readers

    def _turn(self) -> AbstractContextManager[object]:
        """Under xdist, one worker checks on all cores while the others wait to find it in the cache."""
        if not hasattr(self._config, "workerinput") or not self._config.option.basetemp:
            return nullcontext()
        return FileLock(Path(self._config.option.basetemp).with_name("chalkcheck-turn"))

    def theorems(self, source: str) -> list[str]:
        with chdir(self._folder):
            intake = self._workspace.reader.read(source)
        labels = dict.fromkeys(step.label or _OUTSIDE_THEOREMS for step in intake.steps)
        return ["script"] if intake.account.errors else list(labels)

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Any:
        """pytest would run a file that is named as a test module or a doctest. Ours are neither."""
        others = yield
        source = self._sources.get(file_path.resolve())
        if source is None or (is_script(source) and not self.theorems(source)):
            return others
        return [Source.from_parent(parent, path=file_path, course=self, source=source)]


class Source(pytest.File):
    def __init__(self, *, course: Course, source: str, **node: Any) -> None:
        super().__init__(**node)
        self.course, self.source = course, source

    def collect(self) -> Iterator[pytest.Item]:
        for name in self.course.theorems(self.source) if is_script(self.source) else ["notes"]:
            yield Theorem.from_parent(self, name=name)


class Theorem(pytest.Item):
    """Or a whole file of notes."""

    funcargs: ClassVar[dict[str, object]] = {}  # pytest-lsp fails on a test that lacks it

    def runtest(self) -> None:
        assert isinstance(self.parent, Source)
        source, (account, reviewed) = self.parent.source, self.parent.course.checked
        if account.errors and source not in (*account.sources, *account.included):
            pytest.fail("\n".join(harmless(str(error)) for error in account.errors), pytrace=False)
        diagnostics = [
            each
            for each in reviewed.diagnostics
            if source in (each.finding.file, each.finding.document)
            and (not is_script(source) or (each.finding.label or _OUTSIDE_THEOREMS) == self.name)
        ]
        failures = list(map(describe, causes([each for each in diagnostics if each.fails])))
        remarks = [harmless(str(each)) for each in self.parent.course.warnings[source]]
        if reviewed.strict:
            failures, remarks = [*failures, *(f"warning: {remark}" for remark in remarks)], []
        for remark in (
            *remarks,
            *(describe(each) for each in diagnostics if is_news(each) and not each.fails),
        ):
            # Given a real place, Python would print that line of the notes, whatever it holds.
            warnings.warn_explicit(remark, ChalkcheckWarning, "chalkcheck", 0)
        if failures:
            pytest.fail("\n\n".join(failures), pytrace=False)
        if all(each.finding.outcome.verdict is Verdict.UNREAD for each in diagnostics):
            pytest.skip("no step could be read" if diagnostics else "no formulas to check")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"
