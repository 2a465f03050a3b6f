import json

import pytest

from chalkcheck.cli import run

SCRIPT = """
from sympy import exp
from chalkcheck import Eq, Proof, symbols

x = symbols("x")
proof = Proof("Bounds")
with proof.lemma("tangent"):
    proof.state(1 + x <= exp(x))
with proof.lemma("square"):
    proof.state(Eq((x + 1) ** 2, x**2 + 1))
"""

EXPERIMENT = """
from pathlib import Path
from chalkcheck.experiments import Curve, Figure, compare, experiment

@experiment
def halves():
    '''A half is small'''
    Path("ran").touch()
    yield compare("A half", "by hand", [("one case", 1 / DIVISOR, 1)], tightened=TIGHTENED)
    yield Figure("Title", "x", "y", "Caption", (Curve("line", range(2), [3, 4]),))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bounds.py").write_text(SCRIPT)
    return tmp_path


def stress(*words):
    return run(["stress", "--examples", "20", *words])


def declare(folder, divisor=2, tightened=False):
    text = EXPERIMENT.replace("DIVISOR", str(divisor)).replace("TIGHTENED", str(tightened))
    (folder / "trial.py").write_text(text)


@pytest.mark.parametrize(
    ("words", "status", "text"),
    [
        ([r"\ln x \le x - 1", "--assume", "x > 0"], 0, "tightest:"),
        (["-1 < x"], 1, "fails at: $x = -1$"),
        (["x < 5", "--assume", "x > 1", "--assume", "x < 0"], 3, "none met the assumptions"),
        (["bounds.py"], 0, "1 bound: 1 held."),
        (["bounds.py", "--only", "square"], 1, "bounds.py:10: square"),
    ],
)
def test_exit_status(words, status, text, capsys):
    assert stress(*words) == status
    assert text in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["missing.py"], "no such file"),
        (["bounds.py", "--only", "tangnet"], "did you mean 'tangent'?"),
        (["bounds.py", "--assume", "x > 0"], "--assume"),
        ([r"x \le \nonsense"], "nonsense"),
        (["x < 1", "--examples", "0"], "at least 1"),
    ],
)
def test_bad_usage(words, text, capsys):
    assert stress(*words) == 2
    assert text in capsys.readouterr().err


def test_a_folder_with_nothing_to_stress_is_an_error(folder):
    (folder / "empty").mkdir()
    assert stress("empty") == 2


def test_experiments_run_under_stress_and_not_under_check(folder, capsys):
    declare(folder)
    run(["check", "trial.py", "--no-cache"])
    assert not (folder / "ran").exists()
    capsys.readouterr()
    assert stress(".", "--format", "json") == 0
    step, declared = json.loads(capsys.readouterr().out)["experiments"]
    assert (step["title"], declared["name"], declared["title"]) == ("tangent", "halves", "A half is small")
    assert declared["findings"][0]["ratio"] == "0.5"
    assert declared["figures"][0]["curves"] == [{"label": "line", "x": [0, 1], "y": [3, 4], "bound": False}]


def test_a_tightened_bound_that_holds_fails_the_run(folder, capsys):
    declare(folder, tightened=True)
    assert stress("trial.py") == 1
    assert "held, but it should be broken" in capsys.readouterr().out


def test_an_experiments_exception_is_reported_at_its_line(folder, capsys):
    declare(folder, divisor=0)
    assert stress("trial.py") == 2
    assert "trial.py:9: ZeroDivisionError" in capsys.readouterr().err


def test_workers_find_what_one_process_does_and_a_step_that_they_lose_is_inconclusive(capsys, monkeypatch):
    monkeypatch.setattr("chalkcheck.check.stress._WORTH_PROCESSES", 1)
    assert stress("bounds.py", "--jobs", "1") == 0
    alone = capsys.readouterr().out
    assert (stress("bounds.py", "--jobs", "2"), capsys.readouterr().out) == (0, alone)
    monkeypatch.setattr("chalkcheck.check.pool._START", "raise SystemExit(9)")
    assert stress("bounds.py", "--jobs", "2") == 3
    assert "died (status 9)" in capsys.readouterr().out
