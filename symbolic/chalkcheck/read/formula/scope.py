"""What is known of the symbols where a formula stands: from declarations, and from the text's usage."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from chalkcheck.read.formula.evidence.facts import Facts, Shape, slot
from chalkcheck.read.formula.glossary import Symbol, describe
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.habits import Habits
from chalkcheck.read.formula.syntax.propositions import parse
from chalkcheck.read.formula.syntax.tree import Key
from chalkcheck.read.formula.tex.atoms import Atoms
from chalkcheck.read.formula.usage import Usage
from chalkcheck.remarks import Place
from chalkcheck.terms import INTEGER, PROPOSITION, SIGMA_ALGEBRA, Array, Function, Sort, Term, free_variables
from chalkcheck.terms.sorts import dimensions


@dataclass(frozen=True)
class Scope:
    usage: Usage = field(default_factory=Usage)
    notes: bool = False  # in notes, what is not declared is inferred, and unknown notation is left opaque
    log_base: Term | None = None  # if None, \log is the natural logarithm, spelled "log"
    norm: str = "2"  # what a bare ‖·‖ of a vector is: "1", "2", "inf" or "any"
    stated: Facts = field(default_factory=Facts)
    variables: tuple[Term, ...] = ()  # those whose exact sort was given
    dependences: frozenset[tuple[str, str]] = frozenset()  # (y, x), where y = x², or y is said to depend on x

    def depending(self, name: str, letters: Iterable[str]) -> Scope:
        """Record what the symbol depends on, for a derivative to see."""
        kept = frozenset(each for each in self.dependences if each[0] != name)
        now = kept | {(name, letter) for letter in letters}
        return self if now == self.dependences else replace(self, dependences=now)

    def declare(self, *variables: Term, place: Place | None = None) -> Scope:
        """Fix the sort and randomness of these symbols, whatever their usage."""
        stated = self.stated.copy()
        for each in variables:
            _state(each, stated)
            stated.places[Key(each.name)] = place
        replaced = {(each.name, len(signature(each.sort)[0])) for each in variables}
        kept = (each for each in self.variables if (each.name, len(signature(each.sort)[0])) not in replaced)
        return replace(self, stated=stated, variables=(*kept, *variables))

    def constant(self, *variables: Term) -> Scope:
        """Record that these symbols are not random."""
        stated = self.stated.copy()
        stated.random.update((key, False) for each in variables for key in _spellings(each))
        return replace(self, stated=stated)

    def with_laws(self, names: Iterable[str]) -> Scope:
        stated = self.stated.copy()
        stated.laws.update((Key(each), True) for each in names)
        return replace(self, stated=stated)

    @property
    def laws(self) -> set[str]:
        """The letters that the text calls densities or distributions, or uses as such."""
        return {*self.usage.habits.laws, *(each.name for each in self.stated.laws)}

    def forget(self, *names: str) -> Scope:
        kept = tuple(each for each in self.variables if each.name not in names)
        return replace(self, stated=self.stated.without(set(names)), variables=kept)

    @property
    def reals(self) -> frozenset[str]:
        """The letters that are declared to range over the reals, or over an interval of them."""
        scalars = (key for key, shape in self.stated.shapes.items() if shape is Shape.SCALAR)
        return frozenset(key.name for key in scalars if key[1:] == (0, 0) and not self.stated.whole.get(key))

    def is_a_function(self, name: str) -> bool:
        """Is the letter declared to be one?"""
        return bool(self.stated.functions.get((name, False)))

    def is_constant(self, variable: Term) -> bool:
        """Does the text give any evidence that the symbol is not random?"""
        known = (self.stated.random, self.usage.facts.random)
        steady = any(table.get(key) is False for table in known for key in _spellings(variable))
        return not variable.random and (steady or variable.sort == INTEGER)

    def unsized(self, *terms: Term) -> tuple[str, ...]:
        """The arrays in the terms for which the text gives no size, and which it does not call square."""
        sized = {key.name for key in (*self.stated.sizes, *self.stated.square, *self.usage.facts.sizes)}
        return tuple(sorted({x.name for x in free_variables(*terms) if dimensions(x.sort)} - sized))

    def symbols(self, names: Iterable[str]) -> list[Symbol]:
        """What the symbols with these names are taken to be here, and why. One name may have several."""
        return [each for name in dict.fromkeys(names) for each in describe(name, self.stated, self.usage)]

    def grammar(self, formulas: Iterable[Atoms]) -> Grammar:
        habits = Habits().observe(*formulas)
        matrices = (key for key, shape in self.stated.shapes.items() if shape is Shape.MATRIX)
        habits.matrices.update(key.name for key in matrices if not key.arguments)
        return Grammar(parse, self.notes, self.usage.habits, habits, self.stated.functions)


def signature(sort: Sort) -> tuple[list[Sort], Sort]:
    """The sorts of a function's arguments, and that of its value."""
    arguments = []
    while isinstance(sort, Function):
        arguments.append(sort.argument)
        sort = sort.result
    return arguments, sort


def _spellings(variable: Term) -> list[Key]:
    """Its integer arguments may be written as subscripts or in brackets."""
    arguments, _ = signature(variable.sort)
    leading = next((i for i, sort in enumerate(arguments) if sort != INTEGER), len(arguments))
    return [Key(variable.name, count, len(arguments) - count) for count in range(leading + 1)]


def _shape_of(sort: Sort) -> Shape:
    if isinstance(sort, Array):
        return Shape.VECTOR if sort.columns.data == 1 else Shape.MATRIX
    return {PROPOSITION: Shape.EVENT, SIGMA_ALGEBRA: Shape.ALGEBRA}.get(sort, Shape.SCALAR)  # type: ignore[arg-type]


def _state(variable: Term, stated: Facts) -> None:
    arguments, result = signature(variable.sort)
    for key in _spellings(variable):
        stated.shapes[key], stated.whole[key] = _shape_of(result), result == INTEGER
        if variable.random or key in stated.random:
            stated.random[key] = variable.random
        for position, sort in enumerate(arguments[key.subscripts :]):
            stated.shapes[slot(key, position)] = _shape_of(sort)
    if not arguments or arguments[-1] != INTEGER:
        stated.functions[variable.name, arguments[:1] == [INTEGER]] = bool(arguments)
