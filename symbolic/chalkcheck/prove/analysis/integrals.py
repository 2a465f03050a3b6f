"""Integrals without their values: convergence, signs, comparison of integrands, and a moving end."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from chalkcheck.kernel import integrals, logic
from chalkcheck.kernel.calculus import differentiate, locality
from chalkcheck.kernel.integrals import at_the_ends, converges
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.antiderivatives import slope
from chalkcheck.prove.analysis.combinations import by_some_model, decomposed, dominated, known_to_converge
from chalkcheck.prove.analysis.expansions import Expansions
from chalkcheck.prove.analysis.integration import (
    by_antiderivative,
    degenerate,
    direction,
    having_slope,
    inside,
    integrate,
    kink,
    throughout,
)
from chalkcheck.prove.analysis.tending import convergence
from chalkcheck.prove.calculus.derivatives import smoothness
from chalkcheck.prove.calculus.nearness import Approach
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import backwards, both, given, parts, rewritten, sides
from chalkcheck.prove.matching import match
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    collect,
    gap,
    is_comparison,
    is_strict,
    nested_atoms,
)
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import (
    INFINITE,
    ONE,
    ZERO,
    Op,
    Term,
    add,
    bind,
    build,
    equal,
    ln,
    substitute,
    unbind,
)


def combination(context: Context, whole: Term, summands: Sequence[tuple[Term, Term]], depth: int) -> Theorem:
    """The integral converges to Σ cᵢ∫fᵢ, for pairs (cᵢ, fᵢ) that make up its integrand."""
    return context.granted(integrals.linear_combination(whole, summands), depth)


def _tame_end(context: Context, whole: Term, upper: bool) -> tuple[Term, Theorem]:
    """A G for the comparison test at one end, with what the test asks of it: a multiple of 1/s or 1/ln s,
    for an s that tends to ∞ there."""
    like_this = at_the_ends(whole, whole.args[2])[upper]
    end, sign = like_this.args[1], 1 if upper else -1

    def compare(expansions: Expansions, logarithmic: bool) -> tuple[Term, Theorem]:
        x = expansions.x
        s = sign * x if end.sort == INFINITE else sign / (end - x)
        model = -sign / ln(s) if logarithmic else -sign / s if end.sort == INFINITE else x
        bound = dominated(expansions, whole.args[2](x), canonical(slope(model, x)))
        g = bind(x, sides(bound)[1].args[0] * model)
        smooth, value = parts(expansions.granted(differentiate(g, x)))
        same = logic.transitivity(value, expansions.algebra(sides(value)[1], sides(bound)[1]))
        above = context.linearly(sides(value)[0] >= sides(bound)[0], same, bound)
        return g, both(parts(convergence(expansions.limit(g(x))))[0], expansions.near(both(smooth, above)))

    return by_some_model(context, like_this, compare, (False, True), whole)


def _by_comparison(context: Context, whole: Term) -> Theorem:
    a, b, f = whole.args
    cut = kink(context, whole)
    within, x, _ = inside(context, whole)
    steady = within.find(build(Op.CONTINUOUS, f, x), 1)
    if steady is None and cut is not None:
        halves = [_by_comparison(context, whole.with_args(*ends, f)) for ends in ((a, cut), (cut, b))]
        return context.linearly(converges(whole), context.granted(integrals.additivity(whole, cut)), *halves)
    if steady is None:
        raise Stuck
    (low, below), (high, above) = (_tame_end(context, whole, upper) for upper in (False, True))
    known = [context.prove(a < b), throughout(whole, x, steady), below, above]
    theorem = given(integrals.comparison_test(whole, low, high), *known)
    return context.remark(theorem, "{} converges, by comparison at its ends.", whole)


def _from_others(context: Context, whole: Term, depth: int) -> Theorem | None:
    """From integrals that are known to converge: over other ranges, or of other integrands."""
    a, b, f = whole.args
    others = known_to_converge(context, Op.INTEGRAL)
    related = list(_ranges(context, [whole, *(each for each in others if each.args[2] == f)]))
    known = [context.facts[converges(each)] for each in others]
    if related and (theorem := attempt(context.linearly, converges(whole), *related, *known)):
        return theorem
    x, body = unbind(f, [*context.taken, whole])
    summands, rest = decomposed(
        context, body, x, [each.args[2] for each in others if each.args[:2] == (a, b)]
    )
    require(summands)
    return parts(
        combination(context, whole, [*summands, *([] if rest == ZERO else [(ONE, bind(x, rest))])], depth)
    )[0]


def convergent(context: Context, whole: Term, depth: int) -> Theorem | None:
    found = attempt(_from_others, context, whole, depth) or attempt(integrate, context, whole)
    if found is not None:
        return parts(found)[0] if found.conclusion.op is not Op.NOT else None
    a, b, f = whole.args
    way = direction(context, whole)
    if way == 0:
        return parts(degenerate(context, whole))[0]
    if way < 0:
        back = context.prove(converges(whole.with_args(b, a, f)), depth)
        return context.linearly(converges(whole), integrals.orientation(whole), back)
    return context.once(("comparison", whole), lambda: attempt(_by_comparison, context, whole))


def _signed(context: Context, whole: Term, strict: bool, depth: int) -> Theorem:
    """The integral is positive, or not negative, because its integrand is and its ends are in order."""
    a, b, _ = whole.args
    law = integrals.positivity(whole, strict)
    if strict or context.find(a < b):
        return context.granted(law, depth)
    forward = logic.discharge(a < b, context.assuming(a < b).granted(law, depth))
    level = logic.discharge(equal(a, b), degenerate(context.assuming(equal(a, b)), whole))
    return context.linearly(whole >= 0, forward, level, context.prove(a <= b))


def sign_lemmas(context: Context, whole: Term) -> Iterator[Theorem]:
    require(converges(whole) in context.facts)
    weak = attempt(_signed, context, whole, False, 0)
    if weak is not None:
        yield attempt(_signed, context, whole, True, 0) or weak


def _ranges(context: Context, wholes: Sequence[Term]) -> Iterator[Theorem]:
    """How integrals of one function over different ranges are related."""
    ends = list(dict.fromkeys(end for whole in wholes for end in whole.args[:2]))[:4]
    for a, b in permutations(ends, 2) if len(wholes) > 1 else ():
        if context.find(a <= b):
            whole = wholes[0].with_args(a, b, wholes[0].args[2])
            yield integrals.orientation(whole)
            cuts = (integrals.additivity(whole, c) for c in ends if c.sort != INFINITE and c not in (a, b))
            yield from filter(None, (attempt(context.granted, law) for law in cuts))


def _substitutions(context: Context, wholes: Sequence[Term]) -> Iterator[Theorem]:
    """Two integrals may agree after a change of variable, which an unknown function's argument shows."""
    for whole, other in permutations(wholes[:3], 2):
        x, body = unbind(whole.args[2], [*context.taken, whole, other])
        changes = [atom.args[1] for atom in nested_atoms(body) if atom.op is Op.APPLY and x in atom.free]
        y, theirs = unbind(other.args[2], [*context.taken, whole, other, x])
        means = ([a for a in atoms(each) if a.op is Op.EXPECTATION] for each in (theirs, body))
        changes += (at[y] for a, b in product(*means) if (at := match(a, b, frozenset({y}), {})))
        for change in (bind(x, each) for each in changes[:1] if each != x):
            a, b, f = other.args
            for ends in ((a, b), (b, a)):
                if found := attempt(_substituted, context, whole, other, other.with_args(*ends, f), change):
                    yield found
                    break


