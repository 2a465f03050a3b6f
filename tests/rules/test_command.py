"""An alarm of form on a formula that is no step, from the command line."""

import json
from pathlib import Path

import pytest

from chalkcheck.cli import run

NOTES = "The total is $\\sum_{i=1}^n x_j$.\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.tex").write_text(NOTES + "Define \\[ m := 2. \\]\n")


def test_it_is_listed_among_the_steps_and_fails(capsys):
    assert run(["check", "notes.tex", "--format", "json"]) == 1
    alarm, definition = json.loads(capsys.readouterr().out)["steps"]
    assert (alarm["role"], alarm["verdict"], alarm["rule"]) == ("mention", "suspect", "unused-binder")
    assert (alarm["fix"]["column"], alarm["fix"]["text"], definition["rule"]) == (21, "j", None)


def test_the_lock_holds_it_but_not_another():
    assert run(["lock", "notes.tex"]) == run(["check", "notes.tex"]) == 0
    Path("notes.tex").write_text(Path("notes.tex").read_text() + "So is $\\prod_{k=1}^m y_t$.\n")
    assert run(["check", "notes.tex"]) == 1


def test_the_settings_turn_it_off_though_the_cache_has_it():
    assert run(["check", "notes.tex"]) == 1
    Path("chalkcheck.toml").write_text('ignore = ["unused-binder"]')
    assert run(["check", "notes.tex"]) == 0


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("chalkcheck.toml", 'ignore = ["unused-bindr"]'),
        ("notes.tex", "% check: ignore unused-bindr\n" + NOTES),
    ],
)
def test_an_unknown_rule_is_an_error(file, text, capsys):
    Path(file).write_text(text)
    assert run(["check", "notes.tex"]) == 2
    assert "unknown rule 'unused-bindr'; did you mean 'unused-binder'?" in "".join(capsys.readouterr())
