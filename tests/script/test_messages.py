"""What a lecturer is told when a script goes wrong, and two results written from the docs alone."""

from pathlib import Path

import pytest

from chalkcheck.check.complete import prove_or_refute
from chalkcheck.messages import InputError
from chalkcheck.script.load import load_script
from chalkcheck.steps import Role, Verdict

HEADER = """
from sympy import Lambda, Sum, exp, log
from chalkcheck import *
from chalkcheck.library import jensen_log_sum, markov
x, y = symbols("x y")
c = symbols("c", positive=True)
i, n = integers("i n")
X, Y = random_variables("X Y")
p, Z = sequences("p"), sequences("Z", random=True)
proof = Proof("A test")
"""


@pytest.fixture
def steps_of(tmp_path):
    def load(source):
        (tmp_path / "script.py").write_text(HEADER + source, "utf-8")
        return load_script(tmp_path / "script.py").steps

    return load


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        ("proof.claim(x**2 >= 0)", "write `Ge(x ** 2, 0)`"),
        ("proof.assume(x < y,\n    exp(x) > 0)", "write `Gt(exp(x), 0)`"),
        ("proof.claim(Implies(x < y, x + y == y))", "write `Eq(x + y, y)`"),
        ("sign = c < 0\nproof.claim(sign)", "write `Lt(c, 0)`"),
        ("proof.claim(True)", "with chalkcheck's Eq, Ne"),
        ("jensen_log_sum.at(x=1 / p[i])", "give it as Lambda(i, 1/p[i])"),
        ("jensen_log_sum.at(p=1 / n)", "give it as Lambda(t, 1/n)"),
    ],
)
def test_an_error_says_what_to_write(steps_of, source, remedy):
    with pytest.raises(InputError) as error:
        steps_of(source)
    assert remedy in str(error.value)


def test_a_constant_may_stand_for_a_sequence(steps_of):
    constant, written_out = steps_of(
        "proof.claim(x <= y, using=jensen_log_sum.at(x=c))\n"
        "proof.claim(x <= y, using=jensen_log_sum.at(x=Lambda(i, c)))"
    )
    assert constant.premises == written_out.premises


def test_the_unmet_hypothesis_is_named_at_the_values_given(steps_of):
    source = "proof.assume(Integrable(Y))\nproof.claim(P(Y >= c) <= E(Y) / c, using=markov.at(X=Y, a=c))"
    outcome = prove_or_refute(steps_of(source)[-1], 0.1)
    assert outcome.verdict is Verdict.REFUTED
    assert outcome.reason.endswith(r"“Markov's inequality” needs $Y \ge 0$, which could not be shown here.")


def test_a_result_about_fixed_sequences_says_that_it_takes_no_random_one(steps_of):
    outcome = prove_or_refute(steps_of("proof.claim(Z[1] <= 0, using=jensen_log_sum.at(x=Z))")[-1], 0.1)
    assert "it is about fixed $x$, and was given a random value" in outcome.reason


def test_an_undecided_step_has_its_leap_and_a_next_move(steps_of):
    source = "from sympy import oo, pi\nproof.claim(c + Sum(i**-2, (i, 1, oo)) <= c + pi**2 / 6{})"
    outcome = prove_or_refute(steps_of(source.format(""))[-1], 0.02)
    assert outcome.needs == (r"\sum_{i=1}^{\infty} \frac{1}{i^2} \le \frac{\pi^2}{6}",)
    assert outcome.suggestion.startswith("Claim what it needs")
    outcome = prove_or_refute(steps_of(source.format(", using=markov.at(a=c)"))[-1], 0.02)
    assert outcome.suggestion == "Say with `.at(...)` at which $X$ to use “Markov's inequality”."


@pytest.mark.parametrize("name", ["cantelli", "gibbs"])
def test_a_result_from_a_textbook_is_proved(name):
    steps = load_script(Path(__file__).parent / "textbook" / f"{name}.py").steps
    assert {prove_or_refute(step).verdict for step in steps if step.role is Role.CLAIM} == {Verdict.PROVED}
