"""A gap that is not negative at an anchor, and grows away from it, is not negative anywhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.calculus.anchors import anchors
from chalkcheck.prove.calculus.forms import Form, forms
from chalkcheck.prove.calculus.segments import Curve, mean_value_on, stations
from chalkcheck.prove.context import Context
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.normal import after
from chalkcheck.prove.polynomials import (
    atoms,
    atoms_of,
    canonical,
    constant,
    factors,
    gap,
    is_comparison,
    is_strict,
    like,
    nested_atoms,
)
from chalkcheck.prove.samples import is_numerical, value_at
from chalkcheck.prove.saturation import untangled
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import REAL, Op, Term, build, equal, fits, free_variables, iff, implies, unequal

_SLOPES = {(1, True): Op.GT, (1, False): Op.GE, (-1, True): Op.LT, (-1, False): Op.LE}
_MOST_MOVES = 3
_FREE_DERIVATIVES = 3


@dataclass(frozen=True, eq=False)
class Move:
    form: Form
    curve: Curve
    anchor: Term
    cost: float


def is_transcendental(term: Term, x: Term | None = None) -> bool:
    return any(atom.args and (x in atom.free if x is not None else atom.free) for atom in atoms(term))


def curves(context: Context, term: Term) -> Iterator[Curve]:
    for x in free_variables(term):
        curve = Curve.of(context, term, x)
        if fits(x.sort, REAL) and attempt(lambda: curve.slope) is not None:  # noqa: B023
            yield curve


def grows_from(context: Context, curve: Curve, anchor: Term, *, level: bool = False) -> bool:
    """Do the samples allow that the curve starts at or above zero and rises away from the anchor?"""
    start, slope = curve.f(anchor), curve.slope(curve.y)
    points, blind = context.samples.points(curve.term)[:10], 0
    for point in points:
        context.search.spend(0.01 * slope.size)
        height, a, x = (value_at(each, point) for each in (start, anchor, curve.x))
        if a is None or height is None or x is None:
            blind += 1
            if 2 * blind > len(points):
                return False
            continue
        rises = (value_at(slope, station) or 0 for station in stations(point, curve.y, anchor, curve.x))
        if height < 0 or any(rise * (x - a) < 0 or (level and rise) for rise in rises):
            return False
    return True


def _difficulty(context: Context, term: Term, x: Term) -> float:
    """How many things vary with x in the factors that decide the term's sign."""
    term = context.normal(term)
    powers = factors(after(term, untangled(context, term)))[1]
    deciding = [
        base for base, n in powers if n > 0 and n % 2 and base.op is Op.ADD and is_transcendental(base)
    ]
    return sum(1 if x in atom.free else 0.3 for atom in atoms_of(deciding) if atom.args or atom == x)


def _promise(context: Context, curve: Curve) -> float:
    """Low if the first or the second derivative has a plain sign."""
    slope = canonical(context.normal(curve.slope(curve.x)))
    first = _difficulty(context, slope, curve.x)
    second = first and _difficulty(context, Curve.of(context, slope, curve.x).slope(curve.x), curve.x)
    return first + 2 * second + slope.size / 100


def _cost(context: Context, curve: Curve, anchor: Term) -> float:
    """Prefer an anchor where the gap vanishes, and a variable that no quantified fact ties down."""
    if is_numerical(curve.term):
        slack = any(value_at(curve.f(anchor), point) != 0 for point in context.samples.points(curve.term)[:2])
    else:
        slack = constant(context.normal(curve.f(anchor))) != 0
    tied = any(curve.x in rule.conclusion.free for rule in context.rules)
    return context.once(curve, lambda: _promise(context, curve)) + 5 * (slack + tied) + anchor.size / 100


def _moves(context: Context, goal: Term) -> list[Move]:
    found = [
        Move(form, curve, anchor, cost)
        for form in context.once(("forms", goal), lambda: forms(context, goal))
        for curve in curves(context, gap(form.statement))
        for anchor in attempt(anchors, context, curve) or ()
        if (cost := attempt(_cost, context, curve, anchor)) is not None
    ]
    context.search.spend(0.3 * len(found))
    return sorted(found, key=lambda move: move.cost)


