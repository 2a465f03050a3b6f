"""A law for each round, over all the rounds: summed where a part telescopes, or else unrolled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from chalkcheck.kernel import logic
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.functions import whole_power_of_sum
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.telescoping import telescope
from chalkcheck.prove.inference import sides
from chalkcheck.prove.laws import law
from chalkcheck.prove.leap.agreement import follows
from chalkcheck.prove.leap.arithmetic import scaling
from chalkcheck.prove.leap.citing import balanced, instances_at, tidied
from chalkcheck.prove.leap.index import Fact
from chalkcheck.prove.leap.reduction import Reduction
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.matching import Match
from chalkcheck.prove.polynomials import atoms, canonical, collect, gap, is_comparison
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.sums.comparison import combine
from chalkcheck.prove.sums.laws import RANGE, SEQUENCE, by_induction, over, total
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Op,
    Term,
    add,
    between,
    bind,
    build,
    equal,
    fresh,
    implies,
    substitute,
    subterms,
)

_MOST_RANGES = 3
_STARTS = (ZERO, ONE)


def over_the_rounds(site: Site, goal: Term) -> Iterator[Reduction]:
    """The range is that of the goal's sums, or it ends just before an entry that the goal has."""
    laws = [(each, j) for each in site.bearing_on(goal) if (j := _counter(each)) is not None]
    require(goal.op is not Op.LT and laws)
    k = fresh("k", [goal, *site.variables], INTEGER)
    for fact, j in (each for each in laws if goal.op is Op.LE or each[0].statement.op is Op.EQ):
        site.search.spend(0.3)
        if _potential(gap(fact.statement), j) == ZERO:
            ways = (attempt(x.unrolled, goal) for x in _up_to_an_entry(site, goal, fact, j, k))
        else:
            ranges = [*_of_the_sums(site, goal, fact, k)] or _up_to_an_entry(site, goal, fact, j, k)
            ways = (attempt(x.summed, goal) for x in ranges)
        yield from filter(None, islice(ways, _MOST_RANGES))


@lru_cache(maxsize=256)
def _counter(fact: Fact) -> Term | None:
    """The k of a law that has one thing both at k and at k + 1."""
    is_a_bound = is_comparison(fact.statement) and fact.statement.op is not Op.NE
    counters = (each for each in fact.rule.variables if each.sort == INTEGER and is_a_bound)
    return next((k for k in counters if _recurring(fact.statement, k)), None)


def _recurring(term: Term, k: Term) -> list[Term]:
    """The atoms that it also has one round later."""
    shapes = {shape(each) for each in atoms(term)}
    return [x for x in atoms(term) if x.args and k in x.free and shape(_at(x, k, k + 1)) in shapes]


def _alike(*wholes: Term) -> list[Term]:
    """With atoms of one shape written alike."""
    found = [each for whole in wholes for each in atoms(whole)]
    first = {shape(each): each for each in reversed(found)}
    return [substitute(whole, {each: first[shape(each)] for each in found}) for whole in wholes]


def _terms(k: Term, *wholes: Term) -> list[dict[Term, Term]]:
    """For each, the coefficients of its parts that vary with k."""
    return [collect(each, lambda atom: k in atom.free) for each in _alike(*wholes)]


def _at(term: Term, k: Term, index: Term) -> Term:
    return tidied(substitute(term, {k: canonical(index)}))


def _potential(term: Term, k: Term) -> Term:
    """The G for which the term has G(k + 1) − G(k) among its parts."""
    (terms,) = _terms(k, term)
    shapes = {shape(part): c for part, c in terms.items()}
    later = ((part, c, shapes.get(shape(_at(part, k, k + 1)), ZERO)) for part, c in terms.items())
    return add(-c * part for part, c, other in later if canonical(c + other) == ZERO)


def _multiple(ours: Term, theirs: Term) -> Term:
    """That of their term which cancels one of its entries in ours."""
    ours, theirs = _alike(ours, theirs)
    mine, other = (collect(x, lambda atom: bool(atom.args) and atom in atoms(theirs)) for x in (ours, theirs))
    shared = [part for part in mine if part in other and part != ONE]
    require(shared)
    return canonical(mine[shared[0]] / other[shared[0]])


