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
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import rewritten, sides
from chalkcheck.prove.laws import law
from chalkcheck.prove.leap.agreement import follows
from chalkcheck.prove.leap.arithmetic import scaling
from chalkcheck.prove.leap.citing import balanced, instances_at, tidied
from chalkcheck.prove.leap.index import Fact
from chalkcheck.prove.leap.potentials import alike, at_round, potential_of, recurring, successor, terms_of
from chalkcheck.prove.leap.reduction import Reduction
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.matching import Match
from chalkcheck.prove.polynomials import atoms, canonical, collect, gap, is_comparison
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.sums.comparison import combine
from chalkcheck.prove.sums.laws import RANGE, SEQUENCE, by_induction, constant_sum, over, total
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    INTEGER,
    ONE,
    ZERO,
    Op,
    Term,
    add,
    between,
    bind,
    build,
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
        ranges = [*_up_to_an_entry(site, goal, fact, j, k)][:_MOST_RANGES]
        if potential_of(gap(fact.statement), j) != ZERO:
            over_sums = [*islice(_of_the_sums(site, goal, fact, k), _MOST_RANGES)]
            yield from filter(None, (attempt(each.summed, goal) for each in over_sums or ranges))
        yield from filter(None, (attempt(each.unrolled, goal) for each in ranges))


@lru_cache(maxsize=256)
def _counter(fact: Fact) -> Term | None:
    """The k of a law that has one thing both at k and at k + 1."""
    is_a_bound = is_comparison(fact.statement) and fact.statement.op is not Op.NE
    counters = (each for each in fact.rule.variables if each.sort == INTEGER and is_a_bound)
    return next((k for k in counters if recurring(fact.statement, k)), None)


def _multiple(ours: Term, theirs: Term) -> Term:
    """That of their term which cancels one of its entries in ours."""
    ours, theirs = alike(ours, theirs)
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

    @property
    def relation(self) -> Op:
        return Op.EQ if self.statement.op is Op.EQ else Op.LE

    @property
    def inside(self) -> Site:
        return self.site.assuming(between(self.low, self.k, self.high))

    @property
    def context(self) -> Context:
        return self.site.context(self.low <= self.high, light=True)

    def each(self, claim: Term, multiple: Term, *known: Theorem) -> Theorem:
        """A claim about round k, whose gap is that multiple of the law's."""
        scaled = self.inside.instance(self.fact, self.values), scaling(multiple, gap(self.statement))
        return follows(self.inside, claim, *scaled, *known, *self.signs(multiple))

    def signs(self, multiple: Term) -> list[Theorem]:
        site = self.inside if self.k in multiple.free else self.site
        return [] if self.relation is Op.EQ else [site.prove(multiple >= 0, int(self.k in multiple.free))]

    def rest(self, goal: Term, excess: Term, multiple: Term) -> tuple[Term]:
        require(self.relation is Op.EQ or self.site.seems(multiple >= 0))
        return (goal.with_args(*balanced(canonical(*alike(excess)))),)

    def summed(self, goal: Term) -> Reduction:
        """Beyond a multiple of the law, the goal's terms have G(k + 1) − G(k) and some others."""
        site, k, step = self.site, self.k, tidied(gap(self.statement))
        m = (
            self.multiple
            if self.sums
            else _multiple(gap(goal), at_round(potential_of(step, k), k, self.high + 1))
        )
        spare = add(c * each.args[2](k) for c, each in self.sums) - m * step
        require(goal.op is Op.LE and (potential := potential_of(spare, k)) != ZERO)
        (others,) = terms_of(k, spare - at_round(potential, k, k + 1) + potential)
        potential += others.pop(ONE, ZERO) * k
        summands = [*self.sums, *((-c, total(self.low, self.high, bind(k, x))) for x, c in others.items())]
        rise = at_round(potential, k, self.high + 1) - at_round(potential, k, self.low)

        def justify(proof: Theorem) -> Theorem:
            merged = combine(self.context, summands or [(ZERO, total(self.low, self.high, bind(k, ONE)))])
            whole = sides(merged)[0]
            each = self.each(whole.args[2](k) >= substitute(potential, {k: k + 1}) - potential, m)
            theorem = follows(site, goal, proof, merged, telescope(self.context, whole, k, potential, each))
            return site.remark(theorem, "Sum {} over {}.", tidied(self.statement), k)

        excess = gap(goal) - add(c * each for c, each in summands) + rise
        return Reduction(self.rest(goal, excess, m), justify, telling=False)

    def unrolled(self, goal: Term) -> Reduction:
        """The law is a(k + 1) ≤ r a(k) + b. If b is fixed, a is taken from its fixed point, and b is 0."""
        k, low, high = self.k, self.low, self.high
        step = tidied(gap(self.statement))  # That of an equation has its left side first.
        a, r, b = _contraction(-step if self.relation is Op.EQ else step, k)
        require(b == ZERO or k not in r.free)
        factor = over(Op.PRODUCT, low, high, bind(k, r)) if k in r.free else r ** canonical(high + 1 - low)
        errors = [total(low, high, bind(k, r ** (high - k) * b))] * (b != ZERO)
        last = at_round(a, k, high + 1)
        m, excess = _multiple(gap(goal), -last), add([factor * at_round(a, k, low), *errors]) - last

        def justify(proof: Theorem) -> Theorem:
            known = self.by_a_product(a, r) if k in r.free else self.by_weights(a, r, b)
            bound = follows(self.site, build(self.relation, ZERO, excess), *known)
            theorem = follows(self.site, goal, proof, bound, scaling(m, excess), *self.signs(m))
            return self.site.remark(theorem, "Unroll {}.", tidied(self.statement))

        return Reduction(self.rest(goal, gap(goal) - m * excess, m), justify, telling=False)

    def by_a_product(self, a: Term, r: Term) -> list[Theorem]:
        rule = _unrolling(self.relation)(self.low, self.high, bind(self.k, a), bind(self.k, r))
        within, wanted = rule.conclusion.args[0].args[0](self.k).args
        sign = [] if wanted.op is Op.EQ else [self.site.assuming(within).prove(wanted.args[0])]
        each = logic.regroup(wanted, *sign, self.each(wanted.args[1] if sign else wanted, ONE))
        throughout = logic.generalize(self.k, logic.discharge(within, each))
        return [self.site.granted(logic.modus_ponens(rule, throughout))]

    def by_weights(self, a: Term, r: Term, b: Term) -> list[Theorem]:
        """Round k counts rⁿ⁻ᵏ times, and then the law telescopes."""
        k, low, high, later = self.k, self.low, self.high, self.high - self.k
        potential, whole = r ** (later + 1) * a, total(low, high, bind(k, b if b == ZERO else r**later * b))
        rise = substitute(potential, {k: k + 1}) - potential
        claim = build(Op.EQ if self.relation is Op.EQ else Op.GE, whole.args[2](k), rise)
        one_more = self.inside.granted(whole_power_of_sum(r, later, ONE))
        each = self.each(claim, r**later, one_more, scaling(a, gap(one_more.conclusion)))
        none = substitute(later + 1, {k: high + 1})
        last = logic.rewrite(r**none, [identity(none, ZERO)])
        return [
            rewritten(telescope(self.context, whole, k, potential, each), last),
            constant_sum(low, high, 0),
        ]


