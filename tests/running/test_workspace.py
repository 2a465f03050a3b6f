"""What a workspace keeps from one check to the next never changes a result."""

import gc
import pickle
import random
import re
import threading
import weakref
from contextlib import suppress
from pathlib import Path

import generated_course
import pytest

from chalkcheck.check.audience import Audience, Stale
from chalkcheck.check.digests import exact_digest
from chalkcheck.check.pool import Interrupted
from chalkcheck.check.portions.packing import Unpacker
from chalkcheck.check.reading import Reader
from chalkcheck.check.settings import Settings
from chalkcheck.check.shelves import Shelves
from chalkcheck.check.workspace import Workspace
from chalkcheck.files import as_typed
from chalkcheck.steps import Outcome, Verdict

# Sections that bear on one another in every way that the reader knows.
SECTIONS = [
    r"\section{A} Throughout, assume that $c > 0$.",
    r"\section{B} Let $g(u) = u^2 + 1$. Then \[ g(2) = 5. \label{eq:five} \]",
    r"\section{C} By \eqref{eq:five}, \[ 2 g(2) = 10 c^0 \le c + 11. \]",
    r"\section{D} \begin{lemma}\label{lem:d} Let $x > 1$. Then \[ \log x \le x^2. \] \end{lemma}",
    r"\section{E} \begin{proof}[Proof of \ref{lem:d}] \[ \log x \le x - 1 \le x^2. \] \end{proof}",
    r"\section{F} Let $v \in \mathbb{R}^d$ and let $Y$ be a random variable. \[ \|v\|^2 \ge 0 \]",
    r"\section{G} Now \[ v^\top v + \mathbb{E}[Y^2] \ge \mathbb{E}[Y]^2 + h(c - 1) \]",
    r"\chapter{H} Suppose that $y \ge 2$ is large. \[ h(y) \le \log y + 3 \]",
    r"\section{I} We say that $Z$ is \emph{tame} if $|Z| \le 4$. Write $s = y + 2$.",
    r"\section{J} Let $W$ be tame. \[ W^2 + s + g(2) \le 16 + h(y) + \log y \] \[ \sum_{i=1}^n a_i = = 1 \]",
    "\\section{K}\n% check: ignore dangling-sign\n% check: via y \\ge 1\n\\[ y^2 + \\ge 1 \\]",
    r"\section{L} Logs are to base 2. Theorem. If $z > 2$ then $\log z > 1$. Proof. $\log 2 = 1 = 2 - 1$.",
    r"\section{O} Let $U \sim \mathcal{N}(0, 1)$. Then \[ H(Y) \ge 0 = \mathbb{E}[U] \]",
    r"\section{M} \input{twice} Then $s_* + s_* + s_* = 3 a_* \ge y$. \input{twice}",
]
FILES = {"main.tex": "\n\n".join(SECTIONS), "twice.tex": r"\section{N} \[ \mathbb{E}[Y^2] \le 6 \]"}
# Each of these changes what a later or an earlier section finds, and moves nothing.
FROM_AFAR = [
    ("g(2) = 5", "g(2) = 6"),
    ("u^2 + 1", "u^2 + 3"),
    (r"[Y^2] \ge", r"[Y^2] \le"),
    (r"\log y + 3", r"\log y + 4"),
    ("c > 0", "c > 1"),
    ("x > 1", "x > 2"),
    (r"|Z| \le 4", r"|Z| \le 3"),
    ("s = y + 2", "s = y + 5"),
    (r"\|v\|^2 \ge 0", r"\|v\|^2 \ge \mathbb{E}[Y^2]"),
    ("label{eq:five}", "label{eq:four}"),
    (r"h(y) \le", r"s h(y) \le"),
]


def edited(text, chance):
    lines, spot = text.split("\n"), chance.choice(list(re.finditer(r"\d|\b[cghvxyY]\b", text)))
    at, other = chance.randrange(len(lines)), chance.choice(SECTIONS)
    return chance.choice(
        [
            text[: spot.start()] + chance.choice("cghvxyY237") + text[spot.end() :],
            text[: spot.start()]
            + chance.choice(["0 + ", "(", "\n", "$", r"\mathbf "])
            + text[spot.start() :],
            "\n".join([*lines[:at], *lines[at + 1 :]]),
            "\n".join([*lines[:at], chance.choice([other, other.partition("}")[2]]), *lines[at:]]),
        ]
    )


class Pretence:
    """In place of the workers: each step has an outcome of its own, which may be an alarm or use premises."""

    def __init__(self, *_):
        self.warm_up = self.close = lambda *_: None

    def call(self, step, *_):
        digest = exact_digest(step)
        verdict = random.Random(digest).choice([Verdict.PROVED, Verdict.OPEN, Verdict.SUSPECT])
        return Outcome(verdict, digest, uses=tuple(each.key for each in step.premises[:1]))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHALKCHECK_CACHE", str(tmp_path / "cache"))  # No other test may find these outcomes.
    monkeypatch.setattr("chalkcheck.check.scheduler.Workers", Pretence)
    return tmp_path


def described(account):
    entries = [vars(entry) for snapshot in account.snapshots for entry in snapshot.entries]
    return account.findings, account.warnings, account.errors, entries


