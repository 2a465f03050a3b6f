"""The exponential function."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import exp_above_tangent, exp_of_sum, power_of_positive
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import sides, then
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.polynomials import affine, atoms, atoms_of, canonical, constant, constant_part
from chalkcheck.prove.scalars.lattice import Combination, combinations_of
from chalkcheck.prove.theory import Theory, attempt
from chalkcheck.terms import ZERO, Op, Term, all_of, equal, exp, iff, implies, ln, variable


@cache
def exp_of_zero() -> Theorem:
    return derive(equal(exp(0), 1), exp_above_tangent(ZERO))


@law()
def exp_tangent_at(x: Term, y: Term) -> Theorem:
    """exp x lies above the tangent at y, and touches it only there."""
    tangent = exp(y) * (1 + x - y)
    statement = (exp(x) >= tangent) & iff(equal(exp(x), tangent), equal(x, y))
    return derive(statement, exp_of_sum(y, x - y), exp_above_tangent(x - y), exp_above_tangent(y))


@law()
def exp_increases(x: Term, y: Term) -> Theorem:
    statement = iff(x < y, exp(x) < exp(y)) & iff(y < x, exp(y) < exp(x))
    return derive(statement, exp_tangent_at(x, y), exp_tangent_at(y, x), *map(exp_above_tangent, (x, y)))


@law()
def _bounds(x: Term) -> Theorem:
    statement = all_of([exp_above_tangent(x).conclusion, iff(x < 0, exp(x) < 1)])
    return derive(statement, exp_above_tangent(x), exp_increases(x, ZERO), exp_of_zero())


@law()
def _power_comes_out(c: Term, a: Term, rest: Term) -> Theorem:
    statement = implies(a > 0, equal(exp(c * ln(a) + rest), a**c * exp(rest)))
    return derive(statement, exp_of_sum(c * ln(a), rest), power_of_positive(a, c))


@cache
def _exp_of_multiple(n: int) -> Theorem:
    """∀x. exp(nx) = (exp x)ⁿ."""
    x = variable("x", random=True)
    known = [exp_of_zero(), exp_above_tangent(x)]
    if n < 0:
        known += [logic.specialize(_exp_of_multiple(-n), x), exp_of_sum(n * x, -n * x)]
    elif n > 1:
        known += [logic.specialize(_exp_of_multiple(n - 1), x), exp_of_sum((n - 1) * x, x)]
    return logic.generalize(x, derive(equal(exp(n * x), exp(x) ** n), *known))


def exp_as_product(context: Context, atom: Term, combination: Combination) -> Theorem:
    """exp(2a − b) = (exp a)² (exp b)⁻¹, and the like."""

    def split(summands: Combination) -> tuple[Term, Theorem]:
        (base, n), *others = summands
        power = logic.specialize(_exp_of_multiple(n), base)
        if not others:
            return n * base, power
        rest, equation = split(tuple(others))
        product = exp_of_sum(n * base, rest)
        return n * base + rest, logic.transitivity(
            product, logic.rewrite(sides(product)[1], [power, equation])
        )

    return context.applying(atom, split(combination)[1])


def _simplify(context: Context, atom: Term) -> Theorem | None:
    (u,) = atom.args
    if u == ZERO:
        return exp_of_zero()
    for logarithm in atoms(u):
        line = affine(u, logarithm) if logarithm.op is Op.LN else None
        c = None if line is None else (constant(line[0]) or constant_part(line[0]))
        if c and c.denominator <= 12 and abs(c) <= 12:
            rest = canonical(u - c * logarithm)
            equation = attempt(context.granted, _power_comes_out(c, logarithm.args[0], rest))
            if equation is not None:
                return context.applying(atom, equation)
    return None


def _exponentials(unknowns: Sequence[Term]) -> list[Term]:
    return [atom for atom in unknowns if atom.op is Op.EXP]


def _compare(_: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    for a, b in combinations(_exponentials(unknowns)[:8], 2):
        yield exp_increases(a.args[0], b.args[0])


def untangle(context: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    """Logarithms join the exponents, as exp ln b = b may be a factor."""
    arguments = [atom.args[0] for atom in _exponentials(unknowns)[:16]]
    logarithms = [atom for atom in atoms_of(arguments) if atom.op is Op.LN and atom not in arguments]
    for argument, combination in (combinations_of((*arguments, *logarithms)) if arguments else {}).items():
        if argument in arguments:
            equation = exp_as_product(context, exp(argument), combination)
            yield then(equation, context.normalize(sides(equation)[1])) or equation


def _guess(_: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    """Tangents of the goal's exponentials at one another."""
    for a, b in combinations(_exponentials(atoms(propositions[0]))[:3], 2):
        yield exp_tangent_at(a.args[0], b.args[0])
        yield exp_tangent_at(b.args[0], a.args[0])


THEORY = Theory(
    simplify={Op.EXP: _simplify},
    lemmas={Op.EXP: lambda _, atom: [_bounds(atom.args[0])]},
    comparisons=[_compare],
    untangle=[untangle],
    guesses=[_guess],
)
