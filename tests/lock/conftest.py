import json
from pathlib import Path
from typing import ClassVar

import pytest

from chalkcheck.check.digests import exact_digest
from chalkcheck.check.judge import judge
from chalkcheck.cli import run


class InProcess:
    """In place of the workers, which take a second to start. It judges no step twice, even for `lock`."""

    outcomes: ClassVar = {}

    def __init__(self, *_):
        self.warm_up = self.close = lambda *_: None

    def call(self, step, *_):
        if (digest := exact_digest(step)) not in self.outcomes:
            self.outcomes[digest] = judge(step)
        return self.outcomes[digest]


class Project:
    """An empty working folder, and the command line run in it."""

    def __init__(self, capsys):
        self._capsys = capsys

    def write(self, files):
        for name, text in files.items():
            Path(name).unlink() if text is None else Path(name).write_text(text, encoding="utf-8")

    def edit(self, name, *edits):
        text = Path(name).read_text(encoding="utf-8")
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        self.write({name: text})

    def run(self, *words):
        status = run((*words, "--jobs", "1"))
        self.out, self.err = self._capsys.readouterr()
        return status

    def lock(self, files, *paths):
        self.write(files)
        assert self.run("lock", *(paths or ["."])) == 0, self.err

    def failures(self, *paths):
        """The lines at which the check fails. Its steps are left in `self.steps` and `self.failed`."""
        status = self.run("check", "--format", "json", *(paths or ["."]))
        self.steps = json.loads(self.out)["steps"]
        self.failed = [step for step in self.steps if step["fails"]]
        assert status == bool(self.failed), self.err
        return [step["line"] for step in self.failed]

    def age_the_lock(self, change=lambda entry: None):
        """Make it one that another release wrote, which read every step into other terms."""
        lock = json.loads(Path("chalkcheck.lock").read_text(encoding="utf-8"))
        entries = [entry for entries in lock["files"].values() for entry in entries]
        pins = [entry["pin"] for entry in entries if "pin" in entry]
        for edition in (*lock["documents"].values(), *(pin["edition"] for pin in pins)):
            edition["checker"] = "of old"
        for entry in (*entries, *pins):
            entry.update({key: "of old" for key in ("context", "meaning") if key in entry})
            change(entry)
        self.write({"chalkcheck.lock": json.dumps(lock)})


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("chalkcheck.check.scheduler.Workers", InProcess)
    return Project(capsys)