@pytest.mark.parametrize("seed", range(3))
def test_a_check_after_any_edits_equals_a_cold_one(folder, seed):
    chance, files = random.Random(seed), dict(FILES)
    with Workspace(Settings(jobs=1), lasting=True) as lasting:
        for afar in [*FROM_AFAR[seed::3], *[None] * 5]:
            generated_course.write(files, folder)
            with Workspace(Settings(jobs=1, cache=False)) as cold:
                expected = cold.account(["main.tex"])
            with Workspace(Settings(jobs=1)) as from_the_cache:
                assert described(from_the_cache.run(["main.tex"]).account) == described(expected)
            patience = iter(range(chance.randrange(40), -1, -1))
            lasting.begin(Audience(is_stale=lambda patience=patience: not next(patience, 0)))
            with as_typed({Path("main.tex"): edited(files["main.tex"], chance)}), suppress(Stale):
                lasting.account(["main.tex"])
            lasting.begin()
            assert described(lasting.run(["main.tex"]).account) == described(expected)
            text = (FILES if expected.errors else files)["main.tex"]
            assert afar is None or afar[0] in text
            files["main.tex"] = text.replace(*afar) if afar else edited(text, chance)


def test_all_is_kept_but_the_proof_of_a_theorem_of_another_section(folder):
    generated_course.write(FILES, folder)
    Reader(Settings()).read("main.tex")
    reader, sections = Reader(Settings()), set()
    reader.heard = lambda _, steps: sections.update(step.place.source[:11] for step in steps)
    assert not reader.read("main.tex").account.errors
    assert sections == {r"\section{E}"}


def test_only_the_edited_section_is_read_again(folder):
    def lines_read():
        reader, steps = Reader(Settings()), []
        reader.heard = lambda _, new: steps.extend(new)
        assert len(reader.read("main.tex").steps) == 80
        return [(step.place.file, step.place.line) for step in steps]

    files = generated_course.course(2)
    generated_course.write(files, folder)
    assert len(lines_read()) == 80
    assert lines_read() == []
    text = files["lectures/01.tex"]
    Path("lectures/01.tex").write_text(text.replace("&= ", "&= 0 + ", 1))
    end = text[: text.index(r"\section{Choosing")].count("\n")
    assert {(file, line < end) for file, line in lines_read()} == {("lectures/01.tex", True)}


CHAPTERS = {
    "main.tex": r"\input{a} \input{b} Hence \[ c \ge 0. \] \input{c}",
    "a.tex": "\n\n".join([r"\newcommand{\half}{1/2}", *SECTIONS[:4]]),
    "b.tex": "\n\n".join([r"So $c^2 > 0$.", *SECTIONS[5:9]]),
    "c.tex": "\n\n".join([*SECTIONS[9:12], r"\section{P}", r"\[ \half < 1 \]"]),
}


def test_an_edited_section_is_heard_of_before_the_whole_tree_is_made_and_is_read_once(folder):
    generated_course.write(CHAPTERS, folder)
    shelves, heard = Shelves(Settings(), lasting=True), []
    Reader(Settings(), shelves).read("main.tex")
    reader = Reader(Settings(), shelves)
    reader.heard = lambda _, steps: heard.extend(step.written for step in steps)
    with as_typed({Path("c.tex"): CHAPTERS["c.tex"].replace("< 1", "< 2")}):
        reader.read_ahead("main.tex", "c.tex")
        assert heard == ["1/2 < 2"]
        reader.read("main.tex")
    assert heard == ["1/2 < 2"]


@pytest.mark.parametrize("file", ["a.tex", "b.tex", "c.tex"])
def test_reading_ahead_changes_no_result(folder, file):
    generated_course.write(CHAPTERS, folder)
    chance, text = random.Random(file), CHAPTERS[file]
    texts = [text.replace("1/2", "3/2").replace("c^2", "c^3"), *(edited(text, chance) for _ in range(5))]
    with Workspace(Settings(jobs=1), lasting=True) as lasting:
        lasting.account(["main.tex"])
        for typed in texts:
            with as_typed({Path(file): typed}), Workspace(Settings(jobs=1, cache=False)) as cold:
                lasting.begin()
                lasting.read_ahead("main.tex", file)
                assert described(lasting.account(["main.tex"])) == described(cold.account(["main.tex"]))


def test_nothing_of_an_earlier_reading_is_held_on_to(folder):
    readings = []
    audience = Audience(watched={"a.tex": [1]}, read=lambda notes: readings.append(weakref.ref(notes)))
    with Workspace(Settings(jobs=1), lasting=True) as workspace:
        for count in range(20):
            workspace.begin(audience)
            with as_typed({Path("a.tex"): rf"\[ x + {count} \ge x \]"}):
                workspace.account(["a.tex"])
        gc.collect()
        assert [each() is None for each in readings[:-2]] == [True] * 18


def test_a_newer_edit_drops_the_steps_that_are_waiting_and_the_one_under_way(folder, monkeypatch):
    began, judged = threading.Event(), []

    def call(self, step, seconds, is_dropped):
        judged.append(repr(step.claim))
        while "7" in judged[-1] and not is_dropped():
            began.set()
        if "7" in judged[-1]:
            raise Interrupted("dropped")
        return Outcome(Verdict.PROVED, "")

    monkeypatch.setattr(Pretence, "call", call)
    Path("a.tex").write_text(r"\[ 1 = 7 \] \[ 1 = 8 \]")
    with Workspace(Settings(jobs=1, cache=False), lasting=True) as workspace:
        workspace.begin(Audience(is_stale=began.is_set))
        with pytest.raises(Stale):
            workspace.account(["a.tex"])
        Path("a.tex").write_text(r"\[ 1 = 9 \]")
        workspace.begin()
        assert [each.outcome.verdict for each in workspace.account(["a.tex"]).findings] == ["proved"]
    assert judged == ["eq(1, 7)", "eq(1, 9)"]


@pytest.mark.parametrize("value", [print, Path("a"), Reader, random.Random])
def test_a_cache_can_make_nothing_but_the_data_of_a_reading(value):
    with pytest.raises(pickle.UnpicklingError, match="no part of a reading"):
        Unpacker(pickle.dumps(value), str).load()
