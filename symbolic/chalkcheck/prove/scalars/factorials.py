"""Factorials, binomial coefficients, Γ and erf."""

from collections.abc import Iterator, Sequence
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.numerics import evaluation
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import given, parts, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.polynomials import atoms, canonical, constant, constant_part, is_negated
from chalkcheck.prove.theory import Theory, require
from chalkcheck.terms import (
    INTEGER,
    ZERO,
    Op,
    Operand,
    Term,
    all_of,
    between,
    bind,
    build,
    equal,
    implies,
    variable,
)


def factorial(n: Operand) -> Term:
    return build(Op.FACTORIAL, n)


def binomial(n: Operand, k: Operand) -> Term:
    return build(Op.BINOMIAL, n, k)


@law(INTEGER)
def _next_factorial(n: Term) -> Theorem:
    known = map(characterization, (factorial(n), factorial(n + 1), build(Op.GAMMA, n + 1)))
    return derive(implies(n >= 0, equal(factorial(n + 1), (n + 1) * factorial(n))), *known)


@law(INTEGER)
def _factorial_is_positive(n: Term) -> Theorem:
    statement = implies(n >= 0, (factorial(n) >= 1) & implies(n <= 1, equal(factorial(n), 1)))
    small = [evaluation(equal(factorial(k), 1)) for k in (0, 1)]
    return derive(statement, *map(characterization, (factorial(n), build(Op.GAMMA, n + 1))), *small)


@cache
def _binomial_formula() -> Theorem:
    """∀n k. 0 ≤ k ≤ n ⇒ C(n,k) k! (n−k)! = n!, and C(n,k) = 0 for 0 ≤ n < k. By induction on k."""
    n, k = variable("n", INTEGER), variable("k", INTEGER)
    formula = equal(binomial(n, k) * factorial(k) * factorial(n - k), factorial(n))
    statement = bind(
        k, implies((n >= 0) & (k <= n), formula) & implies((n >= 0) & (k > n), equal(binomial(n, k), 0))
    )
    base = derive(statement(0), characterization(binomial(n, 0)), _factorial_is_positive(0))
    known = [characterization(binomial(n, k)), _next_factorial(k), _next_factorial(n - (k + 1))]
    cases = [
        derive(implies(all_of([k >= 0, statement(k), case]), statement(k + 1)), *known)
        for case in (k < n, equal(k, n), k > n)
    ]
    step = derive(implies((k >= 0) & statement(k), statement(k + 1)), *cases)
    return logic.generalize(n, given(logic.induction(statement, ZERO), base, logic.generalize(k, step)))


@law(INTEGER, INTEGER)
def _binomial_by_factorials(n: Term, k: Term) -> Theorem:
    quotient = factorial(n) / (factorial(k) * factorial(n - k))
    known = [logic.specialize(_binomial_formula(), n, k), *map(_factorial_is_positive, (k, n - k))]
    return derive(implies(between(0, k, n), equal(binomial(n, k), quotient)), *known)


@law(INTEGER, INTEGER)
def _binomial_sign(n: Term, k: Term) -> Theorem:
    c = binomial(n, k)
    cases = [implies(between(0, k, n), c >= 1), implies((k > n) | (k < 0), equal(c, 0))]
    known = [logic.specialize(_binomial_formula(), n, k), *map(_factorial_is_positive, (n, k, n - k))]
    ends = implies(equal(k, 0) | equal(k, n), equal(c, 1))
    return derive(implies(n >= 0, all_of([*cases, ends])), *known, characterization(c))


def _step_down(context: Context, atom: Term) -> Theorem | None:
    """(n+1)! = (n+1) n!, and likewise for Γ."""
    (x,) = atom.args
    require(x.free and 1 <= constant_part(x) <= 6)
    before = canonical(x - 1)
    if atom.op is Op.FACTORIAL:
        return context.applying(atom, context.granted(_next_factorial(before)))
    return context.applying(atom, parts(context.granted(characterization(atom.with_args(before))))[1])


def _raise_to(context: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    """n! = n (n−1)!, when (n−j)! is about."""
    arguments = [
        atom.args[0] for atom in unknowns if atom.op is Op.FACTORIAL and atom.args[0].sort == INTEGER
    ]
    for n in arguments:
        steps = max(int(constant(n - m) or 0) for m in arguments)
        chain = None
        for j in range(steps if steps <= 6 else 0):
            one = context.applying(
                factorial(canonical(n - j)), context.granted(_next_factorial(canonical(n - j - 1)))
            )
            chain = one if chain is None else logic.transitivity(chain, logic.rewrite(sides(chain)[1], [one]))
        if chain is not None:
            yield chain


def _binomial_lemmas(_: Context, atom: Term) -> Iterator[Theorem]:
    if all(arg.sort == INTEGER for arg in atom.args):
        yield _binomial_sign(*atom.args)


def _small_binomial(context: Context, atom: Term) -> Theorem | None:
    """C(x, 2) = x(x−1)/2, and so on."""
    x, k = atom.args
    require(k.op is Op.NUMBER and k.sort == INTEGER and 0 <= k.value <= 8)
    if k == ZERO:
        return context.linearly(equal(atom, 1), characterization(atom))
    before = binomial(x, k.value - 1)
    return derive(equal(atom, (x - (k.value - 1)) * before / k), characterization(before))


def _by_range(context: Context, goal: Term, depth: int) -> Theorem | None:
    """C(n, k) is a quotient of factorials up to k = n, and 0 from then on."""
    require(depth > 1)
    for atom in (atom for atom in atoms(goal) if atom.op is Op.BINOMIAL and atom.sort == INTEGER):
        n, k = atom.args
        if not context.find(k <= n) and not context.find(k > n):
            return context.by_cases(goal, [k < n, equal(k, n), k > n], depth - 1)
    return None


def _erf_is_odd(context: Context, atom: Term) -> Theorem | None:
    require(is_negated(atom.args[0]))
    return context.applying(atom, parts(characterization(atom.with_args(canonical(-atom.args[0]))))[2])


def _sign_only(context: Context, atom: Term) -> Iterator[Theorem]:
    (x,) = atom.args
    bound = implies(x > 0, atom > 0) if atom.op is Op.GAMMA else (atom > -1) & (atom < 1)
    yield context.linearly(bound, characterization(atom))


THEORY = Theory(
    simplify={
        Op.FACTORIAL: _step_down,
        Op.GAMMA: _step_down,
        Op.BINOMIAL: _small_binomial,
        Op.ERF: _erf_is_odd,
    },
    expand={
        Op.BINOMIAL: lambda context, atom: context.granted(_binomial_by_factorials(*atom.args)),
        Op.GAMMA: lambda context, atom: (
            context.applying(
                atom,
                logic.symmetry(context.granted(characterization(factorial(canonical(atom.args[0] - 1))))),
            )
            if atom.args[0].sort == INTEGER
            else None
        ),
    },
    lemmas={
        Op.FACTORIAL: lambda _, atom: [_factorial_is_positive(atom.args[0])],
        Op.BINOMIAL: _binomial_lemmas,
        Op.GAMMA: _sign_only,
        Op.ERF: _sign_only,
    },
    untangle=[_raise_to],
    tactics=[_by_range],
)
