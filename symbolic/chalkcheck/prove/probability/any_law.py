"""The laws of a mean that hold under any law, as each has a density."""

from collections.abc import Callable
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.arithmetic import Solver
from chalkcheck.kernel.measurability import bounded_image, measurability
from chalkcheck.kernel.probability import integrable
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import backwards, choose, for_all, parts, sides
from chalkcheck.prove.probability import laws
from chalkcheck.prove.probability.laws import by, follows, replaced
from chalkcheck.terms import (
    LAW,
    TRIVIAL,
    ZERO,
    Term,
    equal,
    expectation,
    implies,
    surely,
    variable,
)

_C, _LAW = variable("c"), variable("Q", LAW)
_X, _Y, _W = (variable(name, random=True) for name in "xyw")


def _mean(x: Term) -> Term:
    return expectation(x, law=_LAW)


def _by_density(statement: Term, values: list[Term], weighted: Callable[[Theorem], list[Theorem]]) -> Theorem:
    """The statement about these values, from laws about their products with the density."""
    existence = axioms.density(_LAW)
    density = logic.assume(existence.conclusion.args[0](_W))
    tilted = logic.rewrite(statement, [parts(density)[-1]])
    meanings = [by(axioms.bayes(each, _W, TRIVIAL), density) for each in values]
    proof = follows(sides(tilted)[1], density, *meanings, *weighted(density))
    return choose(Solver(), existence, _W, backwards(tilted, proof))


def _rearranged(x: Term, y: Term) -> list[Theorem]:
    same = follows(equal(x, y))
    return [replaced(integrable(x), same), replaced(expectation(x), same)]


def _multiple(x: Term) -> list[Theorem]:
    return [laws.integrable_multiple(_C, x), bounded_image(_C), measurability(_C, TRIVIAL)]


@cache
def _constancy() -> Theorem:
    def weighted(_: Theorem) -> list[Theorem]:
        linear = [laws.linearity(_C, _W, ZERO, TRIVIAL), axioms.additivity(_C * _W, ZERO, TRIVIAL)]
        return [*linear, *_multiple(_W), axioms.constancy(ZERO, TRIVIAL), *_rearranged(_C * _W + 0, _W * _C)]

    return for_all([_C, _LAW], _by_density(integrable(_C, _LAW) & equal(_mean(_C), _C), [_C], weighted))


def constancy(c: Term, law: Term) -> Theorem:
    """A number that is not random is integrable, and is its own mean."""
    return logic.specialize(_constancy(), c, law)


@cache
def _linearity() -> Theorem:
    whole, x, y = _C * _X + _Y, _W * _X, _W * _Y

    def weighted(_: Theorem) -> list[Theorem]:
        linear = [laws.linearity(_C, x, y, TRIVIAL), axioms.additivity(_C * x, y, TRIVIAL)]
        return [*linear, *_multiple(x), *_rearranged(_C * x + y, _W * whole)]

    apart = integrable(whole, _LAW) & equal(_mean(whole), _C * _mean(_X) + _mean(_Y))
    statement = implies(integrable(_X, _LAW) & integrable(_Y, _LAW), apart)
    return for_all([_C, _X, _Y, _LAW], _by_density(statement, [_X, _Y, whole], weighted))


def linearity(c: Term, x: Term, y: Term, law: Term) -> Theorem:
    """If x and y are integrable and c is not random, then so is cx + y, and its mean is c 𝔼[x] + 𝔼[y]."""
    return logic.specialize(_linearity(), c, x, y, law)


@cache
def _positivity() -> Theorem:
    known = laws.suppose(surely(_X >= 0))
    proof = _by_density(
        _mean(_X) >= 0, [_X], lambda density: [by(axioms.positivity(_W * _X, TRIVIAL), known, density)]
    )
    return for_all([_X, _LAW], laws.provided(known, proof))


def positivity(x: Term, law: Term) -> Theorem:
    """If x ≥ 0 almost surely, then so is its mean."""
    return logic.specialize(_positivity(), x, law)
