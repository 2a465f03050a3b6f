"""Facts as they were written, filed so that a goal meets only those that bear on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.matching import Rule, is_arithmetical
from chalkcheck.prove.polynomials import atoms, is_counting, is_transparent, opaque_atoms
from chalkcheck.prove.shapes import is_algebraic
from chalkcheck.terms import LIMITING, MOMENTS, REAL, RELATIONS, Op, Term, fits, in_order
from chalkcheck.terms.opaque import spine
from chalkcheck.terms.sorts import dimensions

_FINITENESS = (Op.CONVERGES, Op.INTEGRABLE)
_ANALYTIC = LIMITING | MOMENTS | {Op.DERIVATIVE, Op.INVERSE, Op.DETERMINANT}
_LONGEST_CHAIN = 3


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


def namesakes(variables: Iterable[Term], among: Iterable[Term]) -> dict[Term, Term]:
    """For the variables of a law, the symbols of the same names: "for all η" and then "take η = …"."""
    named = {each.name: each for each in in_order(among)}
    pairs = ((x, named.get(x.name.rstrip("?"))) for x in variables)
    return {x: y for x, y in pairs if y is not None and fits(y.sort, x.sort)}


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
        return not subjects(whole.free) and not opaque_atoms(whole) and whole.op is not Op.EQ

    @property
    def is_informative(self) -> bool:
        """Does it say more than where plain numbers lie, or that something is finite or not zero?"""
        return not self.is_plain and _leads_on(self)

    @cached_property
    def is_light(self) -> bool:
        """Does it at most bound one thing, or give it a property? Such a fact seldom slows a search."""
        if not self.is_informative or self.is_structural:
            return True
        things = {part for part in landmarks(self.statement) if subjects(symbols(part))}
        return self.statement.op is not Op.EQ and len(things) < 2

    @cached_property
    def is_structural(self) -> bool:
        return self.statement.op not in RELATIONS and not is_arithmetical(self.statement)

    @cached_property
    def triggers(self) -> list[frozenset[Term]]:
        """Sets of symbols, any of which makes the fact worth a look."""
        if self.statement.op in (*_FINITENESS, Op.NE):
            return [subjects(self.symbols) or self.symbols]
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


@lru_cache(maxsize=5000)
def supposed(hypothesis: Term) -> tuple[Fact, ...]:
    """What a hypothesis says. The steps of one text share most of theirs."""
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
                strange = subjects(strange)
            if (fact.is_structural and _leads_on(fact)) or _defines(fact, own):
                return False
            return any(uses[each] <= _leads_on(fact) for each in strange)  # noqa: B023

        kept = [each for each in facts if not is_loose(each)]
        if len(kept) == len(facts):
            return kept
        facts = kept
