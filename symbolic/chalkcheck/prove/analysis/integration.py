"""The value of an integral, by the fundamental theorem on each piece where the integrand is smooth."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor, pi

from chalkcheck.kernel import integrals, logic
from chalkcheck.kernel.derivatives import Differentiation
from chalkcheck.kernel.integrals import at_the_ends, converges
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.antiderivatives import antiderivative
from chalkcheck.prove.analysis.limits import known_limit
from chalkcheck.prove.analysis.memory import kept
from chalkcheck.prove.analysis.scales import Undecided
from chalkcheck.prove.analysis.tending import Tending, convergence, value_of
from chalkcheck.prove.calculus.anchors import zeros
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import both, given, parts, rewritten, sides
from chalkcheck.prove.normal import after
from chalkcheck.prove.polynomials import canonical, gap, is_comparison, nested_atoms, opaque_atoms
from chalkcheck.prove.samples import value_at
from chalkcheck.prove.scalars.piecewise import PIECEWISE, pieces
from chalkcheck.prove.scalars.trigonometry import quadrants
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import INFINITE, PI, ZERO, Op, Term, bind, equal, number, substitute, subterms, unbind

_MOST_CUTS = 16
_SYMPY = 150  # units of work for a question to it


def inside(context: Context, whole: Term) -> tuple[Context, Term, Term]:
    """A context with a new variable between the ends, the variable, and the integrand there."""
    a, b, f = whole.args
    x, body = unbind(f, [*context.taken, whole])
    within = context.assuming(a < x, x < b)
    return within.once(("turns", body), lambda: within.knowing(*_turns(whole, x, body))), x, body


def _turns(whole: Term, x: Term, body: Term) -> Iterator[Theorem]:
    """The signs of sin and cos on a range that is far from 0."""
    ends = [value_at(end, {}) for end in whole.args[:2] if end.sort != INFINITE and not end.free]
    if len(ends) == 2 and ends[0] is not None and ends[1] is not None:
        for atom in (atom for atom in nested_atoms(body) if atom.op in (Op.SIN, Op.COS) and atom.free == {x}):
            angle = value_at(atom.args[0], {x: (ends[0] + ends[1]) / 2})
            if angle is not None and (turns := round(angle / (2 * pi))):
                yield quadrants(atom.args[0] - 2 * turns * PI)


def throughout(whole: Term, x: Term, theorem: Theorem) -> Theorem:
    return logic.generalize(x, logic.discharge((whole.args[0] < x) & (x < whole.args[1]), theorem))


def by_antiderivative(context: Context, whole: Term, primitive: Term, slope: Theorem) -> Theorem:
    """That the integral converges to F(b−) − F(a+), or that it diverges. `slope` shows F′ = f throughout."""
    law = integrals.fundamental_theorem(whole, primitive)
    law = given(law, context.prove(whole.args[0] < whole.args[1]), slope)
    limits = [known_limit(context, end) for end in at_the_ends(whole, primitive)]
    for limit in limits:
        if value_of(limit).sort == INFINITE:
            return context.linearly(
                ~converges(whole), law, Tending(context, limit.conclusion).diverges(limit)
            )
    ends = [parts(convergence(limit)) for limit in limits]
    finite = context.linearly(converges(whole), parts(law)[0], *(end[0] for end in ends))
    difference = logic.modus_ponens(parts(law)[1], finite)
    return both(
        finite, logic.transitivity(difference, logic.rewrite(sides(difference)[1], [end[1] for end in ends]))
    )


def having_slope(within: Context, whole: Term, x: Term, primitive: Term, depth: int = 2) -> Theorem:
    law = integrals.fundamental_theorem(whole, primitive)
    wanted = law.conclusion.args[0].args[1].args[0](x).args[1]
    return throughout(whole, x, within.prove(wanted, depth))


def _switches(term: Term, x: Term) -> list[Term]:
    """Terms at whose zeros a function changes its formula."""
    conditions = [case for atom in nested_atoms(term) if atom.op in PIECEWISE for case, _ in pieces(atom)]
    return _gaps(conditions, x)


def _gaps(conditions: list[Term], x: Term) -> list[Term]:
    found = (gap(part) for part in subterms(*conditions) if is_comparison(part) and x in part.free)
    return list(dict.fromkeys(found))


def _cuts(context: Context, whole: Term, x: Term, switches: list[Term], steps: bool) -> Iterator[Term]:
    """Zeros of the switches; on a range of numbers also those among the simple multiples of π."""
    for switch in switches:
        yield from attempt(lambda: list(zeros(context, switch, x))) or ()  # noqa: B023
    ends = [value_at(end, {}) for end in whole.args[:2] if end.sort != INFINITE and not end.free]
    if len(ends) == 2 and ends[0] is not None and ends[1] is not None and ends[1] - ends[0] < 60:
        if steps:
            yield number(floor(ends[0]) + 1)
        for n in range(floor(ends[0] * 12 / pi) + 1, ceil(ends[1] * 12 / pi)):
            angle = canonical(Fraction(n, 12) * PI)
            if any(each.free == {x} and value_at(substitute(each, {x: angle}), {}) == 0 for each in switches):
                yield angle


def _cut(context: Context, whole: Term, candidates: Iterator[Term]) -> Term | None:
    a, b, _ = whole.args
    doubts = []
    for cut in candidates:
        if context.find((a < cut) & (cut < b)):
            return cut
        if not context.find(cut <= a) and not context.find(cut >= b):
            doubts += [
                canonical(cut - end) for end in (a, b) if end.sort != INFINITE and not context.sign(cut - end)
            ]
    if doubts and doubts[0].free:
        raise Undecided(doubts[0])
    return None


def kink(context: Context, whole: Term) -> Term | None:
    """A point between the ends at which the integrand may change its formula."""
    within, x, body = inside(context, whole)
    plain = within.normal(body)
    steps = any(atom.op is Op.FLOOR and x in atom.free for atom in nested_atoms(plain))
    switches = _switches(plain, x)
    return _cut(context, whole, _cuts(context, whole, x, switches, steps)) if switches or steps else None


def _in_two(context: Context, whole: Term, cut: Term, propose: bool, cuts: int) -> Theorem:
    require(cuts < _MOST_CUTS)
    a, b, f = whole.args
    law = context.granted(integrals.additivity(whole, cut))
    halves = [
        integrate(context, whole.with_args(*ends, f), propose, cuts + 1) for ends in ((a, cut), (cut, b))
    ]
    if any(each.conclusion.op is Op.NOT for each in halves):
        return context.linearly(~converges(whole), law, *halves)
    finite = context.linearly(converges(whole), law, *halves)
    value = rewritten(logic.modus_ponens(parts(law)[1], finite), *(parts(each)[1] for each in halves))
    return context.remark(both(finite, value), "Cut the integral at {}.", cut)


def _guess(context: Context, within: Context, x: Term, body: Term, propose: bool) -> Term:
    settled = {atom: within.normal(atom) for atom in nested_atoms(body) if atom.op in (*PIECEWISE, Op.FLOOR)}
    for atom in (atom for atom in settled if atom.op is Op.FLOOR):
        steps = (number(n) for n in range(-_MOST_CUTS, _MOST_CUTS + 1))
        settled[atom] = next((n for n in steps if within.find(equal(atom, n))), atom)
    body = substitute(body, settled)
    context.search.spend(1 + body.size / 10)
    found = antiderivative(body, x)
    if found is None and propose and not any(x in atom.free for atom in opaque_atoms(body)):
        from chalkcheck.prove.analysis.proposals import proposed_antiderivative

        context.search.spend(_SYMPY)
        return proposed_antiderivative(body, x, lambda term: within.sign(term) == 1)
    if found is None:
        raise Stuck
    return found


def _forward(context: Context, whole: Term, propose: bool, cuts: int) -> Theorem:
    cut = kink(context, whole)
    if cut is not None:
        return _in_two(context, whole, cut, propose, cuts)
    within, x, body = inside(context, whole)
    inner = [
        parts(integrate(within, atom, propose))[-1] for atom in nested_atoms(body) if atom.op is Op.INTEGRAL
    ]
    primitive = _guess(
        context, within, x, after(body, logic.rewrite(body, inner) if inner else None), propose
    )
    smooth = Differentiation(primitive, x).smooth
    if (
        not within.find(smooth)
        and (cut := _cut(context, whole, _cuts(context, whole, x, _gaps([smooth], x), False))) is not None
    ):
        return _in_two(context, whole, cut, propose, cuts)
    function = bind(x, primitive)
    theorem = by_antiderivative(
        context, whole, function, having_slope(within.knowing(*inner), whole, x, function)
    )
    return context.remark(theorem, "An antiderivative of {} is {}.", body, canonical(primitive))


def direction(context: Context, whole: Term) -> int:
    """1 if the lower end is written first, −1 if last, and 0 if the ends are equal."""
    a, b, _ = whole.args
    for depth in (0, 1):
        for way, claim in ((1, a < b), (-1, b < a), (0, equal(a, b))):
            if context.find(claim, depth):
                return way
    require(INFINITE not in (a.sort, b.sort))
    raise Undecided(canonical(b - a))


def degenerate(context: Context, whole: Term) -> Theorem:
    """An integral between equal ends converges to 0."""
    a, b, _ = whole.args
    ends, law = context.prove(equal(a, b)), integrals.orientation(whole)
    back = parts(law)[0].conclusion.args[1].args[0]
    same = [] if back == whole else [logic.congruence(whole, back)]
    return context.linearly(converges(whole) & equal(whole, ZERO), ends, law, *same)


def _integrate(context: Context, whole: Term, propose: bool, cuts: int) -> Theorem:
    a, b, f = whole.args
    way = direction(context, whole)
    if way >= 0:
        return _forward(context, whole, propose, cuts) if way else degenerate(context, whole)
    law, back = integrals.orientation(whole), _forward(context, whole.with_args(b, a, f), propose, cuts)
    if back.conclusion.op is Op.NOT:
        return context.linearly(~converges(whole), law, back)
    finite = context.linearly(converges(whole), law, back)
    return both(finite, rewritten(logic.modus_ponens(parts(law)[1], finite), parts(back)[1]))


def integrate(context: Context, whole: Term, propose: bool = False, cuts: int = 0) -> Theorem:
    """That the integral converges to such and such, or that it diverges. If `propose`, SymPy may be asked."""
    require(not whole.random)

    def by(asking: bool) -> Theorem:
        return kept(context, ("integral", whole, asking), lambda: _integrate(context, whole, asking, cuts))

    return (attempt(by, False) or by(True)) if propose else by(False)
