"""A number that was found at a high precision may be used at a lower one, where Arb rounds even −x."""

import pytest
from flint import arb, fmpq

from chalkcheck.kernel.evaluation import functions
from chalkcheck.kernel.evaluation.evaluator import arithmetic
from chalkcheck.kernel.evaluation.numbers import EXACT_BITS, Span, bounds, hull, tidy

THIRD, HAIR = fmpq(1, 3), fmpq(1, 2**200)
RANGES = [(THIRD, THIRD + HAIR), (-THIRD, THIRD + HAIR), (-THIRD - HAIR, THIRD), (-1 - HAIR, -1 + HAIR)]
OPERATIONS = {
    "itself": lambda x: x,
    "negative": lambda x: -x,
    "sum": lambda x: x + THIRD,
    "product": lambda x: x * fmpq(-7, 3),
    "square": functions.square,
    "cube": lambda x: functions.power(x, fmpq(3)),
    "reciprocal": lambda x: functions.reciprocal(x + fmpq(2)),
    "absolute": functions.absolute,
    "floor": functions.floor,
    "ceiling": lambda x: -functions.floor(-x),
    "maximum": lambda x: functions.maximum(x, THIRD),
    "minimum": lambda x: functions.minimum(x, THIRD),
    "hull": lambda x: x if type(x) is fmpq else hull(x, x),
    "tidy": tidy,
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_bounds_hold_the_value_at_each_end(name):
    operation = OPERATIONS[name]
    for ends in RANGES:
        with arithmetic(512):
            precise = Span(*ends)
        with arithmetic(53):
            low, high = bounds(operation(precise))
            assert all(low <= operation(end) <= high for end in ends)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("exponent", [EXACT_BITS, -EXACT_BITS])
@pytest.mark.parametrize("excess", [HAIR, -HAIR])
def test_bounds_hold_a_number_that_is_almost_too_long_to_write_out(sign, exponent, excess):
    exact = sign * (1 + excess) * fmpq(2) ** exponent
    with arithmetic(512):
        precise = Span(arb(exact), arb(exact))
    with arithmetic(53):
        low, high = bounds(precise)
    assert low is None or low <= exact
    assert high is None or exact <= high
