import json
from pathlib import Path

import pytest

from chalkcheck.cli import run


class Course:
    """An empty working folder, and the command line run in it."""

    def __init__(self, capsys):
        self._capsys = capsys

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        text = Path(name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def run(self, *words):
        status = run(words)
        self.out, self.err = self._capsys.readouterr()
        return status

    def check(self, *words):
        """The exit status. The steps are left in `self.steps`."""
        status = self.run("check", "--format", "json", "--jobs", "1", *words)
        self.steps = json.loads(self.out)["steps"]
        return status

    @property
    def verdicts(self):
        return [step["verdict"] for step in self.steps]


@pytest.fixture
def course(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Course(capsys)
