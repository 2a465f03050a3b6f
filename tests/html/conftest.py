import io
from contextlib import chdir, redirect_stdout
from dataclasses import replace

import pytest

from chalkcheck.check.describing import Describer
from chalkcheck.check.reading import Reader
from chalkcheck.check.review import review
from chalkcheck.check.settings import Settings
from chalkcheck.cli import run
from chalkcheck.report.html import html_report
from chalkcheck.steps import Outcome, Result, Verdict


@pytest.fixture(scope="session")
def checked():
    """Writes files into a folder, and gives the page of `chalkcheck check` there."""

    def checked(folder, files, *options):
        for name, text in files.items():
            (folder / name).write_text(text, "utf-8")
        with chdir(folder), redirect_stdout(io.StringIO()) as output:
            run(["check", ".", "--format", "html", "--jobs", "1", *options])
        return output.getvalue()

    return checked


@pytest.fixture
def unjudged(tmp_path, monkeypatch):
    """Gives the page of one file with every step open, which costs no proof search."""
    monkeypatch.chdir(tmp_path)

    def unjudged(text, name="notes.tex", edited=None):
        (tmp_path / name).write_text(text, "utf-8")
        intake = Reader(Settings()).read(name)
        assert not intake.account.errors
        describer = Describer(name, {step.key: step for step in intake.steps})
        findings = [
            describer.finding(Result(step, Outcome(Verdict.OPEN, "Untried."))) for step in intake.steps
        ]
        if edited is not None:
            (tmp_path / name).write_text(edited, "utf-8")
        return html_report(review(replace(intake.account, findings=tuple(findings)), None), [name])

    return unjudged
