"""Inequalities between means: gather them into one, and settle the sign of what it is the mean of."""

from collections.abc import Iterator, Sequence

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.derivatives import Differentiation
from chalkcheck.kernel.functions import characterization, exp_above_tangent
from chalkcheck.kernel.probability import coarser, integrable
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.facts import opposite
from chalkcheck.prove.inference import almost_surely, backwards, parts, sides
from chalkcheck.prove.normal import after
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    collect,
    factors,
    gap,
    is_comparison,
    is_linear,
    is_strict,
    like,
    nested_atoms,
    product_of,
)
from chalkcheck.prove.probability import laws, ranges
from chalkcheck.prove.probability.expansion import conditioned, forecasts
from chalkcheck.prove.probability.knowledge import about, bounds, granted, is_mean, show, shown, sources, sure
from chalkcheck.prove.probability.measurability import is_measurable
from chalkcheck.prove.saturation import expanded
from chalkcheck.prove.sums.normal import inside, with_terms
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    LAW,
    ONE,
    TRIVIAL,
    ZERO,
    Op,
    Term,
    add,
    bind,
    expectation,
    fresh,
    iff,
    implies,
    in_order,
    substitute,
    unbind,
)


def signed(context: Context, mean: Term, pointwise: Theorem) -> Theorem:
    """From x = 0, x ≥ 0 or x > 0 almost surely, infer the same of the mean of x."""
    x, _, given = mean.args
    statement = pointwise.conclusion
    if statement.op is Op.EQ:
        return logic.transitivity(laws.replaced(mean, pointwise), parts(axioms.constancy(ZERO, given))[1])
    weak = context.linearly(x >= 0, pointwise) if is_strict(statement) else pointwise
    sign = logic.modus_ponens(axioms.positivity(x, given), almost_surely(weak))
    if not is_strict(statement):
        return parts(sign)[0]
    return context.linearly(mean > 0, sign, pointwise, show(context, integrable(x)))


def ordered(context: Context, low: Term, high: Term, given: Term, pointwise: Theorem) -> Theorem:
    """From low ≤ high almost surely, or low < high, infer the same of their means."""
    weak = logic.necessitate(context.linearly(low <= high, pointwise))
    order = granted(context, laws.monotonicity(low, high, given), weak)
    less, more = expectation(low, given), expectation(high, given)
    return (
        context.linearly(less < more, order, pointwise)
        if is_strict(pointwise.conclusion)
        else parts(order)[0]
    )


def by_events(context: Context, goal: Term, _: int) -> Theorem | None:
    """A comparison of probabilities that holds by logic alone, or as one event obviously implies another."""
    chances = atoms(goal)
    require(is_comparison(goal) and len(chances) > 1 and is_linear(goal))
    require(all(is_mean(each) and each.args[0].op is Op.INDICATOR for each in chances))
    certain, known = sure(context), [characterization(each.args[0]) for each in chances]
    if goal.op is not Op.EQ and goal.args == chances:
        less, more = (each.args[0].args[0] for each in chances[:: 1 if goal.op is Op.LE else -1])
        known.append(attempt(certain.linearly, implies(less, more)) or certain.prove(implies(less, more)))
    equation = as_one_mean(certain, gap(goal), chances[0].args[2])
    mean = sides(equation)[0]
    sign = signed(certain, mean, certain.linearly(like(goal, mean.args[0]), *known))
    return context.remark(context.linearly(goal, equation, sign), "Compare the events.")


def lemmas(context: Context, mean: Term) -> Iterator[Theorem]:
    """A mean has the sign of its integrand, and stays within the bounds on it that are known in advance."""
    require(is_mean(mean))
    context = sure(context)
    x, _, given = mean.args
    if x.op is Op.INDICATOR:
        yield laws.probability_range(x.args[0], given)
        return
    ends = [each for each in bounds(context, x) if is_measurable(context, each.value, given)]
    for end in ends[:4]:
        low, high = (x, end.value)[:: end.side]
        if shown(context, integrable(low) & integrable(high)):
            yield ordered(context, low, high, given, end.proof)
            if end.value.random:
                yield granted(context, laws.mean_of_known(end.value, given))
    if x.op is Op.EXP:
        yield signed(context, mean, parts(exp_above_tangent(x.args[0]))[0])
        return
    for event in (base for base, _ in factors(x)[1] if base.op is Op.INDICATOR and given == TRIVIAL):
        yield from filter(
            None, (attempt(granted, context, laws.null_support(*pair)) for pair in ((event, x), (x, event)))
        )
    if x.op not in (Op.VARIABLE, Op.APPLY) and (weak := context.find(x >= 0)):
        strict = context.find(x > 0)
        sign = (strict and attempt(signed, context, mean, strict)) or signed(context, mean, weak)
        yield context.remark(sign, "Take the mean of {}.", weak.conclusion)