@dataclass(frozen=True)
class _Rounds:
    """A law at each k of a range."""

    site: Site
    fact: Fact
    values: Match
    k: Term
    low: Term
    high: Term
    sums: Sequence[tuple[Term, Term]] = ()  # the goal's over that range, each with its coefficient in the gap
    multiple: Term = ONE  # of the law, which cancels a part of their terms

    @property
    def statement(self) -> Term:
        return substitute(self.fact.statement, self.values)

    def each(self, claim: Term, multiple: Term) -> Theorem:
        """A claim about round k, whose gap is that multiple of the law's."""
        inside = self.site.assuming(between(self.low, self.k, self.high))
        known = [inside.instance(self.fact, self.values), scaling(multiple, gap(self.statement))]
        return follows(inside, claim, *known, *self.signs(multiple))

    def signs(self, *multiples: Term) -> list[Theorem]:
        return [self.site.prove(each >= 0) for each in multiples if self.statement.op is not Op.EQ]

    def rest(self, goal: Term, excess: Term, *multiples: Term) -> tuple[Term]:
        require(self.statement.op is Op.EQ or all(self.site.seems(each >= 0) for each in multiples))
        return (goal.with_args(*balanced(canonical(*_alike(excess)))),)

    def summed(self, goal: Term) -> Reduction:
        """Beyond a multiple of the law, the goal's terms have G(k + 1) − G(k) and some others."""
        site, k, step = self.site, self.k, tidied(gap(self.statement))
        m = self.multiple if self.sums else _multiple(gap(goal), _at(_potential(step, k), k, self.high + 1))
        spare = add(c * each.args[2](k) for c, each in self.sums) - m * step
        require(goal.op is Op.LE and (potential := _potential(spare, k)) != ZERO)
        (others,) = _terms(k, spare - _at(potential, k, k + 1) + potential)
        potential += others.pop(ONE, ZERO) * k
        summands = [*self.sums, *((-c, total(self.low, self.high, bind(k, x))) for x, c in others.items())]
        rise = _at(potential, k, self.high + 1) - _at(potential, k, self.low)

        def justify(proof: Theorem) -> Theorem:
            context = site.context(self.low <= self.high, light=True)
            merged = combine(context, summands or [(ZERO, total(self.low, self.high, bind(k, ONE)))])
            whole = sides(merged)[0]
            each = self.each(whole.args[2](k) >= substitute(potential, {k: k + 1}) - potential, m)
            theorem = follows(site, goal, proof, merged, telescope(context, whole, k, potential, each))
            return site.remark(theorem, "Sum {} over {}.", tidied(self.statement), k)

        excess = gap(goal) - add(c * each for c, each in summands) + rise
        return Reduction(self.rest(goal, excess, m), justify, telling=False)

    def unrolled(self, goal: Term) -> Reduction:
        """The law is a(k + 1) ≤ r a(k), where a is the distance of some entry from its fixed point."""
        site, k, low, high = self.site, self.k, self.low, self.high
        a, r = _contraction(tidied(gap(self.statement)), k)
        product = over(Op.PRODUCT, low, high, bind(k, r))
        factor = product if k in r.free else r ** canonical(high + 1 - low)
        last = _at(a, k, high + 1)
        m, excess = _multiple(gap(goal), -last), factor * _at(a, k, low) - last

        def justify(proof: Theorem) -> Theorem:
            rule = _unrolling(Op.EQ if self.statement.op is Op.EQ else Op.LE)(
                low, high, bind(k, a), bind(k, r)
            )
            within, wanted = rule.conclusion.args[0].args[0](k).args
            sign = [] if wanted.op is Op.EQ else [site.assuming(within).prove(wanted.args[0])]
            step = self.each(wanted.args[1] if sign else wanted, ONE)
            each = logic.generalize(k, logic.discharge(within, logic.regroup(wanted, *sign, step)))
            whole = site.granted(logic.modus_ponens(rule, each))
            same = [] if factor == product else [site.granted(_constant_product(low, high, r))]
            bound = logic.modus_ponens(logic.rewrite(whole.conclusion, same), whole) if same else whole
            known = [bound, scaling(m, gap(bound.conclusion)), *self.signs(m)]
            return site.remark(follows(site, goal, proof, *known), "Unroll {}.", tidied(self.statement))

        return Reduction(self.rest(goal, gap(goal) - m * excess, m), justify, telling=False)


