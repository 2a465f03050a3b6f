"""Random numbers that some constant bounds."""

from collections.abc import Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import abbreviation, power_of_positive
from chalkcheck.kernel.measurability import bounded, bounded_image
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import sides
from chalkcheck.prove.polynomials import affine, atoms, canonical, factors, is_elementary
from chalkcheck.prove.probability import laws
from chalkcheck.prove.probability.indices import by_index
from chalkcheck.prove.probability.knowledge import bounds, granted, is_mean, ranges_of, show, shown, sources
from chalkcheck.prove.probability.measurability import by_any, by_equation, by_normal_form, by_rule
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    ONE,
    ZERO,
    Op,
    Term,
    between,
    build,
    equal,
    number,
    rational,
    substitute,
)


def is_bounded(context: Context, term: Term) -> bool:
    return not term.random or shown(context, bounded(term)) is not None


def _between(context: Context, x: Term, low: Term, high: Term, *proofs: Theorem) -> Theorem:
    """x is bounded, as it lies between bounded numbers by these proofs."""
    law = laws.bounded_between(x, low, high)
    ends = [show(context, bounded(end)) for end in (low, high)]
    return granted(context, law, *ends, logic.necessitate(context.linearly(between(low, x, high), *proofs)))


def _by_parts(context: Context, goal: Term) -> Theorem:
    return granted(context, bounded_image(goal.args[0]))


def _by_stated_bounds(context: Context, goal: Term) -> Theorem | None:
    (x,) = goal.args
    return first(
        attempt(_between, context, x, low.value, high.value, low.proof, high.proof)
        for low, high in ranges_of(context, x)
    )


def _centres(context: Context, x: Term) -> Iterator[tuple[Term, Theorem]]:
    """Each g such that x − g is bounded, with the proof."""
    if is_mean(x):
        value, _, given = x.args
        fixed = shown(context, bounded(value))
        inner = [(ZERO, laws.restated(fixed, value - 0))] if fixed else _centres(context, value)
        for centre, near in inner:
            if proof := attempt(granted, context, laws.bounded_mean(value, centre, given), near):
                yield centre, proof
    for low, high in ranges_of(context, x):
        width = canonical(high.value - low.value)
        if proof := attempt(_between, context, x - low.value, ZERO, width, low.proof, high.proof):
            yield low.value, proof


def _by_centring(context: Context, goal: Term) -> Theorem | None:
    """Replace the largest unbounded atom by something that it stays close to."""
    (x,) = goal.args
    loose = [atom for atom in atoms(x) if atom.random and (atom == x or not is_bounded(context, atom))]
    for atom in sorted(loose, key=lambda each: each.order, reverse=True)[:2]:
        line = affine(x, atom)
        for centre, near in _centres(context, atom) if line and is_bounded(context, line[0]) else ():
            if line is None or any(each.random and each.order >= atom.order for each in atoms(centre)):
                continue
            context.proved[near.conclusion] = near
            apart = line[0] * (atom - centre) + canonical(line[0] * centre + line[1])
            proof = attempt(granted, context, bounded_image(apart))
            if proof is not None:
                return logic.modus_ponens(laws.replaced(proof.conclusion, context.algebra(apart, x)), proof)
    return None


def _if_mean_below(context: Context, goal: Term) -> Theorem | None:
    match goal.args[0]:
        case Term(Op.DIV, (top, mean)) if top == ONE and is_mean(mean):
            return granted(context, laws.bounded_reciprocal(mean.args[0], mean.args[2]))
    return None


def _rewritten(context: Context, goal: Term) -> Theorem | None:
    """Quotients as products, and powers as exponentials."""
    match x := goal.args[0]:
        case Term(Op.DIV, (top, bottom)) if top != ONE:
            equation = context.linearly(equal(x, top * (1 / bottom)))
        case Term(Op.DIV, (_, Term(Op.EXP, (u,)))):
            equation = laws.reciprocal_of_exp(u)
        case Term(Op.DIV, (_, bottom)):
            scale, powers = factors(bottom)
            require(scale != 1 or [n for _, n in powers] != [1])
            parts = [(1 / base) ** n if n > 0 else base**-n for base, n in powers]
            equation = context.algebra(x, build(Op.MUL, 1 / scale, *parts))
        case Term(Op.POW, (base, p)) if (n := rational(p)) is not None and n.denominator == 1 and n < 0:
            equation = context.algebra(x, (1 / base) ** -n)
        case Term(Op.POW, (base, p)):
            equation = context.granted(power_of_positive(base, p))
        case _:
            equation = abbreviation(x)
    return by_equation(context, goal, equation)


def _estimates(context: Context, x: Term) -> Iterator[Term]:
    """Numbers that may lie on one side or the other of an elementary function of random things."""
    yield from (ZERO, ONE)
    match x:
        case Term(Op.MIN | Op.MAX, values):
            yield from values
        case Term(Op.LN, (y,)):
            yield from (y - 1, 1 - 1 / y)
    for side in (-1, 1):
        ends = {
            atom: [each.value for each in bounds(context, atom) if each.side == side] for atom in sources(x)
        }
        if all(ends.values()):
            yield substitute(x, {atom: values[0] for atom, values in ends.items()}, pointwise=True)
    yield number(-1)


def _by_estimates(context: Context, goal: Term) -> Theorem | None:
    (x,) = goal.args
    require(x.op in (Op.DIV, Op.POW, Op.EXP, Op.LN, Op.MIN, Op.MAX, Op.IF))
    require(x.op is not Op.POW or x.args[1].op is not Op.NUMBER or x.args[1].sort != ONE.sort)
    estimates = [each for each in dict.fromkeys(_estimates(context, x)) if each != x]
    with context.nested("estimates", 2):
        usable = [each for each in estimates if is_bounded(context, each)]
    above = first(context.find(x <= each) for each in usable)
    below = above and first(context.find(x >= each) for each in usable)
    return above and below and _between(context, x, sides(below)[1], sides(above)[1], below, above)


def by_random_index(context: Context, goal: Term) -> Theorem | None:
    return by_equation(context, goal, by_index(context, goal.args[0]))


def prove_bounded(context: Context, goal: Term, _: int) -> Theorem | None:
    (x,) = goal.args
    if not x.random:
        return bounded_image(x)
    if is_elementary(x):
        plain = (_by_parts, by_rule, _by_stated_bounds, _by_centring)
        return by_any(context, goal, *plain, _if_mean_below, _rewritten, _by_estimates)
    moves = (_by_parts, _by_stated_bounds, by_rule, _by_centring, by_random_index, by_normal_form)
    return by_any(context, goal, *moves)
