"""Normal forms over a range: tidy bodies always; linearity, shifting and swapping when expanding."""

from collections.abc import Iterator, Sequence

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import parts, sides, then
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.linearity import pieces, split_off
from chalkcheck.prove.normal import after, tidy
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    constant,
    constant_part,
    factors,
    gap,
    root_in,
)
from chalkcheck.prove.sums import laws
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    INTEGER,
    ONE,
    OVER_A_RANGE,
    PROPOSITION,
    REAL,
    ZERO,
    Op,
    Term,
    between,
    bind,
    build,
    conjuncts,
    equal,
    fits,
    indicator,
    subterms,
    unbind,
)

_MOST_TERMS = 12


def inside(context: Context, atom: Term) -> tuple[Context, Term, Term]:
    """A context with a new index that lies in the range, the index, and the term at it.

    Terms are sorted by name, so the index is named alike in every sum, whatever the author called it.
    """
    low, high, f = atom.args
    k, body = unbind(f.spelled("k"), [*context.taken, atom])
    return context.assuming(between(low, k, high)), k, body


def with_terms(context: Context, atom: Term, k: Term, equation: Theorem) -> Theorem:
    """From f(k) = g(k) for an index in the range, infer that the atom is the same with g."""
    low, high, f = atom.args
    each = logic.generalize(k, logic.discharge(between(low, k, high), equation))
    law = laws.same_terms(atom.op)(low, high, f, bind(k, sides(equation)[1]))
    return context.granted(logic.modus_ponens(law, each))


def descend(context: Context, atom: Term) -> Theorem | None:
    require(fits(atom.sort, REAL))
    within, k, body = inside(context, atom)
    equation = tidy(within, body)
    return equation and with_terms(context, atom, k, equation)


def last_term(context: Context, atom: Term) -> Theorem:
    """The atom with its last term taken off."""
    return context.granted(parts(recursion(atom))[1])


def first_term(context: Context, atom: Term) -> Theorem:
    low, high, f = atom.args
    return context.granted(laws.splitting(low, high, f, low))


def simplify(context: Context, atom: Term) -> Theorem | None:
    """Write out a short range, take the last term off a range up to n + 1, and sum a constant."""
    low, high, f = atom.args
    length = constant(high - low)
    if length is not None and length < _MOST_TERMS:
        shortest = length < 0 or (length == 0 and atom.op in (Op.MAXIMUM, Op.MINIMUM))
        return context.granted(parts(recursion(atom))[not shortest])
    if high.free and 0 < constant_part(high) <= 3 and (equation := attempt(last_term, context, atom)):
        return equation
    k, body = unbind(f)
    if atom.op is Op.SUM and k not in body.free and fits(body.sort, REAL):
        law = laws.constant_sum(low, high, body)
        if body == ZERO:
            return context.linearly(equal(atom, 0), law)
        return attempt(context.granted, parts(law)[0]) or context.granted(parts(law)[1])
    return context.granted(parts(recursion(atom))[0])


def expand_sum(context: Context, atom: Term) -> Theorem | None:
    require(fits(atom.sort, REAL))
    low, high, _ = atom.args
    within, k, body = inside(context, atom)
    equation = split_off(within, body, lambda each: k in each.free)
    if equation is not None:
        coefficient, part, rest = pieces(equation)
        law = laws.linearity(low, high, coefficient, bind(k, part), bind(k, rest))
        return logic.transitivity(with_terms(context, atom, k, equation), law)
    return (
        attempt(_sift, context, atom, k, body)
        or _by_an_indicator(context, atom, k, body)
        or _shift(atom, k, body)
        or swapped(context, atom, ordered=True)
    )


def _sift(context: Context, atom: Term, k: Term, body: Term) -> Theorem | None:
    """Σₖ 1{k = j} f(k) = f(j)."""
    events = (part for each in atoms(body) if each.op is Op.INDICATOR for part in conjuncts(each.args[0]))
    for event in events:
        j = root_in(gap(event), k) if event.op is Op.EQ and fits(event.args[0].sort, REAL) else None
        if j is not None and j.sort == INTEGER:
            return context.granted(parts(context.granted(laws.sifting(*atom.args, j)))[0])
    return None


@law(PROPOSITION)
def _all_but(case: Term, x: Term) -> Theorem:
    value, left_out = build(Op.IF, ~case, x, ZERO), indicator(case)
    return derive(equal(value, x - left_out * x), characterization(value), characterization(left_out))


