"""`chalkcheck context`: what the reader understood at a line."""

import pytest

from chalkcheck.cli import run

NOTES = r"""\section{One}
Define $q_t = \|g_t\|^2$.
\section{Two}
Let $\eta > 0$, and suppose that $g_t$ is whimsical.
Then \[ \eta q_t \ge \eta \|g_t\| \]
"""


@pytest.fixture
def context(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.tex").write_text(NOTES)
    return lambda place: (run(["context", place]), *capsys.readouterr())


def test_each_thing_is_shown_with_its_place(context):
    status, shown, _ = context("notes.tex:5")
    _, symbols, in_force, earlier, unparsed = shown.split("\n\n")
    assert status == 0
    assert "g: vector, indexed by an integer, as its norm is taken" in symbols
    assert in_force.splitlines()[1:] == [r"  \eta > 0  (line 4)"]
    assert r"q_t := \|g_t\|^2  (line 2)" in earlier
    assert "$g_t$ is whimsical  (line 4)" in unparsed


@pytest.mark.parametrize(
    ("place", "cause"),
    [("notes.tex", "a file and a line"), ("notes.tex:99", "no line 99"), ("lost.tex:1", "no such")],
)
def test_a_wrong_place_is_an_error(context, place, cause):
    status, _, complaint = context(place)
    assert status == 2
    assert cause in complaint