def _contraction(step: Term, k: Term) -> tuple[Term, Term]:
    """The a and r for which the term is r a(k) − a(k + 1)."""
    (step,) = _alike(step)
    (entry,) = _recurring(step, k)[:1]
    following = next(x for x in atoms(step) if shape(x) == shape(_at(entry, k, k + 1)))
    terms = collect(step, lambda atom: atom in (entry, following))
    rest = terms.pop(ONE, ZERO)
    ours = [part for part in terms if entry in atoms(part)]
    require(len(terms) == 2 and len(ours) == 1 and len(atoms(ours[0])) == 1)
    scale = canonical(-terms[next(part for part in terms if part not in ours)])
    rate = canonical(terms[ours[0]] / scale)
    require(k not in scale.free and (rest == ZERO or k not in rate.free | rest.free) and rate != ONE)
    return scale * ours[0] + canonical(rest / (rate - 1)), rate


@cache
def _unrolling(relation: Op) -> Callable[..., Theorem]:
    @law(*RANGE, SEQUENCE, SEQUENCE)
    def derivation(low: Term, high: Term, a: Term, r: Term) -> Theorem:
        def bound(n: Term) -> Term:
            return build(relation, a(n + 1), over(Op.PRODUCT, low, n, r) * a(low))

        def termwise(k: Term) -> Term:
            step = build(relation, a(k + 1), r(k) * a(k))
            return step if relation is Op.EQ else (r(k) >= 0) & step

        def facts(n: Term) -> list[Theorem]:
            return [scaling(r(n), gap(bound(n.args[0])))] if n.op is Op.ADD else []

        return by_induction(low, high, lambda n: implies(low <= n + 1, bound(n)), termwise, facts)

    return derivation


@law(*RANGE, REAL)
def _constant_product(low: Term, high: Term, c: Term) -> Theorem:
    def power(n: Term) -> Term:
        return c ** (n + 1 - low)

    def facts(n: Term) -> list[Theorem]:
        count = power(n).args[1]
        known = [logic.discharge(equal(count, 0), logic.rewrite(power(n), [logic.assume(equal(count, 0))]))]
        if n.op is Op.ADD:
            fewer = power(n.args[0]).args[1]
            known += [
                whole_power_of_sum(c, fewer, ONE),
                logic.rewrite(power(n), [identity(count, fewer + 1)]),
            ]
        return known

    def claim(n: Term) -> Term:
        return implies(low <= n + 1, equal(over(Op.PRODUCT, low, n, lambda _: c), power(n)))

    return by_induction(low, high, claim, facts=facts)


def _instances(site: Site, goal: Term, fact: Fact) -> list[Match]:
    return list({tuple(each.items()): each for each in instances_at(site, goal, fact)}.values())


def _of_the_sums(site: Site, goal: Term, fact: Fact, k: Term) -> Iterator[_Rounds]:
    sums = [(c, x) for x, c in collect(gap(goal), lambda each: each.op is Op.SUM).items() if x.op is Op.SUM]
    sums = [(c, each) for c, each in sums if each.args[:2] == sums[0][1].args[:2]]
    body = add(c * each.args[2](k) for c, each in sums)
    for values in _instances(site, body >= 0, fact) if sums else ():
        ours, theirs = _terms(k, body, tidied(gap(substitute(fact.statement, values))))
        shared = (part for part in ours if part in theirs and part != ONE)
        for multiple in dict.fromkeys(canonical(ours[part] / theirs[part]) for part in shared):
            yield _Rounds(site, fact, values, k, *sums[0][1].args[:2], sums, multiple)


def _up_to_an_entry(site: Site, goal: Term, fact: Fact, j: Term, k: Term) -> Iterator[_Rounds]:
    """To the last entry that the goal has, if it computes with that index as kσ² and γᵏ do.

    The start is an entry of which the goal or a fact speaks, or else the one at 0 or 1.
    """
    said = {shape(x) for x in subterms(goal, *(each.statement for each in site.bearing_on(goal)))}
    ours = {shape(each) for each in atoms(goal)}
    counts = set(subterms(goal, within=lambda each: each.op is not Op.APPLY))
    for found in (each for each in _instances(site, goal, fact) if each[j].free):
        values, high = {**found, j: k}, canonical(found[j])
        for entry in _recurring(substitute(fact.statement, values), k)[:1]:
            inner = [x for x in subterms(entry) if x.op is Op.APPLY and k in x.args[1].free]
            starts = [i for i in _STARTS if any(shape(_at(x, k, i)) in said for x in inner)][:1]
            if shape(_at(entry, k, high + 1)) in ours:
                starts = starts or [i for i in _STARTS if high.free <= counts]
                yield from (_Rounds(site, fact, values, k, low, high) for low in starts)