def _contraction(step: Term, k: Term) -> tuple[Term, Term, Term]:
    """The a, r and b for which the term is r a(k) + b − a(k + 1)."""
    (step,) = alike(step)
    (entry,) = recurring(step, k)[:1]
    following = successor(entry, step, k)
    terms = collect(step, lambda atom: atom in (entry, following))
    rest = terms.pop(ONE, ZERO)
    ours = [part for part in terms if entry in atoms(part)]
    require(len(terms) == 2 and len(ours) == 1 and len(atoms(ours[0])) == 1)
    scale = canonical(-terms[next(part for part in terms if part not in ours)])
    rate = canonical(terms[ours[0]] / scale)
    require(k not in scale.free and rate != ONE)
    if k in rest.free | rate.free:
        return scale * ours[0], rate, rest
    return scale * ours[0] + canonical(rest / (rate - 1)), rate, ZERO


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


def _instances(site: Site, goal: Term, fact: Fact) -> list[Match]:
    return list({tuple(each.items()): each for each in instances_at(site, goal, fact)}.values())


def _of_the_sums(site: Site, goal: Term, fact: Fact, k: Term) -> Iterator[_Rounds]:
    sums = [(c, x) for x, c in collect(gap(goal), lambda each: each.op is Op.SUM).items() if x.op is Op.SUM]
    sums = [(c, each) for c, each in sums if each.args[:2] == sums[0][1].args[:2]]
    body = add(c * each.args[2](k) for c, each in sums)
    for values in _instances(site, body >= 0, fact) if sums else ():
        ours, theirs = terms_of(k, body, tidied(gap(substitute(fact.statement, values))))
        shared = (part for part in ours if part in theirs and part != ONE)
        for multiple in dict.fromkeys(canonical(ours[part] / theirs[part]) for part in shared):
            yield _Rounds(site, fact, values, k, sums[0][1].args[0], sums[0][1].args[1], sums, multiple)


def _up_to_an_entry(site: Site, goal: Term, fact: Fact, j: Term, k: Term) -> Iterator[_Rounds]:
    """To the last entry that the goal has, if it computes with that index as kσ² and γᵏ do.

    The start is an entry of which the goal or a fact speaks, or else the one at 0 or 1.
    """
    said = {shape(x) for x in subterms(goal, *(each.statement for each in site.bearing_on(goal)))}
    ours = {shape(each) for each in atoms(goal)}
    counts = set(subterms(goal, within=lambda each: each.op is not Op.APPLY))
    for found in (each for each in _instances(site, goal, fact) if each[j].free):
        values, high = {**found, j: k}, canonical(found[j])
        for entry in recurring(substitute(fact.statement, values), k)[:1]:
            inner = [x for x in subterms(entry) if x.op is Op.APPLY and k in x.args[1].free]
            starts = [i for i in _STARTS if any(shape(at_round(x, k, i)) in said for x in inner)][:1]
            if shape(at_round(entry, k, high + 1)) in ours:
                starts = starts or [i for i in _STARTS if high.free <= counts]
                yield from (_Rounds(site, fact, values, k, low, high) for low in starts)
