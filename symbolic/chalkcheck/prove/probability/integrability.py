"""Random numbers that have a mean."""

from collections.abc import Iterator
from functools import partial

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.algebra import whole_exponent
from chalkcheck.kernel.probability import integrable
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, parts, sides
from chalkcheck.prove.linearity import pieces, split_off
from chalkcheck.prove.polynomials import canonical, collect, factors, is_transparent, product_of
from chalkcheck.prove.probability import arrays, laws, ranges
from chalkcheck.prove.probability.boundedness import by_random_index, is_bounded
from chalkcheck.prove.probability.indices import as_one_sum
from chalkcheck.prove.probability.knowledge import (
    about,
    granted,
    is_mean,
    is_random,
    ranges_of,
    show,
    shown,
    sources,
)
from chalkcheck.prove.probability.measurability import (
    by_any,
    by_equation,
    by_normal_form,
    by_rule,
    independences,
    is_unknown,
)
from chalkcheck.prove.sums.comparison import exp_as_range
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    BASE_LAW,
    ONE,
    REAL,
    TRIVIAL,
    ZERO,
    Op,
    Term,
    add,
    between,
    fits,
    multiply,
    rational,
)

_HIGHEST_MOMENT = 8


def _as(context: Context, known: Theorem, x: Term) -> Theorem:
    """x is integrable, as it is the same rational function as something that is."""
    other = known.conclusion.args[0]
    return logic.modus_ponens(laws.replaced(known.conclusion, context.algebra(other, x)), known)


def _if_bounded(context: Context, goal: Term) -> Theorem:
    return granted(context, laws.bounded_is_integrable(goal.args[0]))


def _by_parts(context: Context, goal: Term) -> Theorem | None:
    match x := goal.args[0]:
        case Term(Op.ADD, (*others, last)):
            return _as(context, parts(granted(context, axioms.additivity(add(others), last, TRIVIAL)))[0], x)
        case Term(Op.NEG | Op.ABS, (y,)):
            known = show(context, integrable(y))
            return granted(context, axioms.domination(x, ONE, y), known)
        case Term(Op.MUL, values):
            loose = [each for each in values if not is_bounded(context, each)]
            require(len(loose) < len(values))
            factor = multiply(each for each in values if each not in loose)
            return _as(context, granted(context, laws.integrable_multiple(factor, multiply(loose))), x)
        case Term(Op.DIV, (top, bottom)):
            known = granted(context, laws.integrable_multiple(1 / bottom, top))
            return laws.restated(known, x)
        case Term(Op.MAX | Op.MIN | Op.IF | Op.FLOOR, values):
            size = add([ONE, *(abs(each) for each in values if fits(each.sort, REAL))])
            return granted(context, axioms.domination(x, ONE, size))
        case Term(Op.POW, (base, p)) if (n := rational(p)) is not None and 0 < n < 1:
            return granted(context, axioms.domination(x, ONE, 1 + abs(base)))
        case Term(Op.SUM, (low, high, f)):
            return parts(granted(context, ranges.mean_of_sum(low, high, f, TRIVIAL)))[0]
        case Term(Op.MAXIMUM | Op.MINIMUM, args):
            return context.granted(granted(context, ranges.integrable_extreme(x.op)(*args)))
    return None


def _by_stated_bounds(context: Context, goal: Term) -> Theorem | None:
    (x, _) = goal.args
    for low, high in ranges_of(context, x):
        if all(shown(context, integrable(end.value)) for end in (low, high)):
            inside = context.linearly(between(low.value, x, high.value), low.proof, high.proof)
            return granted(
                context, laws.integrable_between(x, low.value, high.value), logic.necessitate(inside)
            )
    return None


def _by_monomials(context: Context, goal: Term) -> Theorem | None:
    equation = split_off(context, goal.args[0], lambda atom: not is_bounded(context, atom))
    if equation is None:
        return None
    coefficient, part, rest = pieces(equation)
    known = granted(context, laws.integrable_multiple(coefficient, part))
    whole = parts(granted(context, axioms.additivity(coefficient * part, rest, TRIVIAL), known))[0]
    return backwards(laws.replaced(goal, equation), whole)


def _stated(context: Context, x: Term) -> Iterator[Theorem]:
    """What is said to be integrable, and has the largest source of x in it."""
    found = sources(x)
    return about(context, lambda each: each.op is Op.INTEGRABLE and each.args[1] == BASE_LAW, *found[::-1])


def _by_difference(context: Context, goal: Term) -> Theorem | None:
    """x is a term of something integrable, whose other terms are integrable."""
    (x, _) = goal.args
    for known in _stated(context, x):
        whole = known.conclusion.args[0]
        exponential = attempt(split_off, context, whole, is_random) if whole.op is Op.EXP else None
        if exponential is not None:
            known = logic.modus_ponens(laws.replaced(known.conclusion, exponential), known)
            whole = known.conclusion.args[0]
        coefficient = collect(whole, is_random).get(x)
        if coefficient is not None and shown(context, integrable(rest := canonical(coefficient * x - whole))):
            total = parts(granted(context, axioms.additivity(whole, rest, TRIVIAL), known))[0]
            return _as(
                context, granted(context, laws.integrable_multiple(1 / coefficient, whole + rest), total), x
            )
    return None


