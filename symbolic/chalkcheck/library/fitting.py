"""Values for the symbols of a pattern, at which it is a given term up to algebra. They are only guesses.

Unlike the prover's matching, this finds sequences too: Σ pᵢ ln xᵢ fits Σ wᵢ ln(qᵢ/wᵢ).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

from chalkcheck.prove.leap.index import landmarks
from chalkcheck.prove.leap.reduction import upward
from chalkcheck.prove.polynomials import affine, canonical, gap, is_comparison, is_inequality
from chalkcheck.prove.shapes import dummy, is_algebraic, shape
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import (
    ONE,
    OVER_A_RANGE,
    REAL,
    Op,
    Term,
    bind,
    fits,
    multiply,
    sqrt,
    substitute,
    unbind,
    variable,
)

Values = dict[Term, Term]
_MOST_FACTORS = 3


@dataclass(frozen=True)
class Fitter:
    unknowns: frozenset[Term]
    bound: frozenset[Term] = frozenset()  # the variables of the binders that have been opened

    def fit(self, pattern: Term, term: Term, found: Values) -> Iterator[Values]:
        if (known := attempt(substitute, pattern, found)) is None:
            return
        if known.free.isdisjoint(self.unknowns):
            yield from [found] * (shape(known) == shape(term))
        elif self.is_flexible(known):
            yield from self._given(known, term, found)
        elif is_comparison(known) and is_comparison(term):
            yield from self._comparison(known, term, found)
        elif is_algebraic(known) and fits(term.sort, REAL):
            yield from self._by_algebra(known, term, found)
        elif known.op is term.op is Op.LAMBDA:
            x = dummy(known, f"#{len(self.bound)}")
            if dummy(term, x.name) == x:
                yield from replace(self, bound=self.bound | {x}).fit(known(x), term(x), found)
        elif known.op is term.op and known.op in OVER_A_RANGE and known.args[0] == ONE != term.args[0]:
            yield from self.fit(known, from_one(term), found)
        elif known.op is term.op and known.data == term.data and len(known.args) == len(term.args):
            yield from self.fit_all(list(zip(known.args, term.args, strict=True)), found)

    def fit_all(self, pairs: list[tuple[Term, Term]], found: Values) -> Iterator[Values]:
        if not pairs:
            yield found
            return
        for more in self.fit(*pairs[0], found):
            yield from self.fit_all(pairs[1:], more)

    def is_flexible(self, pattern: Term) -> bool:
        """Can it stand for anything, as x and xᵢ can?"""
        indexed = pattern.op is Op.APPLY and pattern.args[1] in self.bound
        return (pattern.args[0] if indexed else pattern) in self.unknowns

    def rigid_parts(self, pattern: Term) -> list[Term]:
        """Those that algebra takes as they come, and that have unknowns inside."""
        parts = dict.fromkeys(landmarks(pattern))
        return [x for x in parts if x.args and not self.is_flexible(x) and x.free & self.unknowns]

    def _given(self, flexible: Term, term: Term, found: Values) -> Iterator[Values]:
        symbol, value = (
            (flexible.args[0], bind(flexible.args[1], term)) if flexible.args else (flexible, term)
        )
        if (
            fits(value.sort, symbol.sort)
            and value.free.isdisjoint(self.bound)
            and symbol.random >= value.random
        ):
            yield {**found, symbol: value}

    def _comparison(self, pattern: Term, term: Term, found: Values) -> Iterator[Values]:
        """Strict or not, and whichever way it is turned."""
        if is_inequality(pattern) and is_inequality(term):
            yield from self.fit_all(
                list(zip(upward(pattern).args, upward(term).args, strict=True))[::-1], found
            )
            yield from self.fit(gap(pattern), gap(term), found)
        elif pattern.op is term.op:
            for sides in (term.args, term.args[::-1]):
                yield from self.fit_all(list(zip(pattern.args, sides, strict=True)), found)

    def _by_algebra(self, pattern: Term, term: Term, found: Values) -> Iterator[Values]:
        loose = [each for each in dict.fromkeys(landmarks(pattern)) if self.is_flexible(each)]
        if rigid := self.rigid_parts(pattern):
            for more in self.fit_among(rigid[0], dict.fromkeys(landmarks(term)), found):
                yield from self.fit(pattern, term, more)
        elif len(loose) == 1 and (value := attempt(_solution, pattern, loose[0], term)) is not None:
            yield from self._given(loose[0], value, found)
        elif pattern.op is Op.MUL and len(pattern.args) == 2:
            for pair in _splits(term):
                yield from self.fit_all(list(zip(pattern.args, pair, strict=True)), found)
        elif pattern.op is term.op and len(pattern.args) == len(term.args):
            yield from self.fit_all(list(zip(pattern.args, term.args, strict=True)), found)

    def fit_among(self, pattern: Term, terms: Iterable[Term], found: Values) -> Iterator[Values]:
        return (more for each in terms if each.op is pattern.op for more in self.fit(pattern, each, found))


def from_one(term: Term) -> Term:
    """A sum, product or extremum with its index shifted, as the theorems count from 1."""
    if term.op not in OVER_A_RANGE or term.args[0] == ONE:
        return term
    low, high, f = term.args
    k, _ = unbind(f, [term])
    return term.with_args(ONE, canonical(high - low + 1), bind(k, f(canonical(k + low - 1))))


def _solution(pattern: Term, part: Term, term: Term) -> Term | None:
    """The value of the part at which the pattern is the term, if it is linear in the part or its square."""
    if pattern == part**2:
        return term.args[0] if term.op is Op.POW and term.args[1] == pattern.args[1] else sqrt(term)
    z = variable("#", random=part.random)
    line = affine(shape(substitute(pattern, {part: z})), z)
    if line is None or z in line[0].free | line[1].free:
        return None
    written = {shape(each): each for each in landmarks(term) if each.args and shape(each).sort == each.sort}
    return substitute(canonical((shape(term) - line[1]) / line[0]), written)


def _splits(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each way to deal out its factors to two, the even deals first."""
    factors = term.args[:_MOST_FACTORS] if term.op is Op.MUL and len(term.args) <= _MOST_FACTORS else (term,)
    for deal in sorted(product((0, 1), repeat=len(factors)), key=lambda each: len(set(each)) == 1):
        left, right = (
            multiply(x for x, at in zip(factors, deal, strict=True) if at == side) for side in (0, 1)
        )
        yield left, right
