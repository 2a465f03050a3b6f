"""Fuzz the reader: it must not crash or stall, and what it reads must survive being printed.

    python benchmarks/fuzz_formulas.py [--seconds 600] [--seed 0] [FILE...]

It mutates printed terms, and pieces of the tests' documents and of each FILE of notes, which it reads both as
formulas and as documents. Exits 1 if anything fails.
"""

import argparse
import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

from chalkcheck.messages import InputError
from chalkcheck.read.formula import Scope, Unread, Usage, read_assumption, read_formula
from chalkcheck.read.formula.tex import spellings
from chalkcheck.read.notes import read_notes
from chalkcheck.read.query import query_step
from chalkcheck.read.scope.walk import OUR_FAULT
from chalkcheck.terms import Op, subterms
from chalkcheck.terms.printing import latex

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from formula.random_terms import DECLARATIONS, DECLARED, Terms, outline

TESTS = Path(__file__).parents[1] / "tests"
SLOW = 2.0  # seconds of processor time for one input
TOKEN = re.compile(r"\\(?:begin|end|text|math[a-z]+)\{[^{}]*\}|\\[A-Za-z]+ ?|\\.|.", re.DOTALL)
ENGLISH = (
    "Let,if,then,where,such that,for all,for some,otherwise,is,and,or,with probability,by induction,Proof."
)
VOCABULARY = [
    *(f" {words} " for words in ENGLISH.split(",") for _ in range(8)),
    *"{}()[]|_^&',.;:!$%=<>+-/*0129xyXETdeIP ",
    *("\\\\", "é", "²", "\0", r"\begin{aligned}", r"\end{aligned}", r"\begin{cases}", r"\end{cases}"),
    *(rf"\text{{ {words} }}" for words in (*spellings.PHRASES, "is convex", "are independent", "is", "by")),
    *(
        r"\mathbb{E}",
        r"\mathbb{P}",
        r"\mathbb{R}",
        r"\mathbf{1}",
        r"\sqrt",
        r"\overset",
        r"\underbrace",
        r"\tag",
    ),
    *(
        each + " "
        for table in (
            spellings.SYNONYMS,
            spellings.FONTS,
            spellings.ACCENTS,
            spellings.SIZES,
            spellings.BUILT_IN,
        )
        for each in sorted(table)
    ),
]


def mutated(chance: random.Random, text: str, other: str) -> str:
    tokens, spare = TOKEN.findall(text), TOKEN.findall(other)
    for _ in range(chance.choice([0, 1, 1, 1, 2, 3, 8])):
        start, borrowed = chance.randrange(len(tokens) + 1), chance.randrange(len(spare))
        end = start + chance.choice([0, 0, 1, 1, 2, 5])
        tokens[start:end] = chance.choice(
            [
                [],
                [chance.choice(VOCABULARY)],
                spare[borrowed : borrowed + chance.randrange(9)],
                tokens[start:end] * 3,
            ]
        )
    return "".join(tokens)


def exercise(text: str, counts: Counter[str]) -> str:
    """What went wrong with the text, if anything."""
    usage = Usage()
    usage.observe(text)
    scope = Scope(usage, notes=True)
    for chain in read_formula(text, scope, read_formula("a = b", scope)).chains:
        for link in chain.links:
            counts["links read"] += link.claim is not None
            for term in (link.claim, *link.alternatives, *chain.conditions) if link.claim is not None else ():
                latex(term)
    with suppress(Unread):
        read_assumption(text, scope)
    query_step("x = 1", [text])
    claim = query_step(text, DECLARATIONS).claim
    if claim is None or any(
        each.spelling in ("max", "min") for each in subterms(claim) if each.op is not Op.LAMBDA
    ):
        return ""  # a maximum over a continuum gains the claim that it is attained
    if not claim.free <= DECLARED or any(each.op is Op.LAMBDA and each.data for each in subterms(claim)):
        return ""  # its symbols would need declarations of their own
    counts["round trips"] += 1
    again = query_step(latex(claim), DECLARATIONS).claim
    return (
        "" if again is not None and outline(again) == outline(claim) else f"read back wrong: {latex(claim)}"
    )


def exercise_document(text: str, path: Path, counts: Counter[str]) -> str:
    path.write_text(text, encoding="utf-8")
    counts["documents"] += 1
    with suppress(InputError):
        for step in read_notes(path).steps:
            if OUR_FAULT in step.remark:
                return step.remark
            if step.claim is not None:
                latex(step.sequent.claim)
    return ""


def piece(chance: random.Random, text: str) -> str:
    start = chance.randrange(len(text))
    return text[start : start + chance.randrange(100, 1200)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    printed = [latex(Terms(chance).statement(1 + count % 2)) for count in range(300)]
    notes = [
        (path.suffix, path.read_text(encoding="utf-8", errors="replace"))
        for path in (*sorted((TESTS / "notes/documents").iterdir()), *arguments.files)
    ]
    given = [
        each for _, text in notes for each in re.findall(r"(?s)(?:\$\$|\\\[)(.{5,400}?)(?:\$\$|\\\])", text)
    ]
    folder = tempfile.TemporaryDirectory()
    counts: Counter[str] = Counter()
    deadline = time.monotonic() + arguments.seconds
    while time.monotonic() < deadline:
        suffix, document = chance.choice(notes)
        whole = chance.random() < 0.3
        seeds = [piece(chance, document) for _ in range(2)] if whole else chance.choice([printed, given])
        text, start = mutated(chance, chance.choice(seeds), chance.choice(seeds)), time.process_time()
        try:
            path = Path(folder.name, "notes" + suffix)
            failure = exercise_document(text, path, counts) if whole else exercise(text, counts)
        except Exception:
            failure = traceback.format_exc(limit=-2)
        if time.process_time() - start > SLOW:
            failure = f"took {time.process_time() - start:.1f} s"
        counts.update({"inputs": 1, "failures": bool(failure)})
        if failure:
            print(f"{text!r}\n    {failure}", flush=True)
    print(dict(counts))
    return int(counts["failures"] > 0)


if __name__ == "__main__":
    sys.exit(main())
