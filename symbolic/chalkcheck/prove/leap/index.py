"""Facts as they were written, filed so that a goal meets only those that bear on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.matching import Rule, is_arithmetical
from chalkcheck.prove.polynomials import atoms, is_comparison, is_counting, is_transparent, opaque_atoms
from chalkcheck.prove.shapes import is_algebraic, shape
from chalkcheck.terms import (
    INTEGER,
    LIMITING,
    MOMENTS,
    REAL,
    RELATIONS,
    SIGMA_ALGEBRA,
    TRUE,
    ZERO,
    Function,
    Op,
    Term,
    fits,
    in_order,
    subterms,
)
from chalkcheck.terms.opaque import spine
from chalkcheck.terms.sorts import dimensions

_FINITENESS = (Op.CONVERGES, Op.INTEGRABLE)
_ANALYTIC = LIMITING | MOMENTS | {Op.DERIVATIVE, Op.INVERSE, Op.DETERMINANT}
_INFORMATION = (SIGMA_ALGEBRA, Function(INTEGER, SIGMA_ALGEBRA))  # which a mean may average out
_LONGEST_CHAIN = 3
_SMALL = 8


def head(term: Term) -> Hashable:
    """What a term is filed under: its variable, its unknown function, or else its operator."""
    function = spine(term)[0]
    return function if function.op is Op.VARIABLE else function.op


def landmarks(term: Term) -> Iterator[Term]:
    """The outermost parts that algebra takes as they come."""
    if is_algebraic(term) or is_transparent(term) or term.op in RELATIONS:
        for arg in term.args:
            yield from landmarks(arg)
    else:
        yield term


@lru_cache(maxsize=20_000)
def symbols(term: Term) -> frozenset[Term]:
    """The free variables, but for those that are only the sizes of arrays."""
    if term.op is Op.VARIABLE:
        return frozenset({term})
    return frozenset[Term]().union(*map(symbols, term.args))


def subjects(names: Iterable[Term]) -> frozenset[Term]:
    """The symbols that are more than plain numbers: functions, arrays, random variables."""
    return frozenset(each for each in names if each.random or not fits(each.sort, REAL))


@lru_cache(maxsize=2000)
def _parts(goal: Term) -> tuple[frozenset[Term], frozenset[Hashable]]:
    """The shapes of its parts, and the heads of all of them, even beneath a binder."""
    heads, waiting = set[Hashable](), [goal]
    while waiting:
        heads.add(head(part := waiting.pop()))
        waiting += part.args
    found = (each for each in subterms(goal) if not is_algebraic(each))
    return frozenset(map(shape, found)), frozenset(heads)


def namesakes(variables: Iterable[Term], among: Iterable[Term]) -> dict[Term, Term]:
    """For the variables of a law, the symbols of the same names: "for all η" and then "take η = …"."""
    named = {each.name: each for each in in_order(among)}
    pairs = ((x, named.get(x.name.rstrip("?"))) for x in variables)
    return {x: y for x, y in pairs if y is not None and fits(y.sort, x.sort)}


def is_definition(statement: Term) -> bool:
    """Does it give a variable a value?"""
    if statement.op is not Op.EQ:
        return False
    left, right = statement.args
    return left.op is Op.VARIABLE and left not in right.free and fits(right.sort, left.sort)


@lru_cache(maxsize=20_000)
def _is_analytic(term: Term) -> bool:
    return term.op in _ANALYTIC or any(map(_is_analytic, term.args))


@dataclass(frozen=True, eq=False)
class Fact:
    """One relation or predicate, perhaps for all values of some variables and under a condition."""

    rule: Rule
    theorem: Theorem  # all that was said with it

    @property
    def statement(self) -> Term:
        return self.rule.conclusion

    @cached_property
    def symbols(self) -> frozenset[Term]:
        return symbols(self.statement) - set(self.rule.variables)

    @cached_property
    def is_range(self) -> bool:
        """Does it only say where some plain numbers lie, as η > 0 and 1 ≤ t ≤ T do?"""
        whole = self.theorem.conclusion
        plain = all(atom.op in (Op.VARIABLE, Op.WHOLE) for atom in atoms(whole)) and not subjects(whole.free)
        return plain and (len(whole.free) < 2 or (is_counting(whole) and whole.op is not Op.EQ))

    @cached_property
    def is_plain(self) -> bool:
        """Is it about plain numbers, and easily met by chance?"""
        whole = self.theorem.conclusion
        return (
            not subjects(whole.free)
            and not opaque_atoms(whole)
            and (whole.op is not Op.EQ or is_definition(whole))
        )

    @property
    def is_ground(self) -> bool:
        """Is it a comparison of numbers that are not random, with no variable and no condition?"""
        plain = not self.rule.variables and self.rule.condition == TRUE and not self.statement.random
        return plain and is_comparison(self.statement)

    @property
    def is_informative(self) -> bool:
        """Does it say more than where plain numbers lie, or that something is finite or not zero?"""
        return not self.is_plain and _leads_on(self)

    def is_light_for(self, goal: Term) -> bool:
        """Does it at most bound one thing that the goal speaks of, or give it a property?"""
        if self.is_structural and self.statement.op not in _FINITENESS:
            return True
        if self.is_plain and is_definition(self.statement):
            return True
        things = [part for part in landmarks(self.statement) if part.args or subjects(part.free)]
        if self.statement.op in _FINITENESS:
            things = [part for part in landmarks(self.statement.args[0]) if part.args or part.random]
        sign = self.statement.op in (Op.GT, Op.GE, Op.NE) and self.statement.args[1] == ZERO
        if self.is_informative and not sign and (self.statement.op is Op.EQ or len(set(things)) > 1):
            return False
        parts, heads = _parts(goal)
        general = set(self.rule.variables)
        return all(
            shape(each) in parts or ((each.size <= _SMALL or each.free & general) and head(each) in heads)
            for each in things
        )

    @property
    def signed(self) -> frozenset[Term]:
        """The symbols to which it may give a sign. A recursion gives none, and a definition just one."""
        if self.statement.op is not Op.EQ:
            return self.symbols
        left, right = map(symbols, self.statement.args)
        return frozenset() if left & right & subjects(self.symbols) else left & self.symbols

    @cached_property
    def is_structural(self) -> bool:
        return self.statement.op not in RELATIONS and not is_arithmetical(self.statement)

    @cached_property
    def triggers(self) -> list[frozenset[Term]]:
        """Sets of symbols, any of which makes the fact worth a look."""
        if self.statement.op in _FINITENESS:
            return [subjects(self.symbols) or self.symbols]
        if self.statement.op is Op.NE:
            divisor = self.statement.args[0]
            parts = (
                symbols(each) & self.symbols for each in (divisor.args if divisor.op is Op.MUL else [divisor])
            )
            return [subjects(each) or each for each in parts if each]
        if self.is_structural or not subjects(self.symbols):
            return [frozenset({each}) for each in subjects(self.symbols) or self.symbols] or [frozenset()]
        own = (symbols(part) & self.symbols for part in landmarks(self.statement))
        lone = (side for side in self.statement.args if side.op is Op.VARIABLE and side in self.symbols)
        return [*filter(None, map(subjects, own)), *(frozenset({side}) for side in lone)]


class Index:
    def __init__(self, facts: Iterable[Fact]) -> None:
        self.facts = tuple(facts)

    @staticmethod
    def of(theorems: Iterable[Theorem]) -> Index:
        return Index(Fact(rule, theorem) for theorem in theorems for rule in Rule.all_in(theorem))

    @cached_property
    def variables(self) -> frozenset[Term]:
        """Those that are not arbitrary."""
        said = (term for each in self.facts for term in (each.theorem.conclusion, *each.theorem.hypotheses))
        return frozenset[Term]().union(*(term.free for term in said))

    @cached_property
    def defined(self) -> frozenset[Term]:
        """The variables that an equation gives a value."""
        sides = (each.statement.args[0] for each in self.facts if each.statement.op is Op.EQ)
        return frozenset(side for side in sides if side.op is Op.VARIABLE)

    @cached_property
    def _by_head(self) -> dict[Hashable, list[Fact]]:
        filed: dict[Hashable, list[Fact]] = {}
        for fact in self.facts:
            for key in dict.fromkeys([fact.statement.op, *map(head, landmarks(fact.statement))]):
                filed.setdefault(key, []).append(fact)
        return filed

    def under(self, key: Hashable) -> Sequence[Fact]:
        """The facts with this operator, or with a landmark that has this head."""
        return self._by_head.get(key, ())

    def bearing_on(self, *goals: Term) -> list[Fact]:
        """The facts that a short chain ties to the goals, less those that lead nowhere."""
        own = frozenset[Term]().union(*map(symbols, goals))
        analytic = any(_is_analytic(each) or not is_arithmetical(each) for each in goals)
        waiting = [each for each in self.facts if not each.is_range]
        if not own:
            return waiting
        reached, found = set(own), list[Fact]()
        for _ in range(_LONGEST_CHAIN):
            new = [
                each
                for each in waiting
                if any(trigger <= reached for trigger in each.triggers)
                and (analytic or not each.is_structural)
            ]
            waiting = [each for each in waiting if each not in new]
            reached.update(*(each.symbols for each in new if _leads_on(each)))
            chosen = {y for each in new for y in namesakes(each.rule.variables, self.defined).values()}
            reached, own = reached | chosen, own | chosen
            analytic = analytic or any(_is_analytic(each.statement) for each in new)
            found += new
        return _without_loose_ends(found, own, self._ranged, analytic)

    @cached_property
    def _ranged(self) -> frozenset[Term]:
        sizes = (size for each in self.variables for size in dimensions(each.sort))
        return frozenset(sizes).union(*(each.symbols for each in self.facts if each.is_range))


def supposed(hypothesis: Term) -> tuple[Fact, ...]:
    """What a hypothesis says. The steps of one text share most of theirs."""
    return _supposed(hypothesis, id(hypothesis))


@lru_cache(maxsize=5000)
def _supposed(hypothesis: Term, _: int) -> tuple[Fact, ...]:
    """The identity is part of the cache's key, as the names of a law's variables are of use."""
    return Index.of([logic.assume(hypothesis)]).facts


def _leads_on(fact: Fact) -> bool:
    return fact.statement.op not in (*_FINITENESS, Op.NE)


def _defines(fact: Fact, names: frozenset[Term]) -> bool:
    return fact.statement.op is Op.EQ and head(fact.statement.args[0]) in names


def _without_loose_ends(
    facts: list[Fact], own: frozenset[Term], ranged: frozenset[Term], analytic: bool
) -> list[Fact]:
    """A relation with a symbol that nothing else speaks of puts no bound on the rest.

    Where there are means or limits, though, any constant bound may show that they are finite.
    """
    while True:
        uses = Counter(symbol for fact in facts if _leads_on(fact) for symbol in fact.symbols)

        def is_loose(fact: Fact) -> bool:
            strange = fact.symbols - own - ranged
            if analytic and fact.statement.op is not Op.EQ:
                strange = frozenset(each for each in subjects(strange) if each.sort not in _INFORMATION)
            if (fact.is_structural and _leads_on(fact)) or _defines(fact, own) or fact.statement.op is Op.NE:
                return False
            return any(uses[each] <= _leads_on(fact) for each in strange)  # noqa: B023

        kept = [each for each in facts if not is_loose(each)]
        if len(kept) == len(facts):
            return kept
        facts = kept
