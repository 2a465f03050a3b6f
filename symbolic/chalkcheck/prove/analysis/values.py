"""Replace sums, series, integrals and limits by their values, or by bounds on them."""

from chalkcheck.kernel import integrals, logic
from chalkcheck.kernel.numerics import evaluation
from chalkcheck.kernel.series import defining_series
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.binomial import binomial_sum
from chalkcheck.prove.analysis.combinations import by_bound, direction_wanted
from chalkcheck.prove.analysis.convergence import sequence_limit
from chalkcheck.prove.analysis.integration import integrate
from chalkcheck.prove.analysis.limits import explained
from chalkcheck.prove.analysis.memory import kept
from chalkcheck.prove.analysis.products import E, as_powers, coefficients, raised
from chalkcheck.prove.analysis.sequences import FOR_LARGE_N
from chalkcheck.prove.analysis.series import (
    beyond,
    from_another_start,
    partial_sum,
    renumbered,
    summed,
    summing,
)
from chalkcheck.prove.analysis.telescoping import closed_form, reduced, up_to_a_sum
from chalkcheck.prove.analysis.tending import Tending, convergence, value_of
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, both, parts, rewritten, sides
from chalkcheck.prove.matching import is_arithmetical
from chalkcheck.prove.polynomials import affine, atoms, canonical, constant, is_inequality, nested_atoms
from chalkcheck.prove.scalars.constants import enclosed
from chalkcheck.prove.sums import laws
from chalkcheck.prove.sums.normal import inside
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    LIMITING,
    ONE,
    REAL,
    ZERO,
    Op,
    Term,
    bind,
    build,
    exp,
    fits,
    multiply,
    number,
    unbind,
)

_QUADRATURE = 100  # units of work
_STARTS = range(12, -1, -1)


def sum_of_terms(context: Context, atom: Term) -> Theorem:
    """The value of a sum that telescopes, perhaps but for a multiple of a binomial expansion."""
    require(fits(atom.sort, REAL))
    within, k, body = inside(context, atom)
    found = reduced(within, body, k)
    if found.multiple == ZERO:
        return closed_form(context, atom, found.potential, k)
    require(k not in found.multiple.free)
    lower = (each.args[1] for each in as_powers(body, k)[1] if each.op is Op.BINOMIAL)
    if (j := constant(next(lower, k) - k)) and j.denominator == 1:  # as in Σ C(n − 1, k − 1) pᵏ⁻¹
        return laws.shifting(*atom.args, int(j))
    c, expansion = binomial_sum(context, found.core, k)
    full = sides(expansion)[0]
    require(full.args[1] == atom.args[1] and constant(atom.args[0]) is not None)
    equation = up_to_a_sum(context, atom, found.potential, k, found.multiple * c, full.args[2])
    start = from_another_start(context, full, atom.args[0])
    return rewritten(rewritten(equation, start), expansion) if atom != full else expansion


def _standard(context: Context, term: Term, k: Term) -> tuple[Term, Theorem]:
    """A constant c, and the series of exp or of ζ whose k-th term is the given one over c."""
    c, powers = as_powers(term, k)
    if powers.pop(build(Op.FACTORIAL, k), None) == number(-1):
        lines = [(base, coefficients(power, k) or []) for base, power in powers.items()]
        require(all(len(line) == 2 and k not in base.free for base, line in lines))
        at_0, ratio = (multiply(raised(base, line[i]) for base, line in lines) for i in (0, 1))
        return c * at_0, defining_series(exp(ratio))
    require(list(powers) == [k] and k not in powers[k].free)
    return c, context.granted(defining_series(build(Op.ZETA, canonical(-powers[k]))), 1)


def _offset(body: Term, k: Term) -> int:
    """j, if the terms are a power of k + j or have its factorial."""
    powers = as_powers(body, k)[1]
    arguments = [base.args[0] for base in powers if base.op is Op.FACTORIAL] or list(powers)
    j = constant(arguments[0] - k) if len(arguments) == 1 else None
    return int(j) if j is not None and j.denominator == 1 else 0


def _sums_tend(context: Context, series: Term) -> Theorem:
    """The limit of partial sums that telescope, perhaps but for a multiple of the series of exp or ζ."""
    large = Tending(context, FOR_LARGE_N, series)
    n, far = large.x, beyond(large, series.args[0])
    atom = partial_sum(series, n)
    within, k, body = inside(far, atom)
    found = attempt(reduced, within, body, k)
    if found is not None and found.multiple == ZERO:
        equation = closed_form(far, atom, found.potential, k)
        return large.same(equation, sequence_limit(context, large.statement(sides(equation)[1], 0)))
    if j := _offset(body, k):
        return renumbered(context, series, j, lambda other: _sums_tend(context, other))
    potential = ZERO if found is None or found.core == ONE else found.potential
    c, standard = _standard(context, body if potential == ZERO else found.multiple * found.core, k)  # type: ignore[union-attr]
    finite, value = parts(standard)
    model = sides(value)[0]
    equation = up_to_a_sum(far, atom, potential, k, c, model.args[1])
    equation = logic.transitivity(
        equation,
        logic.rewrite(sides(equation)[1], [from_another_start(far, partial_sum(model, n), series.args[0])]),
    )
    edge = sides(equation)[1].args[0]
    known = [summing(context.knowing(finite), model), sequence_limit(context, large.statement(edge, 0))]
    limit = large.same(equation, large.combined(sides(equation)[1], *known))
    return rewritten(limit, value)


