"""A proof must break when it loses a hypothesis that matters, or when a step is made false."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
from mutation import PROOFS, WRONG, claims, fates, is_proved

from chalkcheck.terms import Op
from chalkcheck.terms.printing import latex

SCRIPTS = sorted(each.stem for each in PROOFS.glob("*.py") if "Proof(" in each.read_text("utf-8"))


@cache
def steps_of(script):
    return claims(PROOFS / f"{script}.py")


def mentions(op):
    return lambda assumption: any(part.op is op for part in parts(assumption))


def parts(term):
    yield term
    for arg in term.args:
        yield from parts(arg)


def reads(text):
    return lambda assumption: text in latex(assumption)


@pytest.mark.parametrize(
    ("script", "result", "hypothesis"),
    [
        pytest.param(
            "conditional_hoeffding",
            "The conditional lemma with a shift",
            mentions(Op.MEASURABLE),
            id="measurability",
        ),
        pytest.param(
            "independent_sums", "Hoeffding's inequality", mentions(Op.INDEPENDENT), id="independence"
        ),
        pytest.param("azuma", "The Hoeffding–Azuma inequality", reads(r"\lambda > 0"), id="a positive rate"),
        pytest.param("hoeffding", "Hoeffding's lemma", reads(r"X \le b"), id="boundedness"),
        pytest.param("azuma", "One step of the martingale", mentions(Op.MEASURABLE), id="adaptedness"),
        pytest.param(
            "random_count", "The supermartingale", mentions(Op.EXPECTATION), id="the bandit's means"
        ),
        pytest.param("ville", "Ville's inequality", mentions(Op.EXPECTATION), id="a supermartingale"),
    ],
)
def test_a_proof_breaks_without_a_hypothesis(script, result, hypothesis):
    steps = [
        step for step in steps_of(script) if step.label == result and any(map(hypothesis, step.assumptions))
    ]
    weakened = (
        (step, replace(step, assumptions=tuple(each for each in step.assumptions if not hypothesis(each))))
        for step in steps
    )
    assert any(is_proved(step, 0.1) and not is_proved(without, 0.15) for step, without in weakened)


@pytest.mark.parametrize("script", SCRIPTS[::3])
def test_no_false_mutant_is_proved(script):
    """A quick step of every third script. benchmarks/mutation.py takes them all."""
    steps = Random(0).sample(steps_of(script), len(steps_of(script)))
    outcomes = []
    for step in steps:
        outcomes += fates(step, each=1, efforts=[0.04 if len(steps) > 1 else 0.2])
        if len(outcomes) >= 2:
            break
    assert [latex(mutant.claim) for _, fate, mutant in outcomes if fate == WRONG] == []
    assert any(fate == "rejected" for _, fate, _ in outcomes)
