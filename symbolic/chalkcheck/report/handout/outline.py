"""Which blocks of a script are shown, and in what order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from chalkcheck.report.handout.course import Course, nested
from chalkcheck.script.document import (
    Assumption,
    Block,
    Citation,
    Claim,
    Definition,
    Derivation,
    Disproof,
    Instance,
    Kind,
    Local,
    Notation,
    Prose,
    Theorem,
)
from chalkcheck.steps import Step
from chalkcheck.terms import Op


def visible(blocks: Iterable[Block], course: Course, *, student: bool) -> Iterator[Block]:
    for block in blocks:
        match block:
            case Claim() if _is_needless(block, course):
                pass
            case Instance(remark="") | Prose(()) | Notation():
                pass
            case Local():
                if body := tuple(visible(block.body, course, student=student)):
                    yield replace(block, body=body)
            case Theorem():
                setting, proof = (
                    tuple(visible(part, course, student=student)) for part in _statement_and_proof(block)
                )
                solution = block.kind is Kind.EXERCISE
                yield replace(block, setting=setting, proof=() if student and solution else proof)
            case _:
                yield block


def _is_needless(claim: Claim, course: Course) -> bool:
    """A routine step is left out, and so is x = x. But a step that failed is always shown."""
    statement = course.claim(claim.key)
    empty = statement.op is Op.EQ and statement.args[0] == statement.args[1]
    return (claim.routine or empty) and not course.failed(claim.key)


def _statement_and_proof(theorem: Theorem) -> tuple[Sequence[Block], Sequence[Block]]:
    """A script may derive its conclusion before it states it. That belongs to the proof, with its prose."""
    if theorem.source or theorem.kind is Kind.ERRATUM or corrects(theorem):
        return theorem.setting, theorem.proof
    statement: list[Block] = []
    argument: list[Block] = []
    for block, following in zip_longest(theorem.setting, theorem.setting[1:]):
        argues = isinstance(following if isinstance(block, Prose) else block, Claim | Derivation | Local)
        (argument if argues else statement).append(block)
    return statement, (*argument, *theorem.proof)


def corrects(theorem: Theorem) -> bool:
    """Does its statement begin with what is false?"""
    return any(isinstance(block, Disproof) for block in nested(theorem.setting))


def steps_in(blocks: Iterable[Block], course: Course) -> list[Step]:
    return [course.step(key) for key in _keys(blocks)]


def _keys(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Assumption(keys):
                yield from keys
            case Definition(key) | Claim(key) | Citation(key) | Disproof(key):
                yield key
            case Derivation(inside) | Local(body=inside):
                yield from _keys(inside)
            case Theorem():
                yield from _keys((*block.setting, block.conclusion, *block.proof))


def runs(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Hypotheses, definitions and claims are set together with their neighbours of the same kind."""
    for kind, group in groupby(blocks, type):
        run = list(group)
        yield from [run] if kind in (Assumption, Definition, Claim) else ([block] for block in run)


def is_whole(prose: Prose) -> bool:
    """Does it end its last sentence? If not, the formula after it does."""
    last = prose.parts[-1]
    return isinstance(last, str) and re.search(r"[.!?][\s\"”’')$]*$", last) is not None
