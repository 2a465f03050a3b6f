"""What is printed is read back as the same term."""

import random

import pytest

from chalkcheck.read.query import query_step
from chalkcheck.terms.printing import latex
from formula.random_terms import DECLARATIONS, Terms, outline


@pytest.mark.parametrize("seed", range(8))
def test_a_printed_term_is_read_back(seed):
    chance = random.Random(seed)
    for count in range(40):
        term = Terms(chance).statement(1 + count % 2)
        step = query_step(latex(term), DECLARATIONS)
        assert step.claim is not None, f"{latex(term)}: {step.remark}"
        assert outline(step.claim) == outline(term), f"{latex(term)} was read as {latex(step.claim)}"
        assert query_step(latex(step.claim), DECLARATIONS).claim == step.claim, latex(term)
