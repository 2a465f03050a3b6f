"""The closed forms of each named law agree with its density, summed or integrated by mpmath."""

from fractions import Fraction

import mpmath
import pytest

from chalkcheck.notions.defined import laws
from chalkcheck.notions.law import Drawn
from chalkcheck.notions.notion import Known
from chalkcheck.refute.estimates import evaluate
from chalkcheck.terms import INFINITE, INTEGER, REAL, TRUE, exp, indicator, number, variable

P, Q = number(Fraction(2, 5)), number(Fraction(7, 4))
PARAMETERS = {
    laws.binomial: (number(7), P),
    laws.discrete_uniform: (number(-2), number(5)),
    laws.exponential: (Q,),
    laws.two_point: (number(2), number(1), P),
    laws.gamma: (number(Fraction(5, 2)), Q),
}
CLOSED = [each for each in laws.LAWS if each is not laws.beta]  # Its moments are integrals.
FAR = 150  # beyond this, no law here has any mass to speak of


def value(term, values=None):
    found = evaluate(term, values or {}, 80)
    return float(found if isinstance(found, Fraction) else found.mid())


def readings(notion):
    parameters, usual = PARAMETERS.get(notion, (P, Q)[: len(notion.takes)]), Known(TRUE, ())
    yield pytest.param(laws.LAWS[notion](usual, *parameters), id=notion.name)
    for each in usual.conventions:
        other = laws.LAWS[notion](Known(TRUE, (), frozenset({each})), *parameters)
        yield pytest.param(other, id=f"{notion.name}, unusually")


@pytest.mark.parametrize("law", [each for notion in CLOSED for each in readings(notion)])
def test_means_and_probabilities_are_those_of_the_density(law):
    x = variable("X", INTEGER if law.discrete else REAL, random=True)
    point, drawn = variable("x", x.sort), Drawn(x, law)
    low, high = (
        sign * FAR if end.sort == INFINITE else value(end) for sign, end in ((-1, law.low), (1, law.high))
    )

    def by_the_density(g):
        def integrand(at):
            return value(drawn.at(g, point) * law.density(point), {point: Fraction(float(at))})

        if law.discrete:
            return sum(map(integrand, range(int(low), int(high) + 1)))
        cuts = [low, *(each for each in (-8, -2, -1, -0.5, 0.5, 1, 2, 8, 30) if low < each < high), high]
        return float(mpmath.quad(integrand, cuts, method="gauss-legendre", maxdegree=2))

    half = number(Fraction(1, 2))
    events = [x <= 1, x > 1, x >= half, (half < x) & (x < 2), abs(x) <= 1, ~(abs(x) > half)]
    for g in (x * 0 + 1, 3 - x / 2, (x - 1) * (2 * x + 3), 2 * exp(x / 4 + 1), *map(indicator, events)):
        assert value(drawn.mean(g)) == pytest.approx(by_the_density(g), rel=1e-3, abs=1e-6), g
    assert value(drawn.variance(2 * x + 1)) == pytest.approx(
        4 * by_the_density((x - law.mean) ** 2), rel=1e-3
    )
