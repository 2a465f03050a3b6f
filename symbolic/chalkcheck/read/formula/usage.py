"""How a course uses each letter: within a section, and in the other sections where that leaves it open."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from typing import Literal

from chalkcheck.read.formula import layout
from chalkcheck.read.formula.drafts import statements
from chalkcheck.read.formula.evidence import counting, randomness
from chalkcheck.read.formula.evidence.declarations import declare
from chalkcheck.read.formula.evidence.facts import Facts, Shape, keys_in, slot
from chalkcheck.read.formula.evidence.shapes import ARRAYS, Inference
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.habits import Habits, Head, Sense
from chalkcheck.read.formula.syntax.propositions import parse
from chalkcheck.read.formula.syntax.tree import Key, Node
from chalkcheck.read.formula.tex.atoms import Atoms
from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.read.formula.tex.scanner import scan
from chalkcheck.remarks import Place

Aspect = Literal["shape", "randomness"]
Witnesses = dict[tuple[Aspect, Key], list[tuple[int, "Usage"]]]
_OF_NUMBERS = (tree.Absolute, tree.Elementary, tree.Root)


class Usage:
    """How one section uses each letter. Show it every formula, and then read them."""

    def __init__(self) -> None:
        self.habits = Habits()
        self.own = self  # without what it has from other sections
        self.lenders: dict[tuple[Aspect, Key], Usage] = {}  # the section that it has each such fact from
        self._formulas: dict[str, tuple[Atoms, Place | None]] = {}

    def observe(self, text: str, place: Place | None = None) -> None:
        with suppress(Unread):
            if text not in self._formulas:
                self._formulas[text] = scan(text), place
                self.habits.observe(scan(text))
                for outdated in ("facts", "statements", "is_chancy", "keys"):
                    vars(self).pop(outdated, None)

    @cached_property
    def statements(self) -> list[tuple[list[Node], Place | None]]:
        """All that can be parsed of each formula."""
        found = []
        for atoms, place in self._formulas.values():
            grammar = Grammar(parse, True, self.habits, Habits().observe(atoms), {})
            found.append((statements(layout.drafts(atoms), grammar), place))
        return found

    @cached_property
    def is_chancy(self) -> bool:
        return any(randomness.moments(nodes) for nodes, _ in self.statements)

    @cached_property
    def keys(self) -> list[Key]:
        return list(keys_in([node for nodes, _ in self.statements for node in nodes]))

    @cached_property
    def facts(self) -> Facts:
        """What most of the formulas say of each symbol."""
        formulas = [nodes for nodes, _ in self.statements]
        declared = [Facts() for _ in formulas]
        usual = Facts()
        for nodes, facts in zip(formulas, declared, strict=True):
            for node in nodes:
                declare(node, facts)
            usual.sizes.update(facts.sizes)
        for _ in range(2):
            usual.shapes = _shapes(formulas, declared, usual)
        usual.whole = _integers(formulas, declared)
        usual.random = _random(formulas, declared, usual)
        return usual


class SymbolTable:
    """How a whole course uses each letter. It fills in what the usage of each section leaves open.

    Authors reuse letters. So a section borrows only what it leaves unsaid, and only what widens a symbol:
    that it is an array, random or a function, and never that it is a constant or an integer.
    """

    def __init__(self, sections: Iterable[Usage]) -> None:
        self._sections = dict(enumerate(sections))
        self._filled: dict[int, Usage] = {}
        self.declared: list[tuple[Facts, int]] = []

    def declare(self, stated: Facts, section: int) -> None:
        """Record what a section declares in prose, its scope's `stated`, for the sections still to come."""
        self.declared.append((stated, section))
        lender = Usage()
        lender.facts = stated
        _testify(lender, section, self._witnesses)

    def usage(self, section: int) -> Usage:
        if section not in self._filled:
            self._filled[section] = self._fill(section)
        return self._filled[section]

    @cached_property
    def _witnesses(self) -> Witnesses:
        """The sections that say something of each symbol, in order."""
        found: Witnesses = {}
        for section, usage in sorted(self._sections.items()):
            _testify(usage, section, found)
        return found

    @cached_property
    def _habits(self) -> tuple[frozenset[Head], bool]:
        """The functions of all the sections, and whether any writes an expectation with a plain E."""
        sections = [each.habits for each in self._sections.values()]
        called = frozenset(head for each in sections for head in +each.calls if not each.factors[head])
        return called, any(each.expectation for each in sections)

    @cached_property
    def _lasting(self) -> set[tuple[Sense, str]]:
        """What one section makes of brackets, or takes for a transpose, holds in all."""
        senses = (x for each in self._sections.values() for x in each.habits.senses)
        return {each for each in senses if each[0] in (Sense.BRACKETS, Sense.TRANSPOSE)}

    def _nearest(self, aspect: Aspect, keys: Iterable[Key], section: int) -> Iterator[tuple[Key, Usage]]:
        """For each symbol, the last section before this one to speak of it, or else the first after."""
        for key in keys:
            if sections := self._witnesses.get((aspect, key)):
                yield key, sections[max(bisect_left(sections, section, key=itemgetter(0)) - 1, 0)][1]

    def _fill(self, section: int) -> Usage:
        own, usage = self._sections.get(section, Usage()), Usage()
        usage.own, usage.statements, usage.facts = own, own.statements, own.facts.copy()
        (called, expectation), facts = self._habits, usage.facts
        called = frozenset(head for head in called if head[0] in own.habits.paired)
        senses = own.habits.senses | self._lasting
        usage.habits = replace(own.habits, called_elsewhere=called, expectation=expectation, senses=senses)
        keys = [key for key in own.keys if not facts.whole.get(key)]
        shaped = dict(self._nearest("shape", (key for key in keys if key not in facts.shapes), section))
        offered = {key: lender.facts.shapes[key] for key, lender in shaped.items()}
        numbers = _numbers(own, offered | facts.shapes) if Shape.VECTOR in offered.values() else set()
        for key, lender in shaped.items():
            if offered[key] in (Shape.VECTOR, Shape.MATRIX) and key not in numbers:
                facts.shapes[key], usage.lenders["shape", key] = offered[key], lender
                if key in lender.facts.sizes:
                    facts.sizes[key] = lender.facts.sizes[key]
        unsaid = (key for key in keys if key not in facts.random and facts.shapes.get(key) is not Shape.SET)
        for key, lender in self._nearest("randomness", unsaid, section):
            distinctive = is_capital(key.name) or key.subscripts > 0 or key.name.startswith(r"\hat")
            plain = not key.arguments and facts.shapes.get(key) not in ARRAYS
            if lender.facts.random[key] and (
                randomness.is_evident(key) or (distinctive and plain and own.is_chancy)
            ):
                facts.random[key], usage.lenders["randomness", key] = True, lender
        return usage