def _by_an_indicator(context: Context, atom: Term, k: Term, body: Term) -> Theorem | None:
    """A sum over k ≠ j is the whole sum, less the terms with k = j."""
    match body:
        case Term(Op.IF, (Term(Op.NE, ends), x, zero)) if zero == ZERO and ends[0].sort == INTEGER:
            left, right = sides(less := _all_but(equal(*ends), x))
            cases = map(characterization, (body, left))
            return with_terms(context, atom, k, context.linearly(equal(body, right), less, *cases))
    return None


def _shift(atom: Term, k: Term, body: Term) -> Theorem | None:
    """Σ a(k+1) becomes Σ a(k), over a range one further on."""
    indices = [
        part.args[-1]
        for part in subterms(body)
        if part.op in (Op.APPLY, Op.ENTRY) and k in part.args[-1].free
    ]
    lines = [affine(index, k) for index in indices]
    offsets = [line[1] for line in lines if line is not None and line[0] == ONE and line[1].sort == INTEGER]
    if not offsets or ZERO in offsets or any(k in each.free for each in offsets):
        return None
    return laws.shifting(
        *atom.args, min(offsets, key=lambda each: (constant(each - offsets[0]) or 0, each.order))
    )


def swapped(context: Context, atom: Term, *, ordered: bool = False) -> Theorem | None:
    """Σₖ a(k) Σⱼ b(k,j) = Σⱼ Σₖ a(k) b(k,j); if `ordered`, only to put the ranges in a fixed order."""
    low, high, _ = atom.args
    within, k, body = inside(context, atom)
    inner = [base for base, n in factors(body)[1] if base.op is Op.SUM and n == 1 and k in base.free]
    if len(inner) != 1 or k in inner[0].args[0].free | inner[0].args[1].free:
        return None
    first, last, g = inner[0].args
    if ordered and (first.order, last.order) >= (low.order, high.order):
        return None
    j, term = unbind(g, [*within.taken, atom])
    weight = canonical(body / inner[0])
    law = laws.linearity(first, last, weight, g, bind(j, 0))
    nothing = laws.constant_sum(first, last, 0)
    pushed = within.linearly(
        equal(body, sides(law)[0]),
        law,
        within.linearly(equal(sides(law)[1].args[1], 0), nothing),
        within.algebra(body, weight * inner[0]),
    )
    double = bind(k, bind(j, weight * term + 0))
    return logic.transitivity(
        with_terms(context, atom, k, pushed), laws.swapping(low, high, first, last, double)
    )


def expand_product(context: Context, atom: Term) -> Theorem | None:
    positive = attempt(context.granted, laws.positive_product(*atom.args))
    if positive is not None:
        return positive
    within, k, body = inside(context, atom)
    _, powers = factors(body)
    part = canonical(powers[0][0] ** (1 if powers[0][1] > 0 else -1)) if powers else body
    require(part != body)
    rest = canonical(body / part)
    law = laws.product_of_products(*atom.args[:2], bind(k, part), bind(k, rest))
    return logic.transitivity(with_terms(context, atom, k, within.algebra(body, part * rest)), law)


def untangle(context: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    """Of ranges over the same terms whose ends differ by a few, keep the part that they share."""
    ranges = [atom for atom in unknowns if atom.op in OVER_A_RANGE]
    for atom in ranges:
        kin = [other for other in ranges if other.op is atom.op and other.args[2] == atom.args[2]]
        front = max(constant(other.args[0] - atom.args[0]) or 0 for other in kin) if atom.op is Op.SUM else 0
        back = max(constant(atom.args[1] - other.args[1]) or 0 for other in kin)
        if 0 < front + back <= _MOST_TERMS and (
            equation := attempt(peeled, context, atom, int(front), int(back))
        ):
            yield equation


def peeled(context: Context, atom: Term, front: int, back: int) -> Theorem | None:
    """The atom with so many of its first and last terms written out, in normal form."""
    if not front + back:
        return None
    low, high, f = atom.args
    one = last_term(context, atom) if back else first_term(context, atom)
    core = atom.with_args(low, high - 1, f) if back else atom.with_args(low + 1, high, f)
    more = peeled(context, core, front - (not back), max(back - 1, 0))
    equation = then(one, more and logic.rewrite(sides(one)[1], [more]))
    return then(equation, context.expanding.normalize(after(atom, equation)))
