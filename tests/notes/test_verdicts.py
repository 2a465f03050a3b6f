"""Small documents, with the verdicts that are expected written beside their lines.

After `%:` come the verdicts of the line's steps, and then perhaps a proviso or the suggestion of the last.
"quiet" stands for any verdict that is no alarm.
"""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from chalkcheck.check.describing import wording_of
from chalkcheck.check.judge import judge
from chalkcheck.check.linker import link
from chalkcheck.messages import InputError
from chalkcheck.read.notes import read_notes
from chalkcheck.read.scope.sentences import SentenceReader
from chalkcheck.steps import ALARMS, Outcome, Result, Role, Verdict

DOCUMENTS = sorted(Path(__file__).with_name("documents").iterdir())
EXPECTED = re.compile(rf"%:((?: (?:{'|'.join(Verdict)}|quiet)\b)+) ?(.*?)(?: ?-->)?$")


def results(path):
    found = []
    for step in read_notes(path).steps:
        alarms = {each.step.key for each in found if each.outcome.verdict in ALARMS}
        step = replace(step, premises=tuple(each for each in step.premises if each.key not in alarms))
        unchecked = Outcome(Verdict.UNREAD if step.role is Role.UNREAD else Verdict.STATED, "")
        found.append(Result(step, judge(step) if step.role is Role.CLAIM else unchecked))
    return link(found)


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: path.name)
def test_verdicts(path):
    found, wrong = results(path), []
    for number, line in enumerate(path.read_text().split("\n"), 1):
        outcomes = [each.outcome for each in found if each.step.place.line == number]
        verdicts, detail = match.groups() if (match := EXPECTED.search(line)) else ("", "")
        quiet = "quiet" in verdicts
        seen = ["quiet" if quiet and each.verdict not in ALARMS else each.verdict for each in outcomes]
        if seen != verdicts.split() or (
            detail and detail not in (*outcomes[-1].provided, outcomes[-1].suggestion)
        ):
            wrong.append(
                f"{number}: {line}\n  {[(o.verdict.value, o.provided, o.suggestion) for o in outcomes]}"
            )
    assert not wrong, "\n".join(wrong)


def read(tmp_path, text, name="notes.tex"):
    (tmp_path / name).write_text(text)
    return read_notes(tmp_path / name)


def test_formulas_are_found_by_label(tmp_path):
    notes = read(
        tmp_path,
        r"\begin{theorem}\label{t} \[a^2 \ge 0\] \end{theorem} \begin{proof} \[b^2 \ge 0\] \end{proof}"
        r"\begin{equation}\label{e} c^2 \ge 0 > -1 \end{equation}",
    )
    assert [step.written for step in notes.labelled("t")] == [r"a^2 \ge 0"]
    assert [step.written for step in notes.labelled("e")] == [r"c^2 \ge 0", "0 > -1"]


def test_a_step_gets_only_the_context_that_bears_on_it(tmp_path):
    (step,) = read(tmp_path, r"Let $x > y$, $y > 1$ and $z > 0$. Then \[ x^2 > x \]").steps
    assert {symbol.name for fact in step.assumptions for symbol in fact.free} == {"x", "y"}


def test_an_assumption_that_cannot_be_read_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"notes.md:2: this assumption cannot be read"):
        read(tmp_path, "\n<!-- check: assume x > -->\n$$x^2 > 0$$", "notes.md")


def test_markdown_gets_its_own_kind_of_comment(tmp_path):
    (step,) = read(tmp_path, r"$$\sqrt{(y - 3)^2} = y - 3$$", "notes.md").steps
    assert judge(step).suggestion == r"<!-- check: assume y \ge 3 -->"


def test_a_sentence_that_never_ends_is_read_in_parts(tmp_path):
    (step,) = read(tmp_path, "With $x$ and " * 400 + r"then \[ x^2 \ge 0 \]").steps
    assert judge(step).verdict is Verdict.PROVED


def test_a_fault_in_the_reader_costs_one_sentence(tmp_path, monkeypatch):
    def faulty(reader):
        assert "oops" not in reader.sentence.words
        working(reader)

    working = SentenceReader.read
    monkeypatch.setattr(SentenceReader, "read", faulty)
    first, second = read(tmp_path, r"Oops, let \[ x = 2. \] Then \[ (x + 1)^2 = x^2 + 3x + 1. \]").steps
    assert (first.role, second.role) == (Role.UNREAD, Role.CLAIM)
    assert "chalkcheck failed" in first.remark
    assert judge(second).verdict is Verdict.OPEN


@pytest.mark.parametrize(
    ("said", "verdicts"), [("", ["open", "open"]), (r"Let $w^2 < v$.", ["proved", "proved"])]
)
def test_a_stepping_stone_is_checked_and_is_of_use_only_if_it_holds(tmp_path, said, verdicts):
    (path := tmp_path / "notes.tex").write_text(
        f"{said}\n% check: via w^2 \\le v\n\\[ w^2 + 1 \\le v + 1 \\]"
    )
    assert [each.outcome.verdict for each in results(path)] == verdicts


def test_an_integral_with_no_limits_is_reported_in_its_own_letter(tmp_path):
    (step,) = read(tmp_path, r"\[ \int p(x) f(x)\,dx \le \int p(x) g(x)\,dx \]").steps
    claim, assumptions, *_ = wording_of(step)
    assert (claim, assumptions) == (r"\int p(x) f(x) \, dx \le \int p(x) g(x) \, dx", ())
    assert judge(step).needs == (r"f(x) \le g(x)",)


@pytest.mark.parametrize(
    "formula",
    [
        r"\sum_{x \in S} f(x) \le |S| M",
        r"\int_0^1 f(x)\,dx \le \int_0^1 g(x)\,dx",
        r"\sum_{i=1}^n f_i \le n M",
    ],
)
def test_the_comment_that_is_suggested_for_a_leap_supplies_it(tmp_path, formula):
    (step,) = read(tmp_path, rf"\[ {formula} \]").steps
    (helped,) = read(tmp_path, f"{judge(step).suggestion}\n\\[ {formula} \\]").steps
    assert judge(helped).verdict in ("proved", "conditional")
