import json
import os
import subprocess
import sys

import pytest
from differential import verdict

from chalkcheck.check.complete import prove_or_refute
from chalkcheck.kernel.vectors import norm
from chalkcheck.prove.search import Prover
from chalkcheck.read.query import query_step
from chalkcheck.terms import Function, Op, build, equal, summation, variable
from kernel.symbols import k, n, u, v, x

VECTORS = r"u, v, w \in \mathbb{R}^n"
MATRICES = r"A, B \in \mathbb{R}^{n \times n}"


def outcome(claim, *assumptions):
    return prove_or_refute(query_step(claim, assumptions))


@pytest.mark.parametrize(
    "case",
    [
        (r"\|u + v\| \le \|u\| + \|v\|", VECTORS),
        (r"\langle u, v \rangle \le \|u\| \|v\|", VECTORS),
        (r"\|u + v\|^2 + \|u - v\|^2 = 2 \|u\|^2 + 2 \|v\|^2", VECTORS),
        (r"\|u - w\| \le \|u - v\| + \|v - w\|", VECTORS),
        (r"(AB)^\top = B^\top A^\top", MATRICES),
        (r"(AB)^{-1} = B^{-1} A^{-1}", MATRICES, r"A \text{ is invertible}", r"B \text{ is invertible}"),
        (r"u^\top A^\top A u \ge 0", VECTORS, MATRICES),
        (r"\sum_{i=1}^m \sum_{j=1}^n a_i b_j = \sum_{j=1}^n b_j \sum_{i=1}^m a_i",),
        (r"\sum_{k=1}^n (a_{k+1} - a_k) = a_{n+1} - a_1", r"n \ge 0"),
        (r"\left(\sum_{k=1}^n a_k b_k\right)^2 \le \sum_{k=1}^n a_k^2 \sum_{k=1}^n b_k^2",),
        (r"\sum_{k=1}^n a_k \le n \max_{1 \le k \le n} a_k", r"n \ge 1"),
        (r"2^n \ge n + 1", r"n \in \mathbb{N}"),
        (r"\lim_{x \to 0} \frac{1 - \cos x}{x^2} = \frac{1}{2}",),
        (r"\lfloor \lim_{x \to \infty} (1/x + \sum_{k=1}^\infty 1/k^3) \rfloor = 1",),
        (r"\sqrt{\frac{2 \ln t}{n}} = 2 \sqrt{\frac{\ln t}{2 n}}", "t > 1", "n > 0"),
    ],
    ids=lambda case: case[0],
)
def test_it_proves(case):
    assert outcome(*case).verdict == "proved"


def test_a_product_that_is_not_multiplied_out_is_an_unknown():
    goal = norm(u - (1 / x) * v) ** 2 <= norm(u) ** 2
    assert Prover([], effort=0.05, prune=False).find(goal, deepest=2) is None


def test_a_sum_does_not_come_out_of_an_unknown_function():
    g = variable("g", Function(u.sort, u.sort))
    inside, outside = g(summation(k, 1, n, k * u)), summation(k, 1, n, build(Op.INNER, v, g(k * u)))
    goal = equal(build(Op.INNER, v, inside), outside)
    assert Prover([], effort=0.05, prune=False).find(goal, deepest=2) is None


@pytest.mark.parametrize("index", ["i", "j", "k", "t", r"\ell", "m"])
def test_the_name_of_an_index_does_not_matter(index):
    claim = r"\sum_{#=1}^n a_# b_# - \sum_{s=1}^n c_s a_s = \sum_{#=1}^n (b_# - c_#) a_#"
    assert (
        outcome(claim.replace("#", f"{{{index}}}").replace(f"{{{{{index}}}=", f"{{{index}=")).verdict
        == "proved"
    )


@pytest.mark.parametrize(
    ("claim", "provisos"),
    [
        (r"\frac{x^2 - 1}{x - 1} = x + 1", (r"x \ne 1",)),
        (r"\ln(1 + u) \le u", ("u > -1",)),
        (r"\frac{B - y}{B - A} + \frac{y - A}{B - A} = 1", (r"B \ne A",)),
        (r"\sqrt{x} \sqrt{y} = \sqrt{x y}", (r"x \ge 0", r"y \ge 0")),
    ],
)
def test_provisos_are_in_their_simplest_form(claim, provisos):
    found = outcome(claim)
    assert (found.verdict, found.provided) == ("conditional", provisos)


def test_a_variance_needs_a_second_moment():
    found = outcome(r"\operatorname{Var}(X) \ge 0", r"X \text{ is a random variable}")
    assert found.provided == (r"X^2 \text{ is integrable}",)


def test_contradictory_assumptions_prove_nothing():
    found = outcome("x = 1", "x > 2", "x < 0")
    assert (found.verdict, found.reason) == ("open", "The assumptions contradict each other.")


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ((r"x^2 + y^2 \ge 2 x y",), "differ by"),
        ((r"\cosh x \le e^{x^2/2}",), "from $x = 0$"),
        ((r"\sum_{t=1}^T \frac{1}{\sqrt{t}} \le 2 \sqrt{T}", r"T \ge 1"), "with an integral"),
        ((r"\int_0^\infty x e^{-x} \, dx = 1",), "An antiderivative"),
    ],
)
def test_the_outline_gives_the_idea(case, words):
    lines = outcome(*case).outline
    assert any(words in line for line in lines)
    assert len(lines) <= 4


def test_outcomes_depend_on_neither_the_hash_seed_nor_earlier_claims():
    claims = [
        r"\cosh x \le e^{x^2/2}",
        r"e^x \le 1 + x + x^2",
        r"\sum_{k=1}^n a_k^2 \ge 0",
        r"\ln(1 + x) \le x",
    ]
    program = (
        "import json, sys; from chalkcheck.check.complete import prove_or_refute; "
        "from chalkcheck.read.query import query_step; "
        "print(json.dumps({claim: repr(prove_or_refute(query_step(claim))) for claim in sys.argv[1:]}))"
    )

    def outcomes(seed, order):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        return json.loads(subprocess.check_output([sys.executable, "-c", program, *order], env=environment))

    assert outcomes("1", claims) == outcomes("2", claims[::-1])


@pytest.mark.parametrize("prune", [True, False])
def test_random_claims_agree_with_mpmath(prune):
    """benchmarks/differential.py runs the same check on many more."""
    results = {seed: verdict(seed, prune) for seed in range(100_000, 100_060)}
    assert {seed: result for seed, result in results.items() if result.startswith("WRONG")} == {}
    assert "proved" in results.values()


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        (("f(1) > 0", r"f \text{ is a function}", "f(x) > 0"), "for all"),
        (("a_1 = a_2", r"a_n \text{ is constant}"), "every index"),
    ],
)
def test_an_assumption_that_may_be_meant_for_all_values_refutes_nothing(case, cause):
    step = query_step(case[0], case[1:])
    assert step.claim is None
    assert cause in step.remark