def _testify(usage: Usage, section: int, witnesses: Witnesses) -> None:
    for key in usage.facts.shapes:
        insort(witnesses.setdefault(("shape", key), []), (section, usage), key=itemgetter(0))
    for key in usage.facts.random:
        insort(witnesses.setdefault(("randomness", key), []), (section, usage), key=itemgetter(0))


def _numbers(usage: Usage, shapes: dict[Key, Shape]) -> set[Key]:
    """Those of the vectors that stand as only numbers do: between bars, or side by side."""
    found: set[Key] = set()
    for part in tree.every(Node, [node for nodes, _ in usage.statements for node in nodes]):
        inside = [x for each in part.children for x in _terms(each)] if isinstance(part, _OF_NUMBERS) else []
        keys = [each.key for each in inside or part.children if isinstance(each, tree.Symbol)]
        vectors = [key for key in keys if shapes.get(key) is Shape.VECTOR]
        beside = isinstance(part, tree.Product) and not part.joint and len(vectors) == len(part.items)
        if beside or inside:
            found.update(vectors)
    return found


def _terms(node: Node) -> list[Node]:
    is_sum = isinstance(node, tree.Sum | tree.Negative)
    return [term for each in node.children for term in _terms(each)] if is_sum else [node]


def _shapes(formulas: Sequence[list[Node]], declared: Sequence[Facts], usual: Facts) -> dict[Key, Shape]:
    votes: defaultdict[Key, Counter[Shape]] = defaultdict(Counter)
    habit = {key: shape for key, shape in usual.shapes.items() if shape is not Shape.SCALAR}
    for nodes, facts in zip(formulas, declared, strict=True):
        shapes = dict(facts.shapes)
        Inference(shapes, habit).run(nodes)
        for key, shape in shapes.items():
            votes[key][shape] += 2 if shape in ARRAYS or key in facts.shapes else 1
    return {key: counts.most_common(1)[0][0] for key, counts in votes.items()}


def _integers(formulas: Sequence[list[Node]], declared: Sequence[Facts]) -> dict[Key, bool]:
    nodes = [node for formula in formulas for node in formula]
    whole = {each.key for node in nodes for each in counting.counted(node)}
    whole |= {key for facts in declared for key, counts in facts.whole.items() if counts}
    symbols = [each for each in tree.every(tree.Symbol, nodes) if len(each.arguments) == 1]
    summed = {key for node in nodes for key, counts in counting.arguments(node, set()) if counts}
    points = (each.arguments[0].letter for each in symbols if slot(each.key, 0) in summed)
    whole |= {Key(each) for each in points if each in ("i", "j")}  # the j of w(j), beside a sum of the w(i)
    slots: dict[Key, bool] = {}
    for key, counts in (each for node in nodes for each in counting.arguments(node, whole)):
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
