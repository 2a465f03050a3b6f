"""Does the lock fail every slip, and no harmless edit?

    python benchmarks/lock_edits.py FOLDER FILE... [--preamble FILE]... [--slips N] [--harmless N] [--seed N]

A `.tsv` file among the notes lists more of them, in the columns `file` and `preamble`.
The folder is copied and each file is locked. Then one edit at a time is made, checked and undone. The edits
take each kind in turn, and within a kind each verdict in turn; "none" is a formula that is no step.
"""

import argparse
import csv
import os
import random
import re
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from itertools import accumulate, chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from planted_slips import slipped

from chalkcheck.check.lock.entries import Lock
from chalkcheck.check.lock.updating import updated
from chalkcheck.check.review import Review
from chalkcheck.check.settings import Settings
from chalkcheck.check.workspace import Workspace
from chalkcheck.read.source import tree
from chalkcheck.read.source.document import read_document
from chalkcheck.report.plain import tally

GREEK = ["alpha", "beta", "gamma", "delta", "eta", "lambda", "mu", "sigma", "theta", "epsilon", "rho", "tau"]
RELATION = r"(?:[=<>]|\\(?:leq?|geq?)(?![a-z]))"
ATOM = r"(?:\d+|[a-z]|\\(?:{}))".format("|".join(GREEK))
# Each is tried once in each formula.
REWRITINGS = {
    "spacing": [(r"(?<=\S) ([-+=]) (?=\S)", r" \\, \1  "), (r"(?<=[a-z)])([+=])(?=[a-z\d(])", r" \1 ")],
    "reflowed": [(r"(?<=\S) ([+=]) (?=\S)", "\n  \\1 ")],
    "spelling": [
        (r"\\(le|ge)q(?![a-z])", r"\\\1"),
        (r"\\(le|ge)(?![a-z])", r"\\\1q"),
        (r"\\frac", r"\\dfrac"),
    ],
    "braces": [(r"([_^])(\w)", r"\1{\2}"), (r"([_^])\{(\w)\}", r"\1\2 ")],
    "bracket sizes": [(r"(?<![a-z]{3})\(([^()&\\]*)\)", r"\\left(\1\\right)")],
    "terms swapped": [
        (rf"(?<=[=(])\s*({ATOM}) ?\+ ?({ATOM})(?=\s*(\)|$|\\\\))", r" \2 + \1"),
        (rf"(?<=[=({{])\s*([2-9]) ?(?!\d)({ATOM})(?=\s*([-+)}}]|$))", r" \2 \\cdot \1"),
    ],
    "zero added": [(r"&\s*=(?!\s*-)", "&= 0 +")],
    "turned round": [
        (rf"^(\s*)({ATOM})\s*>\s*({ATOM})(?=\s*$)", r"\1\3 < \2"),
        (r"^(\s*)([^=<>,&]+?)\s*=([^=<>,&.]+?)(\s*)$", r"\1\3 = \2\4"),
    ],
}


class Edit(NamedTuple):
    kind: str
    file: str
    line: int
    text: str
    verdict: str = ""
    renamed: bool = False


class Formula(NamedTuple):
    math: tree.Math
    start: int  # of all of it in the file, with its delimiters
    end: int
    verdict: str


class Notes:
    """A file and its lock."""

    def __init__(self, file: str, settings: Settings) -> None:
        self.file, self.settings, self.text = file, settings, Path(file).read_text("utf-8")
        with Workspace(settings) as workspace:
            _, first = workspace.check([file], Lock())
        self.lock, self.findings = updated(first.comparison), [each.finding for each in first.diagnostics]
        document = read_document(Path(file), list(map(Path, settings.preamble)), Path.cwd())
        starts = [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]
        self.formulas = []
        for math in tree.formulas(*document.children):
            place = math.place
            if Path(place.file).samefile(file) and (math.displayed or re.search(RELATION, math.typed)):
                span = (
                    starts[place.line - 1] + place.column - 1,
                    starts[place.end_line - 1] + place.end_column - 1,
                )
                steps = [each for each in self.findings if place.line <= each.line <= place.end_line]
                own = [
                    each
                    for each in steps
                    if math.displayed or each.written.replace(" ", "") in math.text.replace(" ", "")
                ]
                if math.typed in self.text[slice(*span)]:
                    self.formulas.append(Formula(math, *span, own[0].outcome.verdict if own else "none"))

    def replacing(self, kind: str, formula: Formula, text: str) -> Edit:
        edited = self.text[: formula.start] + text + self.text[formula.end :]
        return Edit(kind, self.file, formula.math.place.line, edited, formula.verdict)

    def within(self, kind: str, formula: Formula, typed: str) -> Edit:
        return self.replacing(
            kind, formula, self.text[formula.start : formula.end].replace(formula.math.typed, typed)
        )


def harmless_edits(notes: Notes) -> Iterator[Edit]:
    file, text = notes.file, notes.text
    yield Edit("renamed file", file, 0, text, renamed=True)
    for letter in GREEK if "kappa" not in text else ():
        renamed = re.sub(rf"\\{letter}(?![a-zA-Z])", r"\\kappa", text)
        by_macro = any(
            f"\\{letter}" in each.math.text and f"\\{letter}" not in each.math.typed
            for each in notes.formulas
        )
        if renamed != text and not by_macro:
            yield Edit("renamed variable", file, 0, renamed)
    for line in re.finditer(r"^[A-Z][a-z]+ [^\\%{}\n]{20,}[a-z]\.$", text, re.MULTILINE):
        edited = f"{text[: line.end()]} This deserves a moment of thought.{text[line.end() :]}"
        yield Edit("prose", file, text.count("\n", 0, line.start()) + 1, edited)
    starts = [found.start() for found in re.finditer(r"^(\\(sub)?section\b|## )", text, re.MULTILINE)]
    for a, b, c in zip(starts, starts[1:], starts[2:], strict=False):
        yield Edit(
            "moved section", file, text.count("\n", 0, a) + 1, text[:a] + text[b:c] + text[a:b] + text[c:]
        )
    for formula in notes.formulas:
        yield from _edits_of_a_formula(notes, formula)


