"""Does the lock fail every slip, and no harmless edit?

    python benchmarks/lock_edits.py FOLDER FILE... [--preamble FILE]... [--slips N] [--harmless N] [--jobs N]

The folder is copied and its files are locked. Then one edit at a time is made, checked and undone.
"""

import argparse
import os
import random
import re
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from functools import cache
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from planted_slips import slipped

from chalkcheck.check.accounts import account_of
from chalkcheck.check.findings import Finding
from chalkcheck.check.lock.file import Entry
from chalkcheck.check.review import Review, review, updated
from chalkcheck.check.settings import Settings
from chalkcheck.read.notes import read_notes
from chalkcheck.refute.search import find_counterexample
from chalkcheck.report.plain import tally
from chalkcheck.steps import ESTABLISHED, Step, Verdict

DISPLAY = re.compile(r"\$\$.*?\$\$|\\\[.*?\\\]|\\begin\{(equation\*?|align\*?)\}.*?\\end\{\1\}", re.DOTALL)
GREEK = [r"\alpha", r"\beta", r"\gamma", r"\eta", r"\lambda", r"\mu", r"\sigma", r"\theta", r"\epsilon"]


class Edit(NamedTuple):
    kind: str
    file: str
    line: int
    text: str
    renamed: bool = False


def harmless_edits(file: str, findings: Sequence[Finding]) -> Iterator[Edit]:
    text = Path(file).read_text("utf-8")
    lines = text.split("\n")

    def with_line(kind: str, number: int, line: str) -> Edit:
        return Edit(kind, file, number, "\n".join([*lines[: number - 1], line, *lines[number:]]))

    yield Edit("renamed file", file, 0, text, renamed=True)
    for letter in GREEK if "kappa" not in text else ():
        if (renamed := re.sub(re.escape(letter) + "(?![a-zA-Z])", r"\\kappa", text)) != text:
            yield Edit("renamed variable", file, 0, renamed)
    for number, line in enumerate(lines, 1):
        if re.fullmatch(r"[A-Z][a-z]+ [^$\\%{}]{20,}\.", line):
            yield with_line("prose", number, f"{line} This deserves a moment of thought.")
    for finding in findings:
        if finding.outcome.verdict in ESTABLISHED and "%" not in finding.source:
            line = finding.source
            if (reflowed := re.sub(r"(?<=\S) ([-+=]) (?=\S)", "\n  \\1  ", line, count=1)) != line:
                yield with_line("reflowed", finding.line, reflowed)
            if line.count("=") == 1 and (edited := re.sub(r"&\s*=(?!\s*-)", "&= 0 +", line)) != line:
                yield with_line("correct edit", finding.line, edited)
    yield from _edits_of_displays(file, text, findings)
    yield from _moved_sections(file, text)


def _edits_of_displays(file: str, text: str, findings: Sequence[Finding]) -> Iterator[Edit]:
    for display in DISPLAY.finditer(text):
        first, last = (text.count("\n", 0, end) + 1 for end in display.span())
        verdicts = {finding.outcome.verdict for finding in findings if first <= finding.line <= last}
        if verdicts and verdicts <= {Verdict.PROVED}:
            yield Edit("deleted step", file, first, text[: display.start()] + text[display.end() :])
        if verdicts & set(ESTABLISHED) and (end := text.find("\n\n", display.end())) > 0:
            addition = "\n\nOne can show that\n$$ W_9 + W_8 \\le W_7^2 . $$"
            yield Edit("new open step", file, last, text[:end] + addition + text[end:])


def _moved_sections(file: str, text: str) -> Iterator[Edit]:
    """Swap two sections, or subsections, that follow one another."""
    starts = [found.start() for found in re.finditer(r"^(\\(sub)?section\b|## )", text, re.MULTILINE)]
    for a, b, c in zip(starts, starts[1:], starts[2:], strict=False):
        yield Edit(
            "moved section", file, text.count("\n", 0, a) + 1, text[:a] + text[b:c] + text[a:b] + text[c:]
        )