def _substituted(context: Context, whole: Term, other: Term, oriented: Term, change: Term) -> Theorem:
    """The first integral as a multiple of the second, `oriented` as the change of variable has it."""
    a, b, f = oriented.args
    x, body = unbind(whole.args[2], [*context.taken, whole, other])
    c = canonical(context.normal(body / (f(change(x)) * slope(change(x), x))))
    require(x not in c.free)
    scaled, law = oriented.with_args(a, b, bind(x, c * f(x))), integrals.orientation(other)
    finite = context.linearly(converges(oriented), law, context.prove(converges(other)))
    linear = combination(context.knowing(finite), scaled, [(c, f)], 0)
    same = context.knowing(parts(linear)[0]).granted(integrals.change_of_variable(whole, scaled, change), 1)
    return both(same, linear, law)


def guesses(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    ours = [atom for atom in nested_atoms(propositions[1]) if atom.op is Op.INTEGRAL]
    yield from _substitutions(context, ours)
    everything = list(dict.fromkeys([*ours, *known_to_converge(context, Op.INTEGRAL)]))
    for f in dict.fromkeys(atom.args[2] for atom in ours):
        related = list(_ranges(context, [each for each in everything if each.args[2] == f]))
        yield from related
        pieces = (atom for each in related for atom in atoms(each.conclusion) if atom.op is Op.INTEGRAL)
        for piece in (each for each in dict.fromkeys(pieces) if each not in everything):
            if sign := attempt(_signed, context.assuming(converges(piece)), piece, False, 0):
                yield logic.discharge(converges(piece), sign)


def _spreads(whole: Term, x: Term, rest: Term) -> Iterator[Term]:
    """Functions whose increase over the range may be the rest of a goal."""
    a, b, _ = whole.args
    for sign, end in ((1, b), (-1, a)):
        if end.op is Op.VARIABLE and end in rest.free:
            yield bind(x, sign * substitute(rest, {end: x}))
    if INFINITE not in (a.sort, b.sort):
        yield bind(x, rest / (b - a) * x)


def _termwise(
    context: Context, goal: Term, summands: list[tuple[Term, Term]], rest: Term, depth: int
) -> Theorem:
    """Σ cᵢ∫fᵢ + rest has the sign that the goal claims, as Σ cᵢfᵢ has."""
    a, b, f = summands[0][1].args
    x, _ = unbind(f, [*context.taken, goal])
    merged = summands[0][1].with_args(a, b, bind(x, add(c * each.args[2](x) for c, each in summands)))
    linear = combination(context, merged, [(c, each.args[2]) for c, each in summands], depth)
    total = sides(parts(linear)[1])[1]
    known = [linear, context.algebra(gap(goal), total + canonical(gap(goal) - total))]
    if goal.op is Op.EQ:
        known += [context.prove(equal(rest, 0), depth), combination(context, merged, [], depth)]
    else:
        spare = context.find(rest > 0) if is_strict(goal) else None
        known.append(spare or context.prove(rest >= 0, depth))
        known.append(_signed(context.knowing(linear), merged, is_strict(goal) and spare is None, depth))
    return both(*known)


def termwise(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Gather the integrals over one range, and with them the rest as the integral of its derivative."""
    require(depth > 1 and is_comparison(goal) and goal.op is not Op.NE)
    wholes = [atom for atom in atoms(goal) if atom.op is Op.INTEGRAL]
    require(wholes)
    a, b, _ = wholes[0].args
    found = collect(gap(goal), lambda atom: atom.op is Op.INTEGRAL and atom.args[:2] == (a, b))
    summands = [(c, part) for part, c in found.items() if part in wholes]
    require(summands)
    rest = canonical(gap(goal) - add(c * part for c, part in summands))

    def alone() -> Theorem:
        require(rest == ZERO or context.find(equal(rest, 0) if goal.op is Op.EQ else rest >= 0, 1))
        return context.linearly(goal, _termwise(context, goal, summands, rest, depth - 1))

    def spread(potential: Term) -> Theorem:
        whole = wholes[0].with_args(a, b, bind(x, slope(potential(x), x)))
        value = by_antiderivative(context, whole, potential, having_slope(within, whole, x, potential, 1))
        require(value.conclusion.op is Op.AND)
        left = rest - sides(parts(value)[1])[1]
        proof = _termwise(context.knowing(value), goal, [*summands, (ONE, whole)], left, depth - 1)
        return context.linearly(goal, proof, value)

    proof = attempt(alone)
    if proof is None and rest != ZERO:
        if direction(context, wholes[0]) != 1:
            return None
        within, x, _ = inside(context, wholes[0])
        proof = first(attempt(spread, potential) for potential in _spreads(wholes[0], x, rest))
    return proof and context.remark(proof, "Compare the integrands.")


def forwards(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Integrals whose ends are out of order are turned round."""
    wholes = [atom for atom in atoms(goal) if atom.op is Op.INTEGRAL]
    require(depth > 1 and len(wholes) > 1 and len({each.args[:2] for each in wholes}) == 1)
    if not (way := direction(context, wholes[0])):
        return context.linearly(goal, *(degenerate(context, each) for each in wholes))
    require(way < 0)
    laws = [parts(integrals.orientation(each))[:2] for each in wholes]
    finite = [logic.modus_ponens(same, context.prove(sides(same)[0], 1)) for same, _ in laws]
    turned = logic.rewrite(goal, [context.granted(opposite, 1) for _, opposite in laws])
    return backwards(turned, context.knowing(*finite).prove(sides(turned)[1], depth))


def moving_end(context: Context, f: Term, point: Term) -> Theorem:
    """x ↦ ∫ g, with x for one of the ends, is differentiable at the point, and its derivative is ±g."""
    x, whole = unbind(f, [*context.taken, point])
    require(whole.op is Op.INTEGRAL and [x in arg.free for arg in whole.args].count(True) == 1)
    a, b, g = whole.args
    if b == x:
        return context.granted(integrals.moving_end(f(point)), 2)
    require(a == x)
    back = whole.with_args(b, a, g)
    opposite = bind(x, -back)
    forward = moving_end(context, bind(x, back), point)
    outer = smoothness(context.knowing(forward), opposite, point)

    def reversal(at: Term, finite: Theorem) -> Theorem:
        return logic.modus_ponens(parts(integrals.orientation(f(at)))[1], finite)

    nearby = context.prove(build(Op.NEAR, bind(x, converges(whole)), point), 2)
    approach = Approach(context, nearby.conclusion)
    agree = approach.near(reversal(approach.x, approach.suppose(nearby)))
    here = reversal(point, context.prove(converges(f(point)), 2))
    smooth, same = parts(given(locality(f, opposite, point), here, agree, outer))
    return both(smooth, logic.transitivity(same, rewritten(parts(outer)[1], parts(forward)[1])))


def differentiable(context: Context, goal: Term, _: int) -> Theorem:
    return parts(moving_end(context, *goal.args))[0]


def derivative(context: Context, atom: Term) -> Theorem:
    return parts(moving_end(context, *atom.args))[1]