def _is_plausible(context: Context, move: Move) -> bool:
    if not (context.search.prune and is_numerical(move.curve.term) and is_numerical(move.anchor)):
        return True
    level = move.form.statement.op is Op.EQ
    return context.once(move, lambda: grows_from(context, move.curve, move.anchor, level=level))


@law()
def _rise(low: Term, high: Term, slope: Term, run: Term) -> Theorem:
    signs = iff(slope > 0, high > low) & iff(slope < 0, high < low)
    return derive(implies(equal(high - low, slope * run) & (run > 0), signs))


def slope_decides(rise: Theorem) -> Theorem:
    """The law that gives f(b) − f(a) the sign of the slope, for what the mean value theorem says."""
    change, product = rise.conclusion.args
    return _rise(change.args[1].args[0], change.args[0], *product.args)


def follow(context: Context, statement: Term, curve: Curve, anchor: Term, depth: int) -> Theorem:
    """Prove a statement about the sign of the curve, from its value at the anchor and its slope."""
    x, height = curve.x, curve.f(anchor)
    start = context.find(like(statement, height), depth)
    steep = start is None and is_strict(statement)
    start = start or context.prove(height >= 0 if steep else like(statement, height), depth)
    proofs = [start]
    for sign, (low, high) in ((1, (anchor, x)), (-1, (x, anchor))):
        empty = context.find(low >= high)

        def use(
            inside: Context, c: Term, rise: Theorem, sign: int = sign, order: Term = low < high
        ) -> Theorem:
            slope = rise.conclusion.args[1].args[0]
            wanted = build(Op.EQ if statement.op is Op.EQ else _SLOPES[sign, steep], slope, 0)
            known = [rise, slope_decides(rise), start, logic.assume(order), inside.prove(wanted, depth)]
            return context.linearly(statement, *known)

        side = context.assuming(low < high)
        proofs.append(
            empty or logic.discharge(low < high, mean_value_on(side, curve, low, high, statement, use))
        )
    there = logic.discharge(equal(x, anchor), logic.rewrite(statement, [logic.assume(equal(x, anchor))]))
    apart = context.find(unequal(x, anchor)) if steep else None
    theorem = context.linearly(statement, *proofs, there, *filter(None, [apart]))
    reason = "its derivative is 0" if statement.op is Op.EQ else "its derivative has the sign that is needed"
    return context.remark(theorem, f"Follow {{}} from {{}}: {reason}.", curve.term, equal(x, anchor))


def monotonicity(context: Context, goal: Term, depth: int) -> Theorem | None:
    """The best move costs no depth, up to a few derivatives, so that the search goes straight down it."""
    require(depth > 1 and is_comparison(goal) and goal.op is not Op.NE)
    require(not goal.random and is_transcendental(goal))
    moves = context.once(("moves", goal), lambda: _moves(context, goal))
    order = next(n for n in count() if ("derivative", n) not in context.pending)
    for rank, move in enumerate(
        islice(filter(partial(_is_plausible, context), moves), min(depth - 1, _MOST_MOVES))
    ):
        free = rank == 0 and order < (_FREE_DERIVATIVES if is_numerical(goal) else 1)
        with context.asking(("derivative", order)):
            proof = attempt(follow, context, move.form.statement, move.curve, move.anchor, depth - (not free))
        if proof is not None:
            return move.form.conclude(proof)
    return None


def reformulation(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Drop factors of known sign, or take logarithms, if that leaves fewer functions in the goal."""
    require(is_comparison(goal) and goal.op is not Op.NE and is_transcendental(goal))

    def functions(term: Term) -> float:
        return sum(
            2 + (atom.op is Op.EXP) + (atom.op is Op.POW) * atom.size / 100
            for atom in nested_atoms(term)
            if atom.args and atom.free
        )

    for form in context.once(("forms", goal), lambda: forms(context, goal))[1:]:
        simpler = functions(form.statement) < functions(goal)
        if proof := context.find(form.statement, depth if simpler else 0):
            return context.remark(form.conclude(proof), "It suffices to show {}.", form.statement)
    return None
