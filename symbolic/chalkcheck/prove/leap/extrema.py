"""Relations between several maxima or suprema over one range."""

from collections.abc import Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel.arithmetic import arithmetic
from chalkcheck.kernel.functions import characterization, exp_above_tangent
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import choose, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.leap.ranges import within_a_bound
from chalkcheck.prove.leap.reduction import Reduction, by_both_signs, by_laws
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.matching import match
from chalkcheck.prove.polynomials import affine, atoms, gap, is_comparison, root_in
from chalkcheck.prove.scalars.exponentials import exp_increases
from chalkcheck.prove.sums import laws as sums
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import (
    OVER_A_RANGE,
    Op,
    Term,
    between,
    build,
    exp,
    forall,
    iff,
    implies,
    ln,
    substitute,
    subterms,
)

_MOST_PLACES = 2
_LIMIT = 50_000  # of z3's work
_EXTREMA = (Op.SUPREMUM, Op.INFIMUM, Op.MAXIMUM, Op.MINIMUM)


def one_member(site: Site, goal: Term) -> Iterator[Reduction]:
    """In sup f ≤ sup g + sup h, a member of the first set is put into all three.

    In a − η min f ≤ b, the place of the minimum is.
    """
    extrema = [each for each in atoms(goal) if each.op in _EXTREMA]
    require(goal.op is Op.LE and extrema)
    outward = [each for each in extrema if _is_outward(site, goal, each)]
    if len(outward) != 1 or (bound := root_in(gap(goal), atom := outward[0])) is None:
        return
    others = [each for each in extrema if each != atom and each.args[:-1] == atom.args[:-1]]
    x, _ = site.opened(atom.args[-1], goal)
    is_finite = atom.op in OVER_A_RANGE
    member = between(atom.args[0], x, atom.args[1]) if is_finite else atom.args[0](x)
    at_it = substitute(goal, {each: each.args[-1](x) for each in (atom, *others)})
    require(others or (is_finite and atom not in goal.args))

    def justify(each: Theorem) -> Theorem:
        known = [logic.specialize(each, x), *(_beyond(site, other, x) for other in others)]
        if is_finite:
            attained = site.granted(sums.extreme_is_attained(atom.op)(*atom.args))
            known.append(logic.assume(attained.conclusion.args[0](x)))
            return choose(site.search.solver, attained, x, _by_arithmetic(site, goal, known))
        meaning = within_a_bound(site, atom, bound)
        bounded = logic.generalize(x, _by_arithmetic(site, sides(meaning)[1].args[0](x), known))
        return site.remark(_by_arithmetic(site, goal, [meaning, bounded]), "Bound each member of {}.", atom)

    yield Reduction((forall(x, implies(member, at_it)),), justify)


def from_both_sides(site: Site, goal: Term) -> Iterator[Reduction]:
    """sup (cf + d) = c sup f + d has two halves, and in each a member of one set is put into both."""
    first, *others = [each for each in atoms(goal) if each.op in _EXTREMA] or [goal]
    require(goal.op is Op.EQ and len(others) == 1 and others[0].args[:-1] == first.args[:-1])
    require(goal.args != (first, *others) or first.op is not others[0].op)
    left, right = goal.args
    yield by_laws(site, goal, [left <= right, right <= left], telling=False)


def _beyond(site: Site, atom: Term, x: Term) -> Theorem:
    """The extremum bounds the value at x, if x is a member."""
    if atom.op in OVER_A_RANGE:
        return sums.extreme_bounds(atom.op)(*atom.args, x)
    own = within_a_bound(site, atom, atom)
    return logic.specialize(logic.modus_ponens(own, site.linearly(sides(own)[0])), x)


