"""Replace sums, series, integrals and limits by their values."""

from chalkcheck.kernel import logic
from chalkcheck.kernel.infinities import partial_sums
from chalkcheck.kernel.numerics import evaluation
from chalkcheck.kernel.series import defining_series
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis import limits
from chalkcheck.prove.analysis.expansions import Expansions, expanding
from chalkcheck.prove.analysis.integration import integrate
from chalkcheck.prove.analysis.potentials import shifted
from chalkcheck.prove.analysis.products import as_powers, coefficients, raised
from chalkcheck.prove.analysis.sequences import FOR_LARGE_N
from chalkcheck.prove.analysis.series import beyond, by_parts, summed
from chalkcheck.prove.analysis.telescoping import closed_form, reduced
from chalkcheck.prove.analysis.tending import value_of
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, parts, rewritten, sides
from chalkcheck.prove.matching import is_arithmetical
from chalkcheck.prove.polynomials import canonical, is_inequality, nested_atoms
from chalkcheck.prove.scalars.constants import enclosed
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import (
    INFINITE,
    LIMITING,
    ONE,
    ZERO,
    Op,
    Term,
    bind,
    build,
    exp,
    multiply,
    number,
    unbind,
)

_QUADRATURE = 100  # units of work


def _telescoped(context: Context, series: Term) -> Theorem:
    """The limit of partial sums that have a closed form."""
    sums = partial_sums(series)

    def limit(large: Expansions) -> Theorem:
        equation = closed_form(beyond(large, series.args[0]), sums(large.x))
        return large.same(equation, large.limit(sides(equation)[1]))

    return expanding(context, FOR_LARGE_N, limit, series)


def _standard(context: Context, core: Term, k: Term) -> Theorem:
    """The series of exp or of ζ whose terms are a constant multiple of these."""
    _, powers = as_powers(core, k)
    if powers.pop(build(Op.FACTORIAL, k), None) == number(-1):
        lines = [(base, coefficients(power, k) or []) for base, power in powers.items()]
        require(all(len(line) == 2 and k not in base.free for base, line in lines))
        return defining_series(exp(multiply(raised(base, line[1]) for base, line in lines)))
    require(list(powers) == [k] and k not in powers[k].free)
    return context.granted(defining_series(build(Op.ZETA, canonical(-powers[k]))), 1)


def _by_standard_series(context: Context, series: Term) -> Theorem:
    """Terms that telescope but for a multiple of those of exp or ζ."""
    low, f = series.args
    k, body = unbind(f, [*context.taken, series])
    within = context.assuming(k >= low)
    found = attempt(reduced, within, body, k)
    rest = body if found is None or found.core == ONE else found.multiple * found.core
    finite, value = parts(_standard(context, rest, k))
    standard = sides(value)[0]
    start = standard.args[0]
    multiple = canonical(within.normal(rest / standard.args[1](k)))
    multiple = (
        multiple
        if k not in multiple.free
        else canonical(context.normal(bind(k, rest)(start) / standard.args[1](start)))
    )
    knowing, summands = context.knowing(finite), [(multiple, standard)]
    values = [value]
    if rest is not body and found is not None and canonical(found.potential) != ZERO:
        other = series.with_args(low, bind(k, shifted(found.potential, k, 1) - found.potential))
        raise Stuck
    limit = by_parts(knowing, series, summands, 0)
    finite, same = parts(summed(series, limit))
    return logic.regroup(
        finite.conclusion & rewritten(same, *values).conclusion, finite, rewritten(same, *values)
    )


def sum_of_series(context: Context, series: Term) -> Theorem:
    require(not series.random)
    limit = attempt(_telescoped, context, series)
    if limit is not None:
        require(value_of(limit).sort != INFINITE)
        return summed(series, limit)
    return _by_standard_series(context, series)


def evaluated(context: Context, atom: Term, propose: bool = False) -> Theorem | None:
    """That the atom converges to a value, or for a finite sum just its value."""
    if atom.op is Op.INTEGRAL:
        found = attempt(integrate, context, atom, propose)
        return found if found is not None and found.conclusion.op is not Op.NOT else None
    way = {Op.SUM: closed_form, Op.SERIES: sum_of_series, Op.LIMIT: limits.value}.get(atom.op)
    return way and context.remember(("value", atom), lambda: attempt(way, context, atom), None)


def by_values(context: Context, goal: Term, depth: int, propose: bool = False) -> Theorem | None:
    require(is_arithmetical(goal))
    found = (evaluated(context, atom, propose) for atom in nested_atoms(goal))
    equations = [parts(each)[-1] for each in found if each is not None]
    require(equations)
    equivalence = logic.rewrite(goal, equations)
    mentioned = [each for each in equations if any(sides(each)[0] in nested_atoms(f) for f in context.facts)]
    return backwards(equivalence, context.knowing(*mentioned).prove(sides(equivalence)[1], depth))


def by_proposed_values(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth > 1 and any(atom.op is Op.INTEGRAL for atom in nested_atoms(goal)))
    return by_values(context, goal, depth, propose=True)


def by_enclosures(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Bound by ball arithmetic the series and integrals that have no variables, and no closed form either."""
    closed = [atom for atom in nested_atoms(goal) if atom.op in LIMITING and not atom.free]
    require(is_inequality(goal) and any(("enclosed", atom) not in context.lasting for atom in closed))
    context.search.spend(_QUADRATURE * len(closed))
    if not goal.free:
        found = context.once(("evaluated", goal), lambda: attempt(evaluation, goal))
        return found and context.remark(found, "Ball arithmetic shows {}.", goal)
    inside = context.once(("enclosures", goal), lambda: context.knowing(*filter(None, map(enclosed, closed))))
    inside.lasting.update({("enclosed", atom): True for atom in closed if inside is not context})
    return inside.prove(goal, depth)
