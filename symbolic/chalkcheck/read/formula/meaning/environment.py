"""What the rules share: facts about symbols, bound variables, and the way out for unknown notation."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from chalkcheck.notions.registry import notion_of
from chalkcheck.read.formula import limits
from chalkcheck.read.formula.evidence.facts import Facts, Shape
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning.sizes import Sizes
from chalkcheck.read.formula.scope import Scope
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.habits import is_tag, split_name
from chalkcheck.read.formula.syntax.tree import Key, Node
from chalkcheck.read.formula.tex.atoms import ROUND, Atom, Atoms, has_words, walk, written
from chalkcheck.terms import (
    INTEGER,
    LAW,
    ONE,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    Array,
    Sort,
    SortError,
    Term,
    fits,
    variable,
)
from chalkcheck.terms.opaque import spine, uninterpreted
from chalkcheck.terms.sorts import dimensions

Rules = dict[type[Node], Callable[["Environment", Any], Term]]  # each takes the nodes of its own type

_MOST_SIZES = 6
_FIXED = re.compile(r"[edEP]|\\pi|\\math(bb|rm|cal).*")  # in unknown notation, these letters are no variables
UNNAMED_SIZE = variable(r"\dim", INTEGER)


class Vague(Unread):
    """The notation is sound, but no operator has its meaning. In notes it is left opaque."""


@dataclass
class Record:
    """What one reading of a statement comes across."""

    sizes: list[Term] = field(default_factory=list)  # those that the text gives to any array
    unsaid: Sizes = field(default_factory=Sizes)
    symbols: dict[Key, Term] = field(default_factory=dict)
    presupposed: list[Term] = field(default_factory=list)  # that each run of dots has a first term
    attained: list[Term] = field(default_factory=list)  # that each maximum over a continuum exists
    presumed: list[str] = field(default_factory=list)  # in LaTeX, what it takes for granted of bound letters


@dataclass(frozen=True)
class Environment:
    rules: Rules
    scope: Scope
    facts: Facts
    shapes: Mapping[int, Shape]  # of the nodes, by their identity
    statements: Sequence[Node] = ()
    record: Record = field(default_factory=Record)
    bound: Mapping[str, Term] = field(default_factory=dict)
    members: frozenset[str] = frozenset()  # the bound letters that range over a set of unknown things
    literal: bool = False  # nothing is taken for granted of a bound letter, as that an i or an n is whole
    drawn: tuple[Term, ...] = ()  # the variables that the means around it average over
    averaging: bool = False  # it is under an E, P or Var

    @property
    def counted(self) -> list[Node]:
        """The sets that the statements sum over, or take the size of."""
        sums = (each.condition for each in tree.every(tree.Large, self.statements) if each.name == "sum")
        sizes = (each.operand for each in tree.every(tree.Absolute, self.statements))
        return [*(each.right for each in tree.every(tree.Relation, sums)), *sizes]

    def is_counted(self, members: Node) -> bool:
        """Is the set one that this statement, or another of its section, sums over?"""
        is_named = isinstance(members, tree.Symbol)
        return is_named and (
            members in self.counted or written(members.source) in self.scope.usage.habits.finite
        )

    def term(self, node: Node) -> Term:
        try:
            result = self.rules[type(node)](self, node)
        except Vague:
            if not (self.scope.notes and node.source):
                raise
            result = self.notation(node.source, self.expected(node))
        if result.size > limits.LARGEST_TERM:
            raise Unread(f"the formula has more than {limits.LARGEST_TERM:,} parts")
        return result

    def terms(self, nodes: Iterable[Node]) -> list[Term]:
        return [self.term(each) for each in nodes]

    def scalar(self, node: Node) -> Term:
        term = self.term(node)
        if not fits(term.sort, REAL):
            raise Vague(f"'{written(node.source)[:40]}' is not a number but of the sort {term.sort}")
        return term

    def binding(self, *variables: Term) -> Environment:
        return replace(self, bound={**self.bound, **{each.name: each for each in variables}})

    def sort(self, key: Key, shape: Shape | None = None) -> Sort:
        shape = shape or self.facts.shapes.get(key, Shape.SCALAR)
        if shape not in (Shape.VECTOR, Shape.ROW, Shape.MATRIX):
            special = {Shape.EVENT: PROPOSITION, Shape.ALGEBRA: SIGMA_ALGEBRA}
            return special.get(shape, INTEGER if self.facts.whole.get(key) else REAL)
        axes, stated = range(2 if shape is Shape.MATRIX else 1), self.facts.sizes.get(key, ())
        stated = stated if len(stated) == len(axes) else (tree.DOTS,) * len(axes)
        sizes = (self.some_size(key, i) if stated[i] == tree.DOTS else self.size(stated[i]) for i in axes)
        rows, columns = [*sizes, ONE][:2]
        return Array(columns, rows) if shape is Shape.ROW else Array(rows, columns)

    def size(self, node: Node) -> Term:
        """The size of an array, which is an integer whatever else is known of its letter."""
        if node.letter:
            return variable(node.letter, INTEGER)
        whole = replace(self.facts, whole={each.key: True for each in node.free}, shapes={}, random={})
        scope = replace(self.scope, variables=())
        size = replace(self, facts=whole, bound={}, scope=scope, record=Record()).term(node)
        if size.sort != INTEGER:
            raise Unread(f"'{written(node.source)[:40]}' cannot be the size of an array")
        return size

    def known_sizes(self) -> list[Term]:
        if not self.record.sizes:
            stated = dict.fromkeys(each for sizes in self.facts.sizes.values() for each in reversed(sizes))
            sizes = [size for each in self.scope.variables for size in dimensions(each.sort)]
            for each in islice(stated, _MOST_SIZES):
                with suppress(Unread, SortError):
                    sizes.append(self.size(each))
            self.record.sizes += list(dict.fromkeys(each for each in sizes if each != ONE)) or [UNNAMED_SIZE]
        return self.record.sizes

    def some_size(self, array: object, axis: int = 0) -> Term:
        return self.record.unsaid.of(array, axis, self.known_sizes()[0])

    def expected(self, node: Node) -> Sort:
        """The sort that a node of unknown meaning must have, to fit where it stands."""
        return self.sort(Key(str(id(node))), self.shapes.get(id(node), Shape.SCALAR))

    def opaque(self, template: str, sort: Sort, *arguments: Term) -> Term:
        return self._known(
            uninterpreted(template, sort, *arguments), re.sub(r"#[(]?[0-9]+[)]?", "…", template)
        )

    def _known(self, term: Term, typed: str) -> Term:
        """A lone claim may have no unknown notation."""
        if not (self.scope.notes or notion_of(spine(term)[0])):
            raise Unread(f"the meaning of '{typed[:50]}' is not known")
        return term

    def notation(
        self, atoms: Atoms, sort: Sort, before: str = "", *arguments: Term, last: Term | None = None
    ) -> Term:
        """The atoms as an unknown function of every letter in them.

        `before` may have holes for `arguments`. The argument `last` comes last, and is set as a subscript.
        """
        holes, indexed = list(arguments), list[str]()

        def punch(atom: Atom) -> Atom:
            name, sub, primes, exponent = split_name(atom) if atom.kind == "letter" else ("", (), 0, ())
            name += "'" * primes
            fixed = _FIXED.fullmatch(name)
            if name and not sub and (name in self.bound or not fixed):
                holes.append(self.term(tree.Symbol(name)))
                return Atom("sign", f"#({len(holes)})", 0, 0, sup=punched(exponent))
            parts = tuple(map(punched, atom.parts))
            if name and all(is_tag(each, self.bound) or each.sign == "," for each in sub):
                return replace(atom, sup=punched(atom.sup))
            indexed.extend([name] if name and not fixed else [])
            return replace(atom, parts=parts, sub=punched(atom.sub), sup=punched(atom.sup))

        def punched(atoms: Atoms) -> Atoms:
            return tuple(map(punch, atoms))

        if sum(atom.kind == "letter" for atom in walk(atoms)) > limits.MOST_HOLES:
            raise Unread(f"unknown notation has more than {limits.MOST_HOLES} letters")
        template, worded = before + written(punched(atoms)), has_words(walk(atoms))
        # Words can speak of any bound letter, and xᵢ may be a part of x.
        holes += (each for name, each in self.bound.items() if worded or name in indexed)
        if last is not None:
            holes.append(last)
            template += f"_{{[#{len(holes)}]}}"
        letters = {letter for atom in atoms for letter in atom.letters}
        compound = (key for key in self.facts.random if key.name in letters and key != Key(key.name))
        hidden = any(self.facts.random[key] for key in compound)
        chancy = sort == PROPOSITION and (worded or not before)
        unseen = self.averaging and bool(indexed) and sort not in (LAW, SIGMA_ALGEBRA)  # xᵢ may be random
        is_a_rank = sort == INTEGER and len(atoms) == 1 and atoms[0].is_bracket(ROUND)
        ordered = is_a_rank and any(self.facts.random.values())  # Which Xᵢ is X₍₁₎ depends on the outcome.
        random = hidden or chancy or unseen or ordered or (worded and "probability" in template)
        return self._known(uninterpreted(template, sort, *holes, random=random), written(atoms))