def _edits_of_a_formula(notes: Notes, formula: Formula) -> Iterator[Edit]:
    math, whole = formula.math, notes.text[formula.start : formula.end]
    if "%" in math.typed:
        return
    body = re.split(r"\\(?:label|tag|text|mbox)", math.typed)[0]
    for kind, rewritings in REWRITINGS.items():
        for pattern, replacement in rewritings:
            is_plain = kind != "turned round" or not re.search(
                r"\\(le|ge|in|sim|to|approx|sum|quad|\\)|:|\{[^}]*=", body
            )
            if is_plain and (body == math.typed or "$" not in pattern):
                if (edited := re.sub(pattern, replacement, body, count=1)) != body:
                    yield notes.within(kind, formula, edited + math.typed[len(body) :])
    if math.displayed and not re.search(r"&|\\\\|\\label|\\tag|\n\s*\n", math.typed):
        yield notes.replacing("environment", formula, f"\\begin{{equation*}}{math.typed}\\end{{equation*}}")
        yield notes.replacing("made inline", formula, f"${' '.join(math.typed.split())}$")
    if math.displayed and formula.verdict in ("proved", "tested", "unread"):  # No other step rests on these.
        yield notes.replacing("deleted", formula, "")
    if math.displayed and notes.text[formula.end :].startswith("\n\n"):
        yield notes.replacing(
            "new formula", formula, whole + "\n\nOne can show that\n$$ W_9 + W_8 \\le W_7^2 . $$"
        )


def slips(notes: Notes) -> Iterator[Edit]:
    """Each changes the meaning of a formula, which need not then be false."""
    for formula in notes.formulas:
        typed = formula.math.typed
        for line in range(1, typed.count("\n") + 2):
            yield from (notes.within(kind, formula, edited) for kind, edited in slipped(typed, line))


def spread(edits: Sequence[Edit], seed: int) -> Iterator[Edit]:
    """In a seeded order that takes each kind in turn, and within a kind each verdict."""

    def in_turn(groups: Sequence[Sequence[Edit]]) -> list[Edit]:
        return list(filter(None, chain.from_iterable(zip_longest(*groups))))

    kinds: dict[str, dict[str, list[Edit]]] = defaultdict(lambda: defaultdict(list))
    for edit in random.Random(seed).sample(edits, len(edits)):
        kinds[edit.kind][edit.verdict].append(edit)
    return iter(in_turn([in_turn(list(verdicts.values())) for verdicts in kinds.values()]))


@contextmanager
def made(edit: Edit) -> Iterator[str]:
    file = Path(edit.file)
    original, target = file.read_bytes(), file.with_stem(file.stem + "-new") if edit.renamed else file
    file.unlink()
    target.write_text(edit.text, "utf-8")
    try:
        yield str(target)
    finally:
        target.unlink()
        file.write_bytes(original)


def reviewed(edit: Edit, notes: Notes) -> Review:
    with made(edit) as file, Workspace(notes.settings) as workspace:
        return workspace.check([file], notes.lock)[1]


def try_edits(name: str, edits: Sequence[Edit], course: dict[str, Notes], status: int) -> int:
    """How many do not give that exit status."""
    wrong = 0
    for edit in edits:
        result = reviewed(edit, course[edit.file])
        if result.status != status:
            wrong += 1
            line = edit.text.split("\n")[edit.line - 1]
            print(f"  {edit.kind} ({edit.verdict}) at {edit.file}:{edit.line}: {line[:200]}", flush=True)
            for each in filter(lambda each: each.fails, result.diagnostics):
                print(f"    {each.finding.line}: {each.regression} {each.change or each.finding.claim}")
    print(f"{name}: {len(edits) - wrong} of {len(edits)}")
    print(f"  by kind {dict(Counter(edit.kind for edit in edits))}")
    print(f"  by verdict {dict(Counter(str(edit.verdict) for edit in edits if edit.verdict))}", flush=True)
    return wrong


def listed(files: Sequence[str], preambles: Sequence[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    for file in files:
        if file.endswith(".tsv"):
            with open(file, encoding="utf-8") as index:
                rows = list(csv.DictReader(index, delimiter="\t"))
            yield from ((row["file"], (row["preamble"],) if row["preamble"] else ()) for row in rows)
        else:
            yield file, tuple(preambles)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--preamble", action="append", default=[])
    for option, default in (("--slips", 100), ("--harmless", 100), ("--seed", 0), ("--jobs", 0)):
        parser.add_argument(option, type=int, default=default)
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        chdir(shutil.copytree(arguments.folder, f"{scratch}/notes", copy_function=shutil.copyfile)),
    ):
        os.environ.setdefault("CHALKCHECK_CACHE", f"{scratch}/cache")
        course = {
            file: Notes(file, Settings(preamble=preambles, jobs=arguments.jobs, timeout=300))
            for file, preambles in listed(arguments.files, arguments.preamble)
        }
        print(tally(each.outcome.verdict for notes in course.values() for each in notes.findings), flush=True)
        wrong = 0
        for name, find, count, status in (
            ("harmless edits that pass", harmless_edits, arguments.harmless, 0),
            ("slips that fail", slips, arguments.slips, 1),
        ):
            edits = spread([edit for notes in course.values() for edit in find(notes)], arguments.seed)
            wrong += try_edits(name, list(islice(edits, count)), course, status)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
