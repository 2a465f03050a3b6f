"""What the reader has understood at a line of the notes, as text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from chalkcheck.read.formula import Symbol
from chalkcheck.read.notes import Notes
from chalkcheck.read.prose.clauses import Sentence, Weight
from chalkcheck.read.scope.facts import Fact, Standing
from chalkcheck.read.scope.offers import equation_of
from chalkcheck.read.scope.symbols import letters_of
from chalkcheck.remarks import Place
from chalkcheck.steps import Role
from chalkcheck.terms import all_of, implies
from chalkcheck.terms.printing import latex


@dataclass(frozen=True)
class Line:
    text: str
    place: Place
    note: str = ""


@dataclass(frozen=True)
class Understanding:
    steps: tuple[Line, ...]  # each with its role
    symbols: tuple[Symbol, ...]
    in_force: tuple[Line, ...]
    offered: tuple[Line, ...]  # a proof that uses one of these lists it, unless it is proved
    unparsed: tuple[Line, ...]


def understanding_at(notes: Notes, file: Path, line: int) -> Understanding | None:
    """It is that of the last sentence to begin by that line, and there is none above the first."""
    places = {each.place.file for each in notes.walk.contexts}
    names = {name for name in places if Path(name).resolve() == file.resolve()}
    before = [each for each in notes.walk.contexts if each.place.file in names and each.place.line <= line]
    if not before:
        return None
    sentence = max(reversed(before), key=lambda each: each.place.line)
    here = [each for each in before if each is sentence or _reaches(each, line)]
    context = notes.walk.contexts[next((each for each in reversed(here) if _reaches(each, line)), sentence)]
    steps = [each for each in notes.steps if each.place.file in names and each.place.line == line]
    read = letters_of(*(each.claim for each in steps if each.claim is not None))
    letters = {each.name for each in read} or {
        x for each in here for formula in each.formulas for x in formula.letters
    }
    offered = dict.fromkeys(fact for step in steps for fact in notes.walk.offered.get(step.key, ()))
    return Understanding(
        tuple(
            Line(each.written, each.place, each.remark)
            if each.claim is None
            else Line(
                latex(each.claim), each.place, "" if each.role is Role.CLAIM else f"taken as a {each.role}"
            )
            for each in steps
        ),
        tuple(context.scope.symbols(sorted(letters))),
        _lines(context.facts),
        _lines(offered),
        tuple(
            Line(each.text, each.place, "so its symbols get no alarm here" * (each.weight is Weight.EQUATION))
            for each in context.doubts
            if each.is_unparsed
        ),
    )


def _reaches(sentence: Sentence, line: int) -> bool:
    places = (part.place for formula in sentence.formulas for part in formula.parts)
    return any(each.line <= line <= max(each.line, each.end_line) for each in places)


def _lines(facts: Iterable[Fact]) -> tuple[Line, ...]:
    return tuple(Line(_written(each), each.place) for each in facts)


def _written(fact: Fact) -> str:
    if fact.value is not None:
        return " := ".join(map(latex, equation_of(fact.term, fact.value)[0].args))
    conditions: Sequence[Fact] = [
        each for each in fact.given if each.standing is Standing.CONDITION and not each.defines
    ]
    return latex(implies(all_of(each.term for each in conditions), fact.term))
