"""A document is written here as lines of "verdict: claim", with perhaps "| proviso" and "@ label"."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from chalkcheck.check.findings import Account, Finding
from chalkcheck.check.lock.file import LOCK_FILE, entry_of, read_lock, write_lock
from chalkcheck.check.review import review, updated
from chalkcheck.messages import InputError
from chalkcheck.report.plain import summary
from chalkcheck.steps import Origin, Outcome, Role, Verdict

SQUARE = "(a + b)^2 = a^2 + 2 a b + b^2"
SLIP = "(a + b)^2 = a^2 + 3 a b + b^2"
LOGARITHM = r"\ln x \le x - 1"
REGRET = r"R_T \le \sqrt{K T}"
FIRST, LAST = r"proved: \sin t \le 1", r"proved: e^u > 0"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def account(*lines, file="notes.tex", context=""):
    Path(file).touch()
    findings = [finding(file, number, line, context) for number, line in enumerate(lines, 1)]
    return Account((file,), tuple(findings))


def finding(file, number, line, context, premises="p"):
    verdict, claim, proviso, label = re.fullmatch(r"(\w+): (.*?)(?: \| (.*?))?(?: @ (.*))?", line).groups("")
    letters = list(dict.fromkeys(re.findall(r"\b[a-zA-Z]\b", claim)))
    shape = re.sub(r"\b[a-zA-Z]\b", lambda found: f"#{letters.index(found[0])}", claim)
    outcome = Outcome(Verdict(verdict), "", (proviso,) if proviso else ())
    place = (file, number, claim, file, Origin.NOTES, Role.CLAIM, label, claim)
    return Finding(*place, claim, outcome, (), (), (), shape, shape + context, premises, claim, None)


def failures(before, after, context="changed"):
    reviewed = review(account(*after, context=context), updated([], account(*before)))
    return [each.finding.line for each in reviewed.diagnostics if each.fails]


@pytest.mark.parametrize(
    "verdict", ["conditional", "tested", "refuted", "suspect", "stated", "open", "unread"]
)
@pytest.mark.parametrize("claim", [SQUARE, SLIP])
def test_a_proved_step_may_not_get_worse(verdict, claim):
    assert failures([FIRST, f"proved: {SQUARE}", LAST], [FIRST, f"{verdict}: {claim} | a > 0", LAST]) == [2]


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        pytest.param(
            [f"proved: {SQUARE}", FIRST, LAST], [FIRST, LAST, f"open: {SLIP}"], [3], id="moved slip"
        ),
        pytest.param([f"proved: {SQUARE} @ eq"], [FIRST, f"open: {REGRET} @ eq", LAST], [2], id="label"),
        pytest.param([f"proved: {SQUARE}"], ["open: (a + b)^2 = 4 c d e f g h k m"], [1], id="one side kept"),
        pytest.param(
            [f"proved: {SQUARE}", f"stated: {SQUARE}"],
            [f"open: {SLIP}", f"proved: {SQUARE}"],
            [1],
            id="a copy",
        ),
        pytest.param(
            [f"proved: {SQUARE}"], [f"proved: {SQUARE}", f"suspect: {REGRET}"], [2], id="a new alarm"
        ),
        pytest.param(
            [f"refuted: {SLIP}"], [f"refuted: {SLIP}", f"refuted: {SLIP}"], [2], id="a second alarm"
        ),
        pytest.param(["refuted: 1 + 1 = 3"], ["refuted: 1 + 1 = 4"], [1], id="another alarm"),
        pytest.param([r"suspect: \mu \le \nu"], [r"suspect: \mu \le \mu"], [1], id="no renaming"),
        pytest.param([r"suspect: \mu^{2 \nu} = 1"], [r"suspect: \mu^2 \nu = 1"], [1], id="other brackets"),
        pytest.param(
            [r"proved: 2 x y \le x^2 + y^2"],
            [r"proved: 2 x y \le \max(p, q)", r"open: \max(p, q) \le x^2 + y^2"],
            [2],
            id="a link put in",
        ),
        pytest.param(
            ["open: p q r = f(x) + 1", "proved: f(x) + 1 = 1 + f(x)"],
            [r"unread: p q r = f(x) + 1 = 1 + f(x) \oops"],
            [1],
            id="a broken display",
        ),
        pytest.param(
            [f"conditional: {LOGARITHM} | x > 0"], [f"conditional: {LOGARITHM} | x > 1"], [1], id="proviso"
        ),
    ],
)
def test_slips_fail(before, after, lines):
    assert failures(before, after) == lines


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param([FIRST, f"refuted: {SLIP}", LAST], [LAST, FIRST, f"refuted: {SLIP}"], id="moved"),
        pytest.param([FIRST, f"proved: {SQUARE}", LAST], [FIRST, LAST], id="deleted"),
        pytest.param([f"proved: {SQUARE}"], [f"open: {SLIP}", f"proved: {SQUARE}"], id="a new open step"),
        pytest.param([FIRST, f"proved: {SQUARE}", LAST], [FIRST, f"open: {REGRET}", LAST], id="replaced"),
        pytest.param([f"proved: {SQUARE}"], ["proved: (a + b)^2 = a^2 + b^2 + 2 a b"], id="a correct edit"),
        pytest.param([f"open: {SQUARE}"], [f"unread: {SLIP}"], id="never proved"),
        pytest.param([f"suspect: {SLIP}"], [f"suspect: {SLIP.replace('b', 'c')}"], id="renamed alarm"),
        pytest.param(
            [f"conditional: {LOGARITHM} | x > 0"],
            [r"conditional: \ln y \le y - 1 | y > 0"],
            id="renamed proviso",
        ),
        pytest.param(
            [r"conditional: \ln \mu \le \mu - 1 | \mu > 0"],
            [r"conditional: \ln \kappa \le \kappa - 1 | \kappa > 0"],
            id="renamed to a letter that is read otherwise",
        ),
        pytest.param(
            [f"open: {REGRET}", f"conditional: {LOGARITHM} | {REGRET}"],
            [f"open: {REGRET} + 0", f"conditional: {LOGARITHM} | {REGRET} + 0"],
            id="an edited premise",
        ),
        pytest.param(
            [f"proved: {SQUARE}", FIRST, f"stated: {SQUARE}", LAST],
            [f"proved: {SQUARE}", f"stated: {SQUARE}", FIRST, LAST],
            id="copied upwards",
        ),
        pytest.param(
            [FIRST, f"proved: {SQUARE}", LAST, f"stated: {SQUARE}"],
            [f"proved: {SQUARE}", FIRST, f"stated: {SQUARE}", LAST],
            id="a repeat and its proof swapped",
        ),
        pytest.param(
            ["proved: (p + q) r = p r + q r", r"open: p r + q r \le 1"],
            [r"open: (p + q) r \le 1"],
            id="a link taken out",
        ),
    ],
)
def test_harmless_edits_pass(before, after):
    assert failures(before, after) == []


def test_an_unchanged_step_keeps_its_locked_verdict_on_a_slow_machine_and_a_changed_one_does_not():
    lock = updated([], account(f"proved: {SQUARE}"))

    def stopped(claim):
        slow = account(f"open: {claim}")
        outcome = Outcome(Verdict.OPEN, "The clock stopped it.", interrupted=True)
        return replace(slow, findings=(replace(slow.findings[0], outcome=outcome),))

    assert review(stopped(SQUARE), lock).diagnostics[0].finding.outcome.verdict == "proved"
    assert updated(lock, stopped(SQUARE))[0].verdict == "proved"
    assert (review(stopped(SQUARE), lock).status, review(stopped(SLIP), lock).status) == (0, 1)


@pytest.mark.parametrize(
    ("verdict", "rests_on", "status"),
    [("proved", (), 0), ("proved", ("hypothesis",), 1), ("conditional", (), 1)],
)
def test_a_change_of_premises_matters_only_to_a_step_that_took_one_on_trust(verdict, rests_on, status):
    Path("notes.tex").touch()
    before = finding("notes.tex", 1, f"{verdict}: {SQUARE}", "")
    lock = [entry_of(replace(before, outcome=replace(before.outcome, rests_on=rests_on), grounds=("g",)))]
    after = finding("notes.tex", 1, f"open: {SQUARE}", "", premises="others")
    assert review(Account(("notes.tex",), (after,)), lock).status == status
    moved = replace(finding("notes.tex", 2, f"open: {REGRET}", ""), offers=("g",))
    assert review(Account(("notes.tex",), (after, moved)), lock).status == 0


def test_steps_are_followed_into_a_renamed_file():
    lock = updated([], account(f"proved: {SQUARE}", "refuted: 1 = 2", file="old.tex"))
    Path("old.tex").unlink()
    assert review(account(f"proved: {SQUARE}", "refuted: 1 = 2"), lock).status == 0
    assert review(account(f"open: {SLIP}", "refuted: 1 = 2"), lock).status == 1


def test_a_file_that_is_gone_is_unlocked_only_with_its_folder_or_its_successor():
    lock = updated([], account(f"proved: {SQUARE}", file="old.tex"))
    Path("old.tex").unlink()

    def files(line, path):
        return {entry.file for entry in updated(lock, account(line), [path])}

    assert files(FIRST, "notes.tex") == {"notes.tex", "old.tex"}
    assert files(FIRST, ".") == files(f"proved: {SQUARE}", "notes.tex") == {"notes.tex"}


def test_an_alarm_is_held_though_a_later_version_reads_it_into_another_term():
    lock = [replace(entry, shape="of old") for entry in updated([], account(f"refuted: {SLIP}"))]
    assert review(account(f"refuted: {SLIP}"), lock).status == 0


@pytest.mark.parametrize("verdict", ["suspect", "refuted"])
def test_alarms_fail_without_a_lock(verdict):
    assert review(account(f"{verdict}: {SLIP}"), None).status == 1


def test_the_file_is_sorted_keeps_other_files_and_reads_back():
    write_lock(updated([], account(LAST, f"conditional: {LOGARITHM} | x > 0 @ eq:log", file="b.tex")))
    write_lock(updated(read_lock(), account(FIRST, file="a.tex")))
    assert list(json.loads(Path(LOCK_FILE).read_text())["files"]) == ["a.tex", "b.tex"]
    expected = finding("b.tex", 2, f"conditional: {LOGARITHM} | x > 0 @ eq:log", "")
    assert vars(read_lock()[2]) == vars(entry_of(expected))
    assert sorted(path.name for path in Path().iterdir()) == ["a.tex", "b.tex", LOCK_FILE]


def test_the_first_format_is_read_and_written_as_it_was_released():
    released = Path(__file__).with_name("version_1.lock").read_text("utf-8")
    Path(LOCK_FILE).write_bytes(released.replace("\n", "\r\n").encode("utf-8-sig"))
    write_lock(read_lock())
    assert Path(LOCK_FILE).read_bytes().decode() == released


def test_the_summary_counts_what_the_lock_has_lost_and_what_it_lacks():
    reviewed = review(account(FIRST, f"proved: {REGRET}"), updated([], account(f"proved: {SQUARE}", FIRST)))
    assert "Gone since the lock: 1 established step. Not yet in the lock: 1 " in summary(reviewed)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        (lambda text: "<<<<<<< HEAD\n" + text, "lock:1: damaged"),
        (lambda text: text[:-20], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: "[" * 10**5, "damaged"),
        (lambda text: text.replace("proved", "true"), "damaged"),
        (lambda text: text.replace('"claim"', '"clam"'), "'claim' is missing"),
        (lambda text: text.replace('"claim"', '"label": 3, "claim"'), "3 is out of place"),
    ],
)
def test_a_damaged_lock_is_a_clear_error(damage, cause):
    write_lock(updated([], account(FIRST)))
    Path(LOCK_FILE).write_text(damage(Path(LOCK_FILE).read_text()))
    with pytest.raises(InputError, match=cause):
        read_lock()