def _sum_of_series(context: Context, series: Term) -> Theorem:
    require(not series.random)
    limit = _sums_tend(context, series)
    require(value_of(limit).sort != INFINITE)
    return summed(series, limit)


def _by_gamma(context: Context, whole: Term) -> Theorem:
    """∫ c xᵖ exp(−λx^q) over x > 0, by the change of variable t = λx^q."""
    x, body = unbind(whole.args[2], [*context.taken, whole])
    c, powers = as_powers(body, x)
    require(whole.args[:2] == (ZERO, INFINITY) and E in powers and set(powers) <= {E, x})
    rate, inner = as_powers(canonical(-powers[E]), x)
    if (line := affine(canonical(-powers[E]), x)) and line[1] == ZERO and x not in line[0].free:
        rate, inner = line[0], {x: ONE}  # which may be a sum, as λ − t is
    require(list(inner) == [x] and x not in inner[x].free | powers.get(x, ZERO).free)
    s = canonical((powers.get(x, ZERO) + 1) / inner[x])
    finite, value = parts(context.granted(integrals.eulers_integral(s)))
    f, scale = sides(value)[0].args[2], c / (inner[x] * rate**s)
    other = whole.with_args(ZERO, INFINITY, bind(x, scale * f(x)))
    scaled = context.knowing(finite).granted(integrals.linear_combination(other, [(scale, f)]))
    law = integrals.change_of_variable(whole, other, bind(x, rate * raised(x, inner[x])))
    converging, same = parts(context.knowing(parts(scaled)[0]).granted(law, 2))
    theorem = both(converging, logic.transitivity(same, rewritten(parts(scaled)[1], value)))
    return context.remark(theorem, "A change of variable gives Euler's integral for {}.", sides(value)[1])


def _value(context: Context, atom: Term, propose: bool) -> Theorem:
    match atom.op:
        case Op.SUM:
            return sum_of_terms(context, atom)
        case Op.SERIES:
            return _sum_of_series(context, atom)
        case Op.LIMIT:
            return convergence(explained(context, sequence_limit(context, atom)))
    found = (
        attempt(integrate, context, atom)
        or attempt(_by_gamma, context, atom)
        or integrate(context, atom, propose)
    )
    require(found.conclusion.op is not Op.NOT)
    return found


def evaluated(context: Context, atom: Term, propose: bool = False) -> Theorem | None:
    """That the atom converges to a value, or for a finite sum just its value."""
    if atom.op not in (Op.SUM, Op.SERIES, Op.LIMIT, Op.INTEGRAL):
        return None
    propose &= atom.op is Op.INTEGRAL
    return attempt(kept, context, ("value", atom, propose), lambda: _value(context, atom, propose))


def by_values(context: Context, goal: Term, depth: int, propose: bool = False) -> Theorem | None:
    require(is_arithmetical(goal))
    found = (evaluated(context, atom, propose) for atom in nested_atoms(goal))
    equations = [parts(each)[-1] for each in found if each is not None]
    require(equations)
    equivalence = logic.rewrite(goal, equations)
    spoken_of = {atom for fact in context.facts for atom in nested_atoms(fact)}
    inside = context.knowing(*(each for each in equations if sides(each)[0] in spoken_of))
    return backwards(equivalence, inside.prove(sides(equivalence)[1], depth))


def by_proposed_values(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth > 1 and any(atom.op is Op.INTEGRAL for atom in nested_atoms(goal)))
    return by_values(context, goal, depth, propose=True)


def numerically(context: Context, goal: Term) -> Theorem | None:
    """A goal without variables, by ball arithmetic."""

    def evaluate() -> Theorem | None:
        context.search.spend(_QUADRATURE)
        found = attempt(evaluation, goal)
        return found and context.remark(found, "Ball arithmetic shows {}.", goal)

    return None if goal.free else context.once(("numerically", goal), evaluate)


def by_enclosures(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Bound by ball arithmetic the series and integrals that have no variables, and no closed form either."""
    closed = [atom for atom in nested_atoms(goal) if atom.op in LIMITING and not atom.free]
    require(closed and is_inequality(goal) and "enclosures" not in context.pending)
    if not goal.free:
        return numerically(context, goal)
    context.search.spend(_QUADRATURE)
    with context.asking("enclosures"):
        return context.once(
            ("enclosures", goal), lambda: context.knowing(*filter(None, map(enclosed, closed)))
        ).prove(goal, depth)


def by_whole_series(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Bound a sum of terms that are not negative by the series from the earliest place where it may start."""
    require(depth > 1 and is_inequality(goal) and not any(atom.op is Op.SERIES for atom in atoms(goal)))
    for atom in (atom for atom in atoms(goal) if atom.op is Op.SUM and not atom.args[2].free):
        low, high, f = atom.args
        start = next((j for j in _STARTS if context.find(low >= j)), None)
        if (
            start is not None
            and not high.free & gap_without(goal, atom)
            and direction_wanted(context, goal, atom) > 0
        ):
            series = build(Op.SERIES, start, f)
            known = context.knowing(context.prove(integrals.converges(series), 1))
            return by_bound(known, goal, known.prove(atom <= series, depth), depth)
    return None


def gap_without(goal: Term, atom: Term) -> frozenset[Term]:
    return frozenset().union(*(each.free for each in atoms(goal) if each != atom))