def spread(edits: Sequence[Edit]) -> Iterator[Edit]:
    """In a seeded order that takes each kind in turn."""
    kinds = defaultdict(list)
    for edit in random.Random(0).sample(edits, len(edits)):
        kinds[edit.kind].append(edit)
    return filter(None, chain.from_iterable(zip_longest(*kinds.values())))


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


def reviewed(edit: Edit, lock: Sequence[Entry], settings: Settings) -> Review:
    with made(edit) as file:
        return review(account_of([file], settings), lock)


def try_harmless(edits: Sequence[Edit], count: int, lock: Sequence[Entry], settings: Settings) -> int:
    tried, failed = Counter[str](), 0
    for edit in islice(spread(edits), count):
        tried[edit.kind] += 1
        if (result := reviewed(edit, lock, settings)).status:
            failed += 1
            causes = [f"{each.finding.line}: {each.regression}" for each in result.diagnostics if each.fails]
            print(f"  FAILED {edit.kind} at {edit.file}:{edit.line}: {causes or result.errors}", flush=True)
    print(f"harmless edits that fail the check: {failed} of {tried.total()} {dict(tried)}")
    return failed


def slips(file: str, findings: Sequence[Finding]) -> Iterator[Edit]:
    text = Path(file).read_text("utf-8")
    for line in sorted({each.line for each in findings if each.outcome.verdict is Verdict.PROVED}):
        yield from (Edit(kind, file, line, edited) for kind, edited in slipped(text, line))


def makes_a_step_false(edit: Edit, findings: Sequence[Finding], settings: Settings) -> bool:
    """By a certified counterexample, and with no regard to the lock."""
    preambles = list(map(Path, settings.preamble))
    before = steps_of(edit.file, *preambles)
    with made(edit):
        after = read_notes(Path(edit.file), preambles).steps
    return len(before) == len(after) and any(
        finding.outcome.verdict is Verdict.PROVED
        and new.claim != old.claim
        and is_false(new)
        and not is_false(old)
        for finding, old, new in zip(findings, before, after, strict=True)
    )


@cache
def steps_of(file: str, *preambles: Path) -> Sequence[Step]:
    return read_notes(Path(file), preambles).steps


def is_false(step: Step) -> bool:
    return step.claim is not None and find_counterexample(step.sequent, effort=0.3).counterexample is not None


def try_slips(edits: Iterator[Edit], lock: Sequence[Entry], settings: Settings) -> int:
    tried, passed = Counter[str](), 0
    for edit in edits:
        tried[edit.kind] += 1
        if reviewed(edit, lock, settings).status != 1:
            passed += 1
            print(f"  PASSED {edit.file}:{edit.line}: {edit.text.splitlines()[edit.line - 1]}", flush=True)
    print(f"slips that fail the check: {tried.total() - passed} of {tried.total()} {dict(tried)}", flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--preamble", action="append", default=[])
    parser.add_argument("--slips", type=int, default=100)
    parser.add_argument("--harmless", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=0)
    arguments = parser.parse_args()
    settings = Settings(preamble=tuple(arguments.preamble), jobs=arguments.jobs, timeout=300)
    with (
        tempfile.TemporaryDirectory() as scratch,
        chdir(shutil.copytree(arguments.folder, f"{scratch}/notes", copy_function=shutil.copyfile)),
    ):
        os.environ["CHALKCHECK_CACHE"] = f"{scratch}/cache"
        account = account_of(arguments.files, settings)
        print(tally(finding.outcome.verdict for finding in account.findings), flush=True)
        lock = updated([], account)
        findings = {
            file: [each for each in account.findings if each.document == file] for file in account.sources
        }
        harmless = [edit for file in findings for edit in harmless_edits(file, findings[file])]
        planted = spread([edit for file in findings for edit in slips(file, findings[file])])
        false = (edit for edit in planted if makes_a_step_false(edit, findings[edit.file], settings))
        wrong = try_slips(islice(false, arguments.slips), lock, settings)
        wrong += try_harmless(harmless, arguments.harmless, lock, settings)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