def members_at_hand(site: Site, goal: Term) -> Iterator[Reduction]:
    """In f(a) + f(b) ≤ 2 sup f, the supremum is at least f(a) and f(b)."""
    (atom, *others) = [each for each in atoms(goal) if each.op in (Op.SUPREMUM, Op.INFIMUM)] or [goal]
    require(goal.op is Op.LE and atom is not goal and not others and not _is_outward(site, goal, atom))
    x, value = site.opened(atom.args[1], goal)
    patterns = [each for each in subterms(value) if each.op is Op.APPLY and x in each.free]
    found = (match(each, part, frozenset({x}), {}) for each in patterns for part in subterms(goal))
    places = list(dict.fromkeys(each[x] for each in found if each and x in each))
    require(0 < len(places) <= _MOST_PLACES)
    extreme = build(Op.MAX if atom.op is Op.SUPREMUM else Op.MIN, *map(atom.args[1], (places * 2)[:2]))
    best = extreme if places[1:] else extreme.args[0]

    def justify(*proofs: Theorem) -> Theorem:
        bounds = (_beyond(site, atom, each) for each in places)
        return _by_arithmetic(site, goal, [*proofs, *bounds, characterization(extreme)])

    yield Reduction((substitute(goal, {atom: best}), *map(atom.args[0], places)), justify)


def _by_arithmetic(site: Site, goal: Term, known: list[Theorem]) -> Theorem:
    """The coefficient of an extremum may be a letter of known sign."""
    lines = (affine(gap(each), x) for each in subterms(goal) if is_comparison(each) for x in atoms(each))
    slopes = [line[0] for line in lines if line and line[0].free]
    letters = dict.fromkeys(x for each in slopes for x in atoms(each) if x.op is Op.VARIABLE)
    signs = [*map(site.sign, slopes), *(site.sign(each, strict=True) for each in letters)]
    facts = [*known, *(proof for each in signs if each is not None and (proof := site.find(each)))]
    return attempt(site.linearly, goal, *facts) or arithmetic(
        goal, facts, site.search.solver, "incremental", _LIMIT
    )


def _is_outward(site: Site, goal: Term, atom: Term) -> bool:
    """Does the goal bound a supremum from above, or an infimum from below?"""
    line = affine(gap(goal), atom)
    if line is None or (sign := site.sign(line[0])) is None:
        raise Stuck
    return (sign.op is Op.LE) == (atom.op in (Op.SUPREMUM, Op.MAXIMUM))


def distance_of_extrema(site: Site, goal: Term) -> Iterator[Reduction]:
    """|max f − max g| ≤ c, from each side."""
    yield by_both_signs(site, goal, _EXTREMA, exact=True)


def beneath_an_exponential(site: Site, goal: Term) -> Iterator[Reduction]:
    """inf eᶠ = exp(inf f) has two halves, and in one of them a logarithm frees the second infimum."""
    for side, (power, other) in enumerate((goal.args, goal.args[::-1])):
        if (
            power.op is Op.EXP
            and other.op in _EXTREMA
            and any(x.op in _EXTREMA for x in atoms(power.args[0]))
        ):
            if goal.op is Op.EQ:
                yield by_laws(site, goal, [power <= other, other <= power], exact=True, telling=False)
            elif goal.op is Op.LE and not _is_outward(site, goal, other):
                yield _by_its_logarithm(site, goal, side)


def _by_its_logarithm(site: Site, goal: Term, side: int) -> Reduction:
    exponent, other = goal.args[side].args[0], goal.args[1 - side]
    pair = (exponent, ln(other))[:: -1 if side else 1]
    parts = [implies(other > 0, goal.with_args(*pair)), *[other > 0] * (not side)]
    return by_laws(site, goal, parts, lambda: [_logarithm_of(exponent, other)], telling=False)


@law()
def _logarithm_of(a: Term, b: Term) -> Theorem:
    order = iff(exp(a) <= b, a <= ln(b)) & iff(b <= exp(a), ln(b) <= a)
    known = exp_increases(a, ln(b)), characterization(ln(b)), exp_above_tangent(a)
    return derive(implies(b > 0, order) & (exp(a) > 0), *known)
