"""Plant one slip at a time in steps that were proved, and count how many are flagged, with no lock file.

    python benchmarks/planted_slips.py NOTES... [--preamble FILE]... [--most N]

A `.tsv` file among the notes lists more of them, in the columns `file` and `preamble`.
A slip is typed into the source, as an author would make it. It counts if the step is still read, and a
certified counterexample shows that it is now false under its assumptions, and it cannot be proved under plain
ranges such as x > 0 either. It is flagged if a step that it changed gets an alarm, at that step's line.
"""

import argparse
import csv
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from chalkcheck.check.judge import judge
from chalkcheck.read.notes import read_notes
from chalkcheck.refute.search import find_counterexample
from chalkcheck.steps import ALARMS, ESTABLISHED, Role, Step
from chalkcheck.terms.printing import latex

_OUTSIDE_SCRIPTS = r"(?<![_^])(?<![_^]\{)(?<![_^]\{\w)(?<![_^]\{\w[-+=])"
_OPPOSITE = {"le": "ge", "leq": "geq", "ge": "le", "geq": "leq"}

SLIPS: dict[str, list[tuple[str, str | Callable[[re.Match[str]], str]]]] = {
    "sign": [(_OUTSIDE_SCRIPTS + r"\+", "-"), (_OUTSIDE_SCRIPTS + "-", "+")],
    "factor": [
        (_OUTSIDE_SCRIPTS + r"(?<![\d.])[2-9](?![\d.])", lambda match: str(int(match[0]) % 9 + 1)),
        (r"(?<=[^\w{]=) +(?=[A-Za-z(]|\\(?:frac|sum|mathrm|mathbb|left|E))", " 2 "),
    ],
    "exponent": [(r"(?<=\^)2|(?<=\^\{)2(?=\})", "3"), (r"\^2|\^\{2\}", "")],
    "index": [
        (r"_\{([i-nst]) ?[-+] ?1\}", r"_{\1}"),
        (r"(?<!\\sum)_(?:([i-nst])\b|\{([i-nst])\})", lambda match: f"_{{{match[1] or match[2]}+1}}"),
        (r"(?<=\\sum_\{\w=)1(?=\})", "0"),
    ],
    "relation": [
        (r"\\(leq?|geq?)(?![a-z])", lambda match: "\\" + _OPPOSITE[match[1]]),
        (r"\\(leq?|geq?)(?![a-z])", "="),
    ],
}


def slipped(text: str, line: int) -> Iterator[tuple[str, str]]:
    """Each kind of slip, and the text with one such slip in that line."""
    lines = text.split("\n")
    source = lines[line - 1]
    end = match.start() if (match := re.search(r"\\(tag|label|text)\b|(?<!\\)%", source)) else len(source)
    for kind, patterns in SLIPS.items():
        for pattern, replacement in patterns:
            for match in re.compile(pattern).finditer(source, 0, end):
                new = match.expand(replacement) if isinstance(replacement, str) else replacement(match)
                edited = source[: match.start()] + new + source[match.end() :]
                yield kind, "\n".join([*lines[: line - 1], edited, *lines[line:]])


def is_proved(step: Step) -> bool:
    """By itself, and not from an earlier formula."""
    return step.role is Role.CLAIM and judge(replace(step, premises=())).verdict in ESTABLISHED


def broken(before: Sequence[Step], after: Sequence[Step], proved: set[int]) -> list[Step]:
    """The steps that were proved, and that the slip has made false."""
    if len(before) != len(after):
        return []
    changed = (new for index, new in enumerate(after) if index in proved and new.claim != before[index].claim)
    claims = (step for step in changed if step.role is Role.CLAIM)
    false = (step for step in claims if find_counterexample(step.sequent, effort=0.3).counterexample)
    return [step for step in false if not is_proved(step)]


def is_flagged(false: Sequence[Step]) -> bool:
    """As in a run, a step with an alarm is no premise. So the first alarm is all that matters."""
    return any(judge(step).verdict in ALARMS for step in false)


def trials(path: Path, preambles: Sequence[Path], most: int) -> Iterator[tuple[str, Step, bool]]:
    """For each slip that counts: its kind, the step, and whether it was flagged. The file is a copy."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    steps = read_notes(path, preambles).steps
    proved = {index for index, step in enumerate(steps) if step.place.file == str(path) and is_proved(step)}
    lines = sorted({steps[index].place.line for index in proved})
    slips = [slip for line in lines for slip in slipped(text, line)]
    random.Random(0).shuffle(slips)
    planted: Counter[str] = Counter()
    for kind, edited in slips:
        if planted[kind] < most:
            path.write_text(edited, encoding="utf-8")
            if false := broken(steps, read_notes(path, preambles).steps, proved):
                planted[kind] += 1
                yield kind, false[0], is_flagged(false)


def documents(paths: Sequence[Path], preambles: Sequence[Path]) -> Iterator[tuple[Path, Sequence[Path]]]:
    for path in paths:
        if path.suffix != ".tsv":
            yield path, preambles
            continue
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
            yield path.parent / row["file"], [path.parent / row["preamble"]] if row["preamble"] else []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("notes", nargs="+", type=Path)
    parser.add_argument("--preamble", action="append", default=[], type=Path)
    parser.add_argument("--most", type=int, default=3, help="slips of each kind in each file")
    arguments = parser.parse_args()
    planted: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    for path, preambles in documents(arguments.notes, arguments.preamble):
        with tempfile.TemporaryDirectory() as folder:
            for beside in (*path.parent.glob("*.tex"), *path.parent.glob("*.sty"), path):
                shutil.copyfile(beside, Path(folder, beside.name))
            for kind, step, seen in trials(Path(folder, path.name), preambles, arguments.most):
                planted[kind] += 1
                flagged[kind] += seen
                if not seen and step.claim is not None:
                    print(f"missed {kind}, {path.name}:{step.place.line}: {latex(step.claim)}")
                    print(f"    {judge(step).reason}", flush=True)
    for kind in SLIPS:
        print(f"{kind}: {flagged[kind]} of {planted[kind]}")
    print(f"flagged {flagged.total()} of {planted.total()}")
    return int(not planted or flagged.total() < 0.8 * planted.total())


if __name__ == "__main__":
    sys.exit(main())
