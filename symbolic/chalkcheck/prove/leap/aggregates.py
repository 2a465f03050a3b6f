"""Giving the other side of a goal the shape of its sum or product, so that the two compare term by term."""

from collections.abc import Iterator
from itertools import product

from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.leap.agreement import follows
from chalkcheck.prove.leap.arithmetic import scaling
from chalkcheck.prove.leap.linear import summand_of
from chalkcheck.prove.leap.reduction import Reduction, by_both_signs, by_laws, upward
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.leap.summands import Summand, summands, total
from chalkcheck.prove.matching import match
from chalkcheck.prove.polynomials import affine, atoms, canonical, collect, gap, opaque_atoms
from chalkcheck.prove.scalars.logarithms import against_exp
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.sums.laws import exp_of_total
from chalkcheck.prove.theory import require
from chalkcheck.prove.vectors.norms import holder
from chalkcheck.terms import ONE, ZERO, Op, Term, add, bind, build, equal, exp, multiply, rational, substitute

_AVERAGES = (Op.SUM, Op.EXPECTATION, Op.INTEGRAL)


def product_and_exponential(site: Site, goal: Term) -> Iterator[Reduction]:
    """eʳ Π uₖ ≤ exp(r + Σ vₖ), if uₖ ≤ exp vₖ. The Σ vₖ may be written n v."""
    left, right = goal.args
    require(goal.op is Op.LE and right.op is Op.EXP and len(summands(left)) == 1)
    factors = Summand.of(left)
    products = [each for each in factors.above if each.op is Op.PRODUCT]
    others = [each for each in factors.above if each.op is Op.EXP]
    require(len(products) == 1 and len(others) + 1 == len(factors.above))
    require(factors.coefficient == 1 and not factors.below)
    (low, high, f), exponent = products[0].args, summands(right.args[0])
    for term in (x for each in others for x in summands(each.args[0])):
        twin = next((each for each in exponent if shape(each.term) == shape(term.term)), None)
        exponent = [*exponent, -term] if twin is None else [each for each in exponent if each is not twin]
    k, _ = site.opened(f, goal)
    v = bind(k, summand_of(total(exponent), low, high, k)).spelled(f.spelling)
    part = products[0] <= build(Op.PRODUCT, low, high, bind(k, exp(v(k))).spelled(f.spelling))

    def justify(proof: Theorem) -> Theorem:
        law, c = exp_of_total(low, high, v), multiply(others)
        whole = c * law.conclusion.args[0]
        known = [law, scaling(c, gap(law.conclusion)), scaling(c, gap(part)), site.prove(c > 0)]
        return follows(site, goal, proof, site.prove(equal(right, whole), 1), *known)

    yield Reduction((part,), justify)


def logarithm_of_a_sum(site: Site, goal: Term) -> Iterator[Reduction]:
    """ln S ≤ ln a + r is S ≤ a eʳ, which frees a sum or a mean S."""
    logarithms = [each for each in atoms(goal) if each.op is Op.LN and _has_an_average(each)]
    require(goal.op is not Op.EQ and len(logarithms) == 1)
    line = affine(gap(goal), atom := logarithms[0])
    require(line is not None and not opaque_atoms(line[0]))
    assert line is not None
    (inner,), level, sign = atom.args, canonical(-line[1] / line[0]), site.sign(line[0], strict=True)
    if sign is None:
        return
    value = _exponential_of(level)

    def laws() -> list[Theorem]:
        same = site.prove(equal(exp(level), value), 1), site.prove(equal(gap(goal), line[0] * (atom - level)))
        return [site.granted(against_exp(inner, level)), *same]

    pair = (value, inner) if sign.op is Op.GT else (inner, value)
    yield by_laws(site, goal, [goal.with_args(*pair)], laws, sign, telling=False)


def _has_an_average(logarithm: Term) -> bool:
    return any(each.op in _AVERAGES for each in atoms(logarithm.args[0]))


def _exponential_of(level: Term) -> Term:
    """With each logarithm that is added or taken away as a factor."""
    found, rest = Summand.of(ONE), []
    for part, c in collect(level, lambda each: each.op is Op.LN).items():
        if part.op is Op.LN and rational(c) in (1, -1):
            found *= Summand.of(part.args[0] if c == ONE else 1 / part.args[0])
        else:
            rest.append(c if part == ONE else c * part)
    return (found * Summand.of(exp(add(rest))) if rest else found).term


