"""What is known of the symbols where a formula stands: from declarations, and from the text's usage."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from chalkcheck.read.formula import layout
from chalkcheck.read.formula.drafts import statements
from chalkcheck.read.formula.evidence import counting, randomness
from chalkcheck.read.formula.evidence.declarations import declare
from chalkcheck.read.formula.evidence.facts import Facts, Shape, slot
from chalkcheck.read.formula.evidence.shapes import ARRAYS, Inference
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.habits import Habits
from chalkcheck.read.formula.syntax.tree import Key, Node
from chalkcheck.read.formula.tex.atoms import Atoms
from chalkcheck.read.formula.tex.scanner import scan
from chalkcheck.terms import INTEGER, PROPOSITION, SIGMA_ALGEBRA, Array, Function, Sort, Term


class Usage:
    """How a document uses each letter. Show it every formula, and then read them."""

    def __init__(self, matrices: Iterable[Key] = ()) -> None:
        """The matrices are those of earlier sections. They stay so, unless these formulas say otherwise."""
        self._inherited = dict.fromkeys(matrices, Shape.MATRIX)
        self.habits = Habits()
        self._formulas: dict[str, Atoms] = {}

    def observe(self, text: str) -> None:
        with suppress(Unread):
            if text not in self._formulas:
                self._formulas[text] = scan(text)
                self.habits.observe(self._formulas[text])
                vars(self).pop("facts", None)

    @cached_property
    def facts(self) -> Facts:
        """What most of the formulas say of each symbol."""
        formulas = [
            statements(layout.drafts(atoms), self._grammar(atoms)) for atoms in self._formulas.values()
        ]
        declared = [Facts() for _ in formulas]
        usual = Facts()
        for nodes, facts in zip(formulas, declared, strict=True):
            for node in nodes:
                declare(node, facts)
            usual.sizes.update(facts.sizes)
        for _ in range(2):
            usual.shapes = self._inherited | _shapes(formulas, declared, self._inherited | usual.shapes)
        usual.whole = _integers(formulas, declared)
        usual.random = _random(formulas, declared, usual)
        return usual

    def _grammar(self, atoms: Atoms) -> Grammar:
        return Scope(self, notes=True).grammar([atoms])


def _shapes(
    formulas: Sequence[list[Node]], declared: Sequence[Facts], usual: dict[Key, Shape]
) -> dict[Key, Shape]:
    votes: defaultdict[Key, Counter[Shape]] = defaultdict(Counter)
    for nodes, facts in zip(formulas, declared, strict=True):
        shapes = dict(facts.shapes)
        Inference(
            shapes,
            {key: usual[key] for key in _keys(nodes) if usual.get(key, Shape.SCALAR) is not Shape.SCALAR},
        ).run(nodes)
        for key, shape in shapes.items():
            votes[key][shape] += 2 if shape in ARRAYS or key in facts.shapes else 1
    return {key: counts.most_common(1)[0][0] for key, counts in votes.items()}


def _keys(nodes: Iterable[Node]) -> list[Key]:
    keys = [each.key for node in nodes for each in node.walk() if each.kind == "symbol"]
    return keys + [slot(key, position) for key in keys for position in range(key.arguments)]


def _integers(formulas: Sequence[list[Node]], declared: Sequence[Facts]) -> dict[Key, bool]:
    whole = {each.key for nodes in formulas for node in nodes for each in counting.counted(node)}
    whole |= {key for facts in declared for key, counts in facts.whole.items() if counts}
    slots: dict[Key, bool] = {}
    for key, counts in (
        each for nodes in formulas for node in nodes for each in counting.arguments(node, whole)
    ):
        if counts is not None:
            slots[key] = slots.get(key, True) and counts
    return slots | dict.fromkeys(whole, True)


def _random(formulas: Sequence[list[Node]], declared: Sequence[Facts], usual: Facts) -> dict[Key, bool]:
    probabilistic = any(map(randomness.moments, formulas))
    found: dict[Key, bool] = {}
    for _ in range(2):
        votes: Counter[Key] = Counter()
        for nodes, stated in zip(formulas, declared, strict=True):
            facts = Facts(shapes=usual.shapes, whole=usual.whole, random=dict(stated.random))
            votes.subtract(randomness.infer_in_notes(nodes, facts, found, probabilistic))
            votes.update(key for key, random in facts.random.items() if random)
        found = {key: count > 0 for key, count in votes.items()}
    return found


@dataclass(frozen=True)
class Scope:
    usage: Usage = field(default_factory=Usage)
    notes: bool = False  # in notes, what is not declared is inferred, and unknown notation is left opaque
    log_base: Term | None = None  # if None, \log is the natural logarithm, spelled "log"
    stated: Facts = field(default_factory=Facts)
    variables: tuple[Term, ...] = ()  # those whose exact sort was given
    dependences: frozenset[tuple[str, str]] = frozenset()  # (y, x), where y = x² is in force

    def depending(self, name: str, letters: Iterable[str]) -> Scope:
        """Record what the symbol's definition depends on, for a derivative to see."""
        kept = frozenset(each for each in self.dependences if each[0] != name)
        now = kept | {(name, letter) for letter in letters}
        return self if now == self.dependences else replace(self, dependences=now)

    def declare(self, *variables: Term) -> Scope:
        """Fix the sort and randomness of these symbols, whatever their usage."""
        stated = self.stated.copy()
        for each in variables:
            _state(each, stated)
        replaced = {(each.name, len(signature(each.sort)[0])) for each in variables}
        kept = (each for each in self.variables if (each.name, len(signature(each.sort)[0])) not in replaced)
        return replace(self, stated=stated, variables=(*kept, *variables))

    def constant(self, *variables: Term) -> Scope:
        """Record that these symbols are not random."""
        stated = self.stated.copy()
        stated.random.update((key, False) for each in variables for key in _spellings(each))
        return replace(self, stated=stated)

    def forget(self, *names: str) -> Scope:
        kept = tuple(each for each in self.variables if each.name not in names)
        return replace(self, stated=self.stated.without(set(names)), variables=kept)

    @property
    def matrices(self) -> list[Key]:
        shapes = self.usage.facts.shapes | self.stated.shapes
        return [key for key, shape in shapes.items() if shape is Shape.MATRIX and key == Key(key.name)]

    @property
    def reals(self) -> frozenset[str]:
        """The letters that are declared to range over the reals, or over an interval of them."""
        scalars = (key for key, shape in self.stated.shapes.items() if shape is Shape.SCALAR)
        return frozenset(
            key.name for key in scalars if key == Key(key.name) and not self.stated.whole.get(key)
        )

    def is_constant(self, variable: Term) -> bool:
        """Does the text give any evidence that the symbol is not random?"""
        known = (self.stated.random, self.usage.facts.random)
        counts = variable.sort == INTEGER
        return not variable.random and (
            counts or any(table.get(key) is False for table in known for key in _spellings(variable))
        )

    def grammar(self, formulas: Iterable[Atoms], flipped: frozenset[str] = frozenset()) -> Grammar:
        habits = Habits()
        for atoms in formulas:
            habits.observe(atoms)
        habits.matrices.update(
            key.name
            for key, shape in self.stated.shapes.items()
            if shape is Shape.MATRIX and not key.arguments
        )
        return Grammar(self.notes, self.usage.habits, habits, self.stated.functions, flipped)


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
