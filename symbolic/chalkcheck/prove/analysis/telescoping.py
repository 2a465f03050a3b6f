"""One law, with different potentials, gives closed forms of sums and their comparison with integrals."""

from collections.abc import Callable, Iterator
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.antiderivatives import antiderivative
from chalkcheck.prove.analysis.combinations import by_bound, direction_wanted, with_bound
from chalkcheck.prove.analysis.potentials import Reduction, reduction, shifted
from chalkcheck.prove.analysis.scales import Undecided
from chalkcheck.prove.calculus.segments import Curve, mean_value_on
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import parts, sides
from chalkcheck.prove.laws import law
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    collect,
    factors,
    is_inequality,
    nested_atoms,
    opaque_atoms,
)
from chalkcheck.prove.samples import is_numerical, value_at
from chalkcheck.prove.sums import laws
from chalkcheck.prove.sums.comparison import combine
from chalkcheck.prove.sums.normal import inside
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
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
    fits,
    implies,
    substitute,
    unbind,
    unequal,
)

_MOST_PEELED = 3


@cache
def _telescoping(relation: Op) -> Callable[..., Theorem]:
    @law(*laws.RANGE, laws.SEQUENCE, laws.SEQUENCE)
    def derivation(low: Term, high: Term, f: Term, potential: Term) -> Theorem:
        def claim(n: Term) -> Term:
            return implies(
                low <= n + 1, build(relation, laws.total(low, n, f), potential(n + 1) - potential(low))
            )

        return laws.by_induction(
            low, high, claim, lambda k: build(relation, f(k), potential(k + 1) - potential(k))
        )

    return derivation


def telescope(context: Context, atom: Term, k: Term, potential: Term, step: Theorem) -> Theorem:
    """Σf ⋈ G(high+1) − G(low), from f(k) ⋈ G(k+1) − G(k) for a k in the range."""
    low, high, f = atom.args
    each = logic.generalize(k, logic.discharge(between(low, k, high), step))
    return context.granted(
        logic.modus_ponens(_telescoping(step.conclusion.op)(low, high, f, bind(k, potential)), each)
    )


def _neighbours(within: Context, body: Term, k: Term) -> Term:
    """The potential for summands that cancel at consecutive k, as in √(k+1) − √k."""
    summands = [c * part for part, c in collect(within.normal(body), lambda atom: k in atom.free).items()]
    later = {canonical(each) for each in summands}
    found = [each for each in summands if canonical(-within.normal(shifted(each, k, 1))) in later]
    require(2 * len(found) == len(summands) > 0)
    return -add(found)


def reduced(within: Context, body: Term, k: Term) -> Reduction:
    """A guess at the part of the terms that telescopes."""
    require(not any(k in atom.free for atom in opaque_atoms(body)) or len(atoms(body)) > 1)
    within.search.spend(1 + body.size / 5)
    found = attempt(reduction, body, k)
    if found is None and body.op is Op.ADD:
        each = [attempt(reduction, part, k) for part in body.args]
        if all(part is not None and part.multiple == ZERO for part in each):
            found = Reduction(add(part.potential for part in each if part), ZERO, body)
    found = found or Reduction(_neighbours(within, body, k), ZERO, body)
    for divisor, power in factors(found.potential + found.multiple)[1]:
        if power < 0 and k not in divisor.free and not within.find(unequal(divisor, 0), 1):
            raise Undecided(divisor)
    return found


def _step(within: Context, k: Term, f: Term, potential: Term) -> Theorem:
    """f = G(k+1) − G(k)."""
    binomials = [atom for atom in nested_atoms(potential) if atom.op is Op.BINOMIAL and atom.args[1] == k]
    known = [parts(within.granted(characterization(atom)))[2] for atom in binomials]
    return within.knowing(*known).prove(equal(f, shifted(potential, k, 1) - potential), 2)


def _collapsed(context: Context, atom: Term, potential: Term, k: Term) -> Theorem:
    low, high, _ = atom.args
    if not context.find(low <= high + 1):
        raise Undecided(canonical(high - low + 1))
    within, j, body = inside(context, atom)
    potential = substitute(potential, {k: j})
    return telescope(context, atom, j, potential, _step(within, j, body, potential))


def closed_form(context: Context, atom: Term, potential: Term, k: Term) -> Theorem:
    """A sum that telescopes, as its value. The potential is a term in k."""
    theorem = _collapsed(context, atom, potential, k)
    return context.remark(theorem, "The sum telescopes, with the potential {}.", canonical(potential))


