"""Each closed form of a named law is one that the library derives from the density."""

import pytest

from chalkcheck.library.index import theorems
from chalkcheck.notions.defined import laws
from chalkcheck.notions.notion import Known
from chalkcheck.prove.search import Prover
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    TRUE,
    Op,
    all_of,
    conjuncts,
    equal,
    exp,
    implies,
    integral,
    substitute,
    subterms,
    summation,
    variable,
)

a, b, c, p, t, y, lam, mu, sigma = map(variable, [*"abcpty", r"\lambda", r"\mu", r"\sigma"])
j, m, n = (variable(name, INTEGER) for name in "jmn")
FAILURES = frozenset({r"\text{the geometric law starts at } 1"})
# A law at the symbols of its theorem. One on two points needs no theorem.
READINGS = [
    (laws.bernoulli, (p,), "", frozenset()),
    (laws.rademacher, (), "", frozenset()),
    (laws.two_point, (a, b, p), "", frozenset()),
    (laws.binomial, (n, p), "binomial_law", frozenset()),
    (laws.geometric, (p,), "geometric_law", frozenset()),
    (laws.geometric, (p,), "geometric_law_failures", FAILURES),
    (laws.poisson, (lam,), "poisson_law", frozenset()),
    (laws.discrete_uniform, (m, n), "discrete_uniform_law", frozenset()),
    (laws.uniform, (a, b), "uniform_law", frozenset()),
    (laws.exponential, (lam,), "exponential_law", frozenset()),
    (laws.normal, (mu, sigma**2), "normal_law", frozenset()),
    (laws.gamma, (a, lam), "gamma_law", frozenset()),
    (laws.beta, (a, b), "beta_law", frozenset()),
]


def closed_forms(law):
    """Each with its condition, and the sum or integral that defines it."""
    yield TRUE, law.integrated(lambda _: ONE), ONE
    yield TRUE, law.integrated(lambda x: x), law.mean
    yield TRUE, law.integrated(lambda x: x**2), law.variance + law.mean**2
    if law.generating:
        yield law.reach(t), law.integrated(lambda x: exp(t * x), t), law.generating(t)
    if law.distribution:
        end, k = (j, variable("k", INTEGER)) if law.discrete else (y, variable("x", REAL))
        area = (summation if law.discrete else integral)(k, law.low, end, law.density(k))
        yield law.holds(end), area, law.distribution(end)


def test_every_law_is_listed():
    assert {each[0] for each in READINGS} == set(laws.LAWS)


@pytest.mark.parametrize(("notion", "parameters", "name", "unusual"), READINGS, ids=[x[2] for x in READINGS])
def test_the_kernel_accepts_each_closed_form(notion, parameters, name, unusual):
    law = laws.LAWS[notion](Known(TRUE, (), unusual), *parameters)
    derived = conjuncts(theorems()[name].sequent.claim) if name else [TRUE] * 3
    known = [law.domain, *[sigma > 0] * (notion is laws.normal)]
    for said, (condition, total, value) in zip(derived, closed_forms(law), strict=True):
        claim = substitute(equal(total, value), {abs(sigma): sigma})
        if notion is laws.beta:  # The theorem has c for the factor that makes the mass 1.
            area = next(each for each in subterms(law.density(y)) if each.op is Op.INTEGRAL)
            claim = substitute(claim, {area: 1 / c})
            known.append(c > 0)
        prover = Prover(conjuncts(all_of([*known, condition, said])), effort=0.1)
        assert prover.find(claim, deepest=1), implies(condition, claim)