def weights(site: Site, goal: Term) -> Iterator[Reduction]:
    """A bound c on a sum is c Σ pₖ, or c (Σ pₖ + Σ qₖ)/2, where its terms have weights that add up to 1."""
    require(goal.op is Op.LE)
    sums = [[each for each in atoms(side) if each.op is Op.SUM] for side in goal.args]
    require(bool(sums[0]) != bool(sums[1]))
    first, c = (sums[0][0], goal.args[1]) if sums[0] else (sums[1][0], goal.args[0])
    totals = {
        fact.statement.args[0]: fact
        for fact in site.bearing_on(goal)
        if fact.is_ground and _adds_up_to_one(fact.statement, first) and fact.symbols <= first.free
    }
    require(c != ZERO and totals)
    bound = add(c * each / len(totals) if len(totals) > 1 else c * each for each in totals)

    def laws() -> list[Theorem]:
        known = [site.instance(each, {}) for each in totals.values()]
        return [*known, *(scaling(c, gap(each.conclusion)) for each in known)]

    sides = (goal.args[0], bound) if sums[0] else (bound, goal.args[1])
    yield by_laws(site, goal, [goal.with_args(*sides)], laws, telling=False)


def _adds_up_to_one(fact: Term, alike: Term) -> bool:
    """Over the range of that other sum."""
    match fact:
        case Term(Op.EQ, (Term(Op.SUM, (low, high, _)), value)):
            return value == ONE and (low, high) == alike.args[:2]
    return False


def majorant(site: Site, goal: Term) -> Iterator[Reduction]:
    """Σ γᵏ rₖ and its size are at most Σ γᵏ M, where each |rₖ| ≤ M."""
    left, right = goal.args
    series = left.args[0] if left.op is Op.ABS else left
    require(goal.op is Op.LE and series.op is Op.SERIES and series not in atoms(right))
    k, body = site.opened(series.args[1], goal)
    for fact, entry in product(site.bearing_on(goal), (x for x in opaque_atoms(body) if k in x.free)):
        said, general = upward(fact.statement), frozenset(fact.rule.variables)
        if said.op is Op.LE and said.args[0].op is Op.ABS and general.isdisjoint(said.args[1].free):
            if match(said.args[0].args[0], entry, general, {}) is not None:
                above = series.with_args(series.args[0], bind(k, substitute(body, {entry: said.args[1]})))
                parts = [above <= right, series <= above, *[-above <= series] * (left != series)]
                yield by_laws(site, goal, parts, lambda: [characterization(abs(series))], telling=False)


def dual_norms(site: Site, goal: Term) -> Iterator[Reduction]:
    """Where ‖u‖∞ ‖v‖₁ is in a bound, |⟨u, v⟩| may do in its place."""
    norms = [each for each in atoms(goal.args[1]) if each.op is Op.NORM and each.data in ("1", "inf")]
    require(goal.op is Op.LE and len(norms) > 1)
    for part, c in collect(goal.args[1], lambda each: each in norms).items():
        match sorted(part.args if part.op is Op.MUL else (), key=lambda each: each.data == "1"):
            case [Term(Op.NORM, (u,), data="inf"), Term(Op.NORM, (v,), data="1")] if u.sort == v.sort:
                size = abs(build(Op.INNER, u, v))

                def laws(u: Term = u, v: Term = v, c: Term = c) -> list[Theorem]:
                    bound = holder(site.context(goal), u, v)
                    return [bound, scaling(c, gap(bound.conclusion))]

                less = goal.args[0] <= canonical(goal.args[1] - c * part + c * size)
                yield by_laws(site, goal, [less], laws, c >= 0, telling=False)


def from_each_side(site: Site, goal: Term) -> Iterator[Reduction]:
    """|Σ uₖ| ≤ c, if Σ uₖ ≤ c and −Σ uₖ ≤ c."""
    require(goal.args[1].op is not Op.ABS)
    yield by_both_signs(site, goal, (*_AVERAGES, Op.SERIES))