def up_to_a_sum(context: Context, atom: Term, potential: Term, k: Term, c: Term, g: Term) -> Theorem:
    """Σf = (G(high+1) − G(low)) + c·Σg, where f − c·g telescopes."""
    other = atom.with_args(*atom.args[:2], g)
    merged = combine(context, [(ONE, atom), (-c, other)])
    rest = _collapsed(context, sides(merged)[0], potential if canonical(potential) != ZERO else ZERO, k)
    return context.linearly(equal(atom, sides(rest)[1] + c * other), merged, rest)


def _below_the_area(
    within: Context, k: Term, body: Term, curve: Curve, lag: int, relation: Op, depth: int
) -> Theorem:
    """f(k) ⋈ F(k + 1 − lag) − F(k − lag), as f is monotone and the difference is a value of f."""
    low, high = k - lag, k + 1 - lag
    goal = build(relation, body, curve.f(high) - curve.f(low))

    def use(between_them: Context, _: Term, rise: Theorem) -> Theorem:
        height = sides(rise)[1].args[0]
        compared = between_them.prove(build(relation, body, height), depth)
        return within.linearly(goal, rise, compared, between_them.algebra(sides(rise)[1], height))

    return mean_value_on(within, curve, low, high, goal, use)


def area_bounds(
    context: Context, atom: Term, upper: bool, depth: int
) -> Iterator[tuple[int, Term, Callable[[Context], Theorem]]]:
    """Bounds on a sum by integrals. Each comes with the number of first terms that it keeps, and with the way
    to prove it where the sum has as many."""
    low, high, f = atom.args
    k, body = unbind(f, [*context.taken, atom])
    require(is_numerical(body))
    y = context.fresh("y", atom, k)
    primitive = antiderivative(substitute(body, {k: y}), y)
    if primitive is None:
        return
    curve, relation = Curve(primitive, y, y), Op.LE if upper else Op.GE

    def plausible(start: Term, lag: int) -> bool:
        points = context.samples.points(start, curve.f(start))[:3]
        places = [start + ahead for ahead in (0, 1, 20)]
        steps = [curve.f(j + 1 - lag) - curve.f(j - lag) - f(j) for j in places]
        values = [value_at(step, point) for step in steps for point in points]
        return all(value is not None and (value >= 0 if upper else value <= 0) for value in values)

    def prove(longer: Context, kept: int, lag: int) -> Theorem:
        tail = atom.with_args(low + kept, high, f) if kept else atom
        within, k, body = inside(longer, tail)
        step = _below_the_area(within, k, body, curve, lag, relation, depth)
        bound = telescope(longer, tail, k, curve.f(k - lag), step)
        if kept:
            split = longer.granted(laws.splitting(low, high, f, low + kept - 1))
            same = logic.congruence(sides(split)[1].args[1], tail)
            bound = longer.linearly(
                build(relation, atom, sides(split)[1].args[0] + sides(bound)[1]), split, same, bound
            )
        return context.remark(bound, "Compare the sum with an integral: {}.", bound.conclusion)

    for kept in range(_MOST_PEELED + 1):
        start = low + kept if kept else low
        for lag in (1, 0):
            if plausible(start, lag):
                area = curve.f(high + 1 - lag) - curve.f(start - lag)
                head = atom.with_args(low, low + kept - 1, f)
                yield kept, head + area if kept else area, lambda c, kept=kept, lag=lag: prove(c, kept, lag)  # type: ignore[misc]


def _by_an_integral(context: Context, goal: Term, atom: Term, depth: int) -> Theorem | None:
    low, high, _ = atom.args
    for kept, value, prove in area_bounds(context, atom, direction_wanted(context, goal, atom) > 0, depth):
        long_enough = low + kept <= high + 1
        longer = context.assuming(long_enough)
        if longer.samples.refute(longer.normal(with_bound(goal, atom, value))):
            continue
        proofs = [logic.discharge(long_enough, by_bound(longer, goal, prove(longer), depth))]
        for case in [high < low, *(equal(high, low + j) for j in range(kept - 1))]:
            ruled_out = context.find(~case | long_enough)
            proofs.append(ruled_out or logic.discharge(case, context.assuming(case).prove(goal, depth)))
        return context.linearly(goal, *proofs)
    return None


def by_integrals(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Bound a sum of monotone terms by an integral, keeping its first few terms if the goal is tight."""
    require(is_inequality(goal) and not any(atom.op is Op.SERIES for atom in atoms(goal)))
    sums = [atom for atom in atoms(goal) if atom.op is Op.SUM and fits(atom.sort, REAL)]
    return first(attempt(_by_an_integral, context, goal, atom, depth) for atom in sums[:2])