def complements(context: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    """ℙ(x ≤ r) + ℙ(x > r) = 1, and the like."""
    chances = {
        each.args[0].args[0]: each for each in unknowns if is_mean(each) and each.args[0].op is Op.INDICATOR
    }
    for event, chance in chances.items():
        other = chances.get(opposite(event)) if event.op in (Op.LE, Op.LT, Op.EQ) else chances.get(~event)
        if other is not None and other.args[2] == chance.args[2]:
            whole = laws.complement(event, chance.args[2])
            same = logic.rewrite(whole.conclusion, [context.linearly(iff(~event, other.args[0].args[0]))])
            yield logic.modus_ponens(same, whole)


def _holds_means(atom: Term, given: Term) -> bool:
    """Is this a mean given the σ-algebra, or a sum over a fixed range with such among its terms?"""
    if atom.op is Op.SUM and not atom.args[0].random and not atom.args[1].random:
        return any(_holds_means(each, given) for each in atoms(unbind(atom.args[2])[1]))
    return is_mean(atom) and atom.args[2] == given


def _algebras(term: Term) -> list[Term]:
    inner = [atoms(unbind(atom.args[2])[1]) if atom.op is Op.SUM else (atom,) for atom in nested_atoms(term)]
    found = [atom.args[2] for each in inner for atom in each if is_mean(atom)]
    deeper = (each for part in inner for atom in part if atom.op is Op.SUM for each in _algebras(atom))
    return list(dict.fromkeys([*found[::-1], *deeper]))


def _tangent(term: Term, mean: Term) -> Term:
    """The slope of a term in one of its means."""
    y = fresh("m", [term], random=True)
    slope = Differentiation(substitute(term, {mean: y}, pointwise=True), y).derivative
    return substitute(slope, {y: mean})


def as_one_mean(context: Context, term: Term, given: Term) -> Theorem:
    """𝔼[x | 𝒢] = the term. Where the term is not linear in its means, x follows the tangent at them."""
    found = collect(term, lambda atom: any(_holds_means(each, given) for each in nested_atoms(atom)))
    slopes = {part: coefficient for part, coefficient in found.items() if _holds_means(part, given)}
    rest = canonical(add(coefficient * part for part, coefficient in found.items() if part not in slopes))
    curved = {mean: _tangent(rest, mean) for mean in nested_atoms(rest) if _holds_means(mean, given)}
    rest = add([rest, *(-slope * mean for mean, slope in curved.items())])
    equation = granted(context, laws.mean_of_known(rest, given))
    for part, coefficient in [*slopes.items(), *curved.items()]:
        inner = _of_sum(context, part, given) if part.op is Op.SUM else None
        value = (part if inner is None else sides(inner)[0]).args[0]
        step = granted(context, laws.linearity(coefficient, value, sides(equation)[0].args[0], given))
        if inner is not None:
            step = logic.transitivity(
                step, context.algebra(sides(step)[1], coefficient * part + sides(equation)[0], inner)
            )
        earlier = context.algebra(sides(step)[1], coefficient * part + sides(equation)[1], equation)
        equation = logic.transitivity(step, earlier)
    return logic.transitivity(equation, context.algebra(sides(equation)[1], term))


def _of_sum(context: Context, atom: Term, given: Term) -> Theorem:
    within, k, body = inside(context, atom)
    each = logic.symmetry(as_one_mean(within, body, given))
    apart = granted(context, ranges.mean_of_sum(*atom.args[:2], bind(k, sides(each)[1].args[0]), given))
    return logic.transitivity(parts(apart)[1], logic.symmetry(with_terms(context, atom, k, each)))


def is_curved(term: Term) -> bool:
    """Does a mean enter the term other than linearly?"""
    found = collect(term, lambda atom: any(map(is_mean, nested_atoms(atom))))
    return any(part != ONE and not is_mean(part) for part in found)


def _cleared(context: Context, goal: Term) -> tuple[Term, list[Theorem]]:
    """The gap, times the means that it is divided by, with the proofs that they are positive."""
    below = [(base, -n) for base, n in factors(gap(goal))[1] if n < 0 and any(map(is_mean, atoms(base)))]
    signs = [context.find(base > 0) for base, _ in below]
    if not below or not all(signs):
        return gap(goal), []
    return canonical(gap(goal) * product_of(1, below)), [each for each in signs if each is not None]


def _gather(context: Context, goal: Term, given: Term, depth: int) -> Theorem | None:
    excess, signs = _cleared(context, goal)
    proof = attempt(_by_sign, context, goal, given, depth, excess, *signs) if signs else None
    return (
        proof
        or _by_sign(context, goal, given, depth, gap(goal))
        or _less_tangents(context, goal, given, depth)
    )


def _less_tangents(context: Context, goal: Term, given: Term, depth: int) -> Theorem | None:
    """If 𝔼X = m is known, the integrand may lose any multiple of X − m: take its tangent at m."""
    require(depth and goal.op is not Op.EQ)
    certain, excess, used = sure(context), gap(goal), []
    integrand = sides(as_one_mean(certain, excess, given))[0].args[0]
    for x in sources(integrand):
        for known in about(certain, lambda each: each.op is Op.EQ, x):
            mean, value = sides(known)
            if mean == expectation(x, given) and not value.random:
                slope = substitute(_tangent(integrand, x), {x: value}, pointwise=True)
                excess -= slope * (mean - value)
                used.append(known)
    require(used)
    return _by_sign(context, goal, given, depth, excess, *used)


def _by_sign(
    context: Context, goal: Term, given: Term, depth: int, excess: Term, *signs: Theorem
) -> Theorem | None:
    certain = sure(context)
    equation = certain.once(("one mean", excess, given), lambda: attempt(as_one_mean, certain, excess, given))
    if equation is None:
        return None
    mean = sides(equation)[0]
    x = mean.args[0]
    require(goal.op is not Op.EQ or not is_curved(excess))
    pointwise = certain.find(like(goal, x), depth)
    if pointwise is not None:
        sign = context.remark(signed(certain, mean, pointwise), "Take the mean of {}.", pointwise.conclusion)
        return _conclude(context, goal, equation, sign, *signs)
    finer = [each for each in _algebras(x) if each != given and shown(certain, coarser(given, each))]
    for algebra in dict.fromkeys([*(each for each, _ in forecasts(certain, x, given)), *finer]):
        tower = conditioned(certain, mean, algebra)
        pointwise = certain.find(like(goal, expectation(x, algebra)), depth)
        if pointwise is not None:
            sign = context.remark(signed(certain, sides(tower)[1], pointwise), "Condition on {}.", algebra)
            return _conclude(context, goal, logic.transitivity(logic.symmetry(tower), equation), sign, *signs)
    return None


def _conclude(context: Context, goal: Term, equation: Theorem, sign: Theorem, *signs: Theorem) -> Theorem:
    cleared = logic.modus_ponens(logic.rewrite(sign.conclusion, [equation]), sign)
    return attempt(context.linearly, goal, cleared, *signs) or context.knowing(cleared).prove(goal)


def _on_average(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(is_comparison(goal) and goal.op is not Op.NE)
    return first(attempt(_gather, context, goal, given, depth) for given in _algebras(goal)[:2])


def pointwise(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Write the gap as one mean, and prove the sign of the integrand, or of its mean given more."""
    require(_algebras(goal))
    proof = _on_average(context, goal, depth - 1)
    if proof is None and depth > 1 and (equivalence := expanded(context, goal)) is not None:
        proof = _on_average(context, after(goal, equivalence), depth - 1)
        return proof and backwards(equivalence, proof)
    return proof


def choose_densities(context: Context, goal: Term, depth: int) -> Theorem | None:
    """A law that is a variable is some tilt."""
    for law in in_order(each for each in goal.free if each.sort == LAW and each not in context.solved):
        return context.choose(axioms.density(law), goal, lambda there, _: there.prove(goal, depth))
    return None
