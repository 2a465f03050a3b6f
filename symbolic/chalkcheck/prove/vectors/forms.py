"""Cauchy–Schwarz and the triangle inequality for ‖u‖_A, from the sign of the form uᵀAu alone."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import NONLINEAR, ROUTINE, backwards, given, parts, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.normal import after
from chalkcheck.prove.saturation import ask, relevant, with_lemmas
from chalkcheck.prove.theory import attempt, require
from chalkcheck.prove.vectors.products import multiplied
from chalkcheck.terms import (
    ONE,
    PROPOSITION,
    ZERO,
    Function,
    Op,
    Term,
    all_of,
    between,
    build,
    fresh,
    implies,
    sqrt,
    subterms,
)

_MOST = 3  # norms of one goal


def _points(p: Term, m: Term, q: Term) -> list[tuple[Term, Term]]:
    """If ps² + 2mst + qt² is at least 0 at these (s, t), then m² ≤ pq. The last is for p = q = 0."""
    return [(ONE, ZERO), (ZERO, ONE), (q, -m), (m, -p), (ONE, -m)]


@law()
def _discriminant(p: Term, m: Term, q: Term) -> Theorem:
    values = (p * s * s + 2 * m * s * t + q * t * t >= 0 for s, t in _points(p, m, q))
    return derive(implies(all_of(values), all_of([p >= 0, q >= 0, m * m <= p * q])))


@law()
def _in_roots(p: Term, m: Term, q: Term) -> Theorem:
    a, b, c = sqrt(p), sqrt(q), sqrt(p + 2 * m + q)
    bounds = between(-a * b, m, a * b) & (c <= a + b)
    return derive(
        implies(all_of([p >= 0, q >= 0, m * m <= p * q]), bounds), *map(characterization, (a, b, c))
    )


def sign_of_the_form(context: Context, matrix: Term, u: Term) -> Theorem:
    """uᵀAu ≥ 0. It is proved for a mere letter, which is not multiplied out. uᵀA⁻¹u is A's form at A⁻¹u."""
    if matrix.op is Op.INVERSE:
        return sign_of_the_form(context, matrix.args[0], matrix * u)
    z = fresh("z", [*context.taken, matrix, u], u.sort, random=u.random or matrix.random)
    return logic.specialize(
        logic.generalize(z, context.prove(build(Op.TRANSPOSE, z) * matrix * z >= 0, 1)), u
    )


def _cauchy_schwarz(context: Context, matrix: Term, u: Term, v: Term) -> Theorem:
    def form(x: Term, y: Term) -> Term:
        return build(Op.TRANSPOSE, x) * matrix * y

    cross = form(u, v)
    s, t = (fresh(name, [*context.taken, cross], random=cross.random) for name in "st")
    sign = sign_of_the_form(context, matrix, s * u + t * v)
    p, one, other, q = (sides(multiplied(context, form(x, y)))[1] for x, y in product((u, v), repeat=2))
    m, whole = (one + other) / 2, multiplied(context, sign.conclusion.args[0])
    collected = p * s * s + 2 * m * s * t + q * t * t
    value = context.linearly(collected >= 0, sign, whole, context.algebra(sides(whole)[1], collected))
    always = logic.generalize(s, logic.generalize(t, value))
    there = (logic.specialize(logic.specialize(always, x), y) for x, y in _points(p, m, q))
    return given(_in_roots(p, m, q), *parts(given(_discriminant(p, m, q), *there)))


def _measured(term: Term) -> Iterator[tuple[Term, Term]]:
    """A and u, for each root of uᵀAu."""
    return _forms(x.args[0] for x in subterms(term) if x.op is Op.POW and x == sqrt(x.args[0]))


def _forms(terms: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """A and u, for each that is uᵀAu."""
    for term in terms:
        match term:
            case Term(Op.MATMUL, (Term(Op.MATMUL, (Term(Op.TRANSPOSE, (u,)), a)), v)) if u == v:
                yield a, u


def _at_its_vectors(context: Context, goal: Term) -> Iterator[Theorem]:
    """What is known of a form at every vector, at the u of each uᵀAu in the goal."""
    points = [a * u if a.op is Op.INVERSE else u for a, u in _forms(subterms(goal))][:_MOST]
    for rule, u in product(context.rules if points else (), points):
        match rule.source.conclusion:
            case Term(Op.FORALL, (f,)) if f.sort == Function(u.sort, PROPOSITION) and f(u).op is Op.GE:
                yield logic.specialize(rule.source, u)


def _partners(term: Term, norms: Sequence[tuple[Term, Term]]) -> Iterator[tuple[Term, Term]]:
    """Beside ⟨u, v⟩ and ‖v‖_{A⁻¹} belongs ‖u‖_A, which a hypothesis may bound."""
    duals = [(b.args[0], v) for b, v in norms if b.op is Op.INVERSE]
    for part in subterms(term) if duals else ():
        match part:
            case Term(Op.INNER, (x, y)) | Term(Op.MATMUL, (Term(Op.TRANSPOSE, (x,)), y)) if x.sort == y.sort:
                yield from ((a, y if v == x else x) for a, v in duals if v in (x, y))


def by_the_form(context: Context, goal: Term, _: int) -> Theorem | None:
    """The goal must be as it was written: once uᵀAu is multiplied out, u is lost. ‖v‖_{A⁻¹} is ‖A⁻¹v‖_A."""
    norms, bounds = list(_measured(goal)), []
    norms = sorted(dict.fromkeys([*norms, *_partners(goal, norms)]), key=lambda x: x[0].op is Op.INVERSE)
    for (a, u), (b, v) in combinations(norms[:_MOST], 2):
        is_dual = b.op is Op.INVERSE and b.args[0] == a
        if (is_dual or a == b) and (fact := attempt(_cauchy_schwarz, context, a, u, b * v if is_dual else v)):
            bounds += parts(fact)[: 2 if is_dual else 3]
    how = "Use Cauchy–Schwarz for the form." if bounds else "Use the sign of the quadratic form."
    require(bounds := bounds or list(_at_its_vectors(context, goal)))
    deep = context.expanding
    equivalence = deep.normalize(goal)
    simpler = after(goal, equivalence)
    known = [deep.restate(each) for each in (*bounds, *relevant(context, simpler))]
    known = with_lemmas(context, simpler, known)
    theorem = ask(context, simpler, known, "linear", ROUTINE)
    theorem = theorem or ask(context, simpler, known, "cylindrical", NONLINEAR)
    return theorem and context.remark(backwards(equivalence, theorem), how)
