"""What series and integrals share: their linear structure, and comparison with a standard function."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.expansions import Expansions, expanding
from chalkcheck.prove.analysis.scales import Undecided
from chalkcheck.prove.analysis.tending import value_of
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import given, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.polynomials import affine, atoms_of, canonical, collect, gap, like
from chalkcheck.prove.scalars.exponentials import untangle
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import INFINITE, ZERO, Op, Term, all_of, implies, substitute

Model = TypeVar("Model")
Value = TypeVar("Value")


def known_to_converge(context: Context, op: Op) -> list[Term]:
    return [fact.args[0] for fact in context.facts if fact.op is Op.CONVERGES and fact.args[0].op is op]


def decomposed(
    context: Context, body: Term, x: Term, functions: Sequence[Term]
) -> tuple[list[tuple[Term, Term]], Term]:
    """Multiples of the functions that account for much of the body, and what is left of it."""

    exponentials = attempt(lambda: list(untangle(context, atoms_of([body, *(f(x) for f in functions)]))))
    products = dict(map(sides, exponentials or ()))

    def spread(term: Term) -> dict[Term, Term]:
        return collect(substitute(term, products), lambda atom: x in atom.free)

    summands = []
    for f in sorted(functions, key=lambda each: -len(spread(each(x)))):
        theirs, ours = spread(f(x)), spread(body)
        shared = max((part for part in theirs if part in ours), key=lambda part: part.order, default=None)
        if shared is not None and len(spread(body - ours[shared] / theirs[shared] * f(x))) <= len(ours):
            summands.append((canonical(ours[shared] / theirs[shared]), f))
            body = canonical(body - summands[-1][0] * f(x))
    return summands, body if spread(body) else ZERO


@law()
def _within_a_multiple(f: Term, g: Term, limit: Term) -> Theorem:
    known = all_of([g > 0, limit - 1 < f / g, f / g < limit + 1])
    statement = implies(known, abs(f) <= (abs(limit) + 1) * g)
    return derive(statement, characterization(abs(f)), characterization(abs(limit)))


def dominated(expansions: Expansions, f: Term, g: Term) -> Theorem:
    """|f| ≤ K·g near the point for a constant K, as g is positive and f/g converges."""
    positive = expansions.holds(g > 0)
    ratio = expansions.limit(f / g)
    limit = value_of(ratio)
    require(limit.sort != INFINITE)
    sides = [expansions.above(ratio, limit - 1), expansions.below(ratio, limit + 1)]
    return given(_within_a_multiple(f, g, limit), positive, *sides)


def by_some_model(
    context: Context,
    like: Term,
    compare: Callable[[Expansions, Model], Value],
    models: Iterable[Model],
    *avoid: Term,
) -> Value:
    """What comparison with the first suitable model gives. Splitting parameters is the last resort."""
    doubt: Exception = Stuck()
    for model in models:
        try:
            if found := attempt(expanding, context, like, lambda each: compare(each, model), *avoid):  # noqa: B023
                return found
        except Undecided as error:
            doubt = error
    raise doubt


def direction_wanted(context: Context, goal: Term, atom: Term) -> int:
    """1 if the goal needs a bound above the atom, and −1 if below."""
    line = affine(gap(goal), atom)
    sign = line and context.sign(line[0], strict=False)
    if not sign:
        raise Stuck
    return -sign


@law()
def _replacing(slope: Term, rest: Term, atom: Term, bound: Term) -> Theorem:
    safe = ((slope <= 0) & (atom <= bound)) | ((slope >= 0) & (atom >= bound))
    return derive(implies(safe, slope * atom + rest >= slope * bound + rest))


def with_bound(goal: Term, atom: Term, bound: Term) -> Term:
    """The goal with a bound in the place of the atom."""
    line = affine(gap(goal), atom)
    assert line is not None
    return like(goal, line[0] * bound + line[1])


def by_bound(context: Context, goal: Term, bound: Theorem, depth: int) -> Theorem:
    """Prove an inequality in which an atom stands linearly, by way of `atom ≤ b` or `atom ≥ b`."""
    atom, value = bound.conclusion.args
    weaker = with_bound(goal, atom, value)
    slope, rest = gap(weaker).args[0].args[0], gap(weaker).args[1]
    sign = context.prove(slope <= 0 if bound.conclusion.op is Op.LE else slope >= 0)
    known = [_replacing(slope, rest, atom, value), context.algebra(gap(goal), slope * atom + rest)]
    return context.linearly(goal, *known, sign, bound, context.prove(weaker, depth))