def _by_higher_moment(context: Context, goal: Term) -> Theorem | None:
    x = goal.args[0]
    base, n = (x.args[0], k) if (k := whole_exponent(x)) else (x, 1)
    require(n > 0 and not is_transparent(base))
    if base.op is Op.ABS and n > 1 and (signed := shown(context, integrable(base.args[0] ** n))):
        return granted(context, axioms.domination(x, ONE, base.args[0] ** n), signed)
    for known in _stated(context, base):
        higher = known.conclusion.args[0]
        inner, m = (higher.args[0], k) if (k := whole_exponent(higher)) else (higher, 1)
        if inner == abs(base) and m == n:
            return granted(context, axioms.domination(x, ONE, higher), known)
        if inner in (base, abs(base)) and n < m <= _HIGHEST_MOMENT:
            return _as(context, granted(context, laws.young(n, m - n)(base, ONE)), x)
    return None


def independent_factors(context: Context, monomial: Term) -> Iterator[tuple[Theorem, Theorem]]:
    """Each way to write a monomial as y·x + 0 for independent x and y, with the law for the mean of y·x."""
    for known in independences(context, monomial):
        for algebra in known.conclusion.args:
            equation = attempt(split_off, context, monomial, partial(is_unknown, context, algebra))
            if equation is not None:
                y, x, rest = pieces(equation)
                if rest == ZERO and x.random and y.random:
                    if law := attempt(granted, context, ranges.mean_of_independent(x, y)):
                        yield logic.transitivity(equation, context.algebra(y * x + rest, y * x)), law


def independent_terms(context: Context, monomial: Term) -> tuple[Theorem, Theorem]:
    """A product over a range, or the exponential of a sum as one, with the law for its mean."""
    require(any(rule.conclusion.op is Op.INDEPENDENT for rule in context.rules))
    if monomial.op is Op.PRODUCT:
        equation = context.algebra(monomial, monomial)
    else:
        require(monomial.op is Op.EXP)
        equation = exp_as_range(context, monomial)
    return equation, granted(context, ranges.mean_of_product(*sides(equation)[1].args))


def _by_independence(context: Context, goal: Term) -> Theorem | None:
    x = goal.args[0]
    equation, law = next(independent_factors(context, x), None) or independent_terms(context, x)
    return backwards(laws.replaced(goal, equation), parts(law)[0])


def _of_product(context: Context, goal: Term) -> Theorem | None:
    """By Young's inequality, or by Jensen's for the square of a mean."""
    x = goal.args[0]
    scale, powers = factors(x)
    require(scale == 1 and all(n > 0 and not is_transparent(base) for base, n in powers))
    degree = sum(n for _, n in powers)
    require(1 < degree <= _HIGHEST_MOMENT)
    if equation := attempt(as_one_sum, context, x):
        return by_equation(context, goal, equation)
    if len(powers) == 1:
        (base, n), *_ = powers
        require(n == 2 and is_mean(base))
        return _as(context, granted(context, laws.square_of_mean(base.args[0], base.args[2])), x)
    (u, a), *others = powers
    law = (
        laws.young(a, others[0][1])(u, others[0][0])
        if len(others) == 1
        else laws.young(1, 1)(u**a, product_of(1, others))
    )
    return _as(context, granted(context, law), x)


def _of_known_multiple(context: Context, goal: Term) -> Theorem | None:
    """y 𝔼[u | 𝒢] is the mean of yu, if y is measurable."""
    x = goal.args[0]
    for mean in (base for base, n in factors(x)[1] if is_mean(base) and base.random and n > 0):
        value, _, given = mean.args
        y = canonical(x / mean)
        if out := attempt(granted, context, axioms.pull_out(y, value, given)):
            known = laws.integrable_mean(y * value, given)
            return _as(context, logic.modus_ponens(laws.replaced(known.conclusion, out), known), x)
    return None


def _under_another_law(context: Context, goal: Term) -> Theorem | None:
    x, law = goal.args
    if law.op is not Op.TILT:
        return context.choose(axioms.density(law), goal, lambda inside, _: inside.prove(goal))
    meaning = parts(context.granted(axioms.bayes(x, law.args[0], TRIVIAL)))[0]
    return backwards(meaning, show(context, sides(meaning)[1]))


def prove_integrable(context: Context, goal: Term, _: int) -> Theorem | None:
    x, law = goal.args
    if law != BASE_LAW:
        return by_any(context, goal, by_rule, _under_another_law)
    if not x.random:
        return laws.integrable_constant(x)
    if is_mean(x) or arrays.is_mean(x):
        return laws.integrable_mean(x.args[0], x.args[2])
    if not fits(x.sort, REAL):
        return by_any(context, goal, by_rule, arrays.prove_integrable, by_normal_form)
    plain = (_if_bounded, by_rule, _by_parts, arrays.prove_integrable, _by_stated_bounds, _by_monomials)
    products = (
        _by_higher_moment,
        _by_independence,
        _of_product,
        _of_known_multiple,
        arrays.integrable_square,
    )
    return by_any(context, goal, *plain, *products, _by_difference, by_random_index, by_normal_form)
