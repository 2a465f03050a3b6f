"""Words beside a hypothesis decide whether it is in force, only on offer as a proviso, or of no use."""

import pytest

from chalkcheck.read.notes import read_notes

STEEP = r"We say that $f$ is $L$-\emph{steep} if $f(x) \le L x$ for all $x$. "
CLAIM = r"g(9) + a + E[X] \le 2"

IN_FORCE = [
    r"Suppose that $a \le 1$.",
    r"Suppose that $X \le 1$ almost surely.",
    r"Finally, suppose that the step size satisfies $a \le 1$ in what follows.",
    r"Suppose that $g(x) \le 1$ for all real $x$.",
    r"Suppose that $g(x) \le 1$ for every $x$ such that $x > 0$.",
    r"Let $a \le 1$. Now let $b$ be any number.",
    r"Let $g$ be convex with respect to $\|\cdot\|$.",
    r"Let $g$ be a proper closed convex function.",
    r"Suppose that each of the variables $X$ is positive.",
    r"Let $X$ have true mean $1$.",
    STEEP + r"Let $g$ be $L$-steep.",
]
ON_OFFER = [
    r"Let $X = 1$ mean that the email is spam.",
    r"Take $a = 10$ or more.",
    r"Define $a = b$ rounded to the nearest integer.",
    r"Let $b$ be a rate, where usually $a = 0.9$.",
    r"Let $b$ be a rate, where $a = 2$ gives the Euclidean case.",
    r"Suppose that no coefficient $a$ is positive.",
    r"Suppose that $a \le 1$ implies $b \le 1$.",
    r"Suppose that $a \le 1$ if and only if $b \le 1$.",
    r"Suppose that the condition $a \le 1$ is not satisfied.",
    r"Suppose that neither $a \le 1$ nor $b \le 1$.",
    r"Suppose that $a \le 1$ or, alternatively, $a \ge 5$.",
    r"Suppose that the learner believes $a \le 1$.",
    r"Some authors assume $a \le 1$.",
    r"Suppose that typically $X \le 1$.",
    r"Suppose that $X \le 1$ most of the time.",
    r"Suppose that $X \le 1$ with positive probability.",
    r"Suppose that $X \le 1$ under the null.",
    r"Suppose that $a = b$ up to sign.",
    r"Consider the constraint $a \le 1$, which may be violated.",
    STEEP + r"Let $g$ be $L$-steep on $[0, 1]$.",
    STEEP + r"Let $g$ be $L$-steep with respect to $h$.",
]
NOT_IN_FORCE = [
    r"Let $g$ be convex. For nonconvex $g$ there is more to do.",
    r"Let $X \ge 0$. For a signed variable, there is more to do.",
    r"Suppose that $a \le 1$. Then all is well. Suppose not.",
    r"Let $E[X] = 1$. Replace $X$ by $X - 1$.",
    r"Consider the two cases $a = 0$ and $a = 1$.",
    r"Let $X$ be the number of heads in $n$ tosses with mean $p$ each.",
    r"Suppose that the weight associated with $a$ is positive.",
    r"Suppose that $g(x) \le 1$ for all large $x$.",
    r"Suppose that $g(x) \le 1$ for all $x$ near $0$.",
    r"Suppose that $g(x) \le 1$ for all rational $x$.",
    r"Suppose that $g(x) \le 1$ for all $x$ in the support of $\mu$.",
    r"Suppose that $g(x) \le 1$ for all $x$ that are feasible.",
    r"Suppose that $g(x) \le 1$ for each $x$ divisible by $3$.",
    r"Suppose that $g(x) \le 1$ for all $x$, or $g(0) = 5$.",
    r"For all sufficiently small $x$, suppose that $g(x) \le 1$.",
    r"Suppose that $a \le 1$ if the coin lands heads.",
    r"Suppose that $a \le 1$ until the algorithm halts.",
    r"Suppose that \[ a \le 1 \] or \[ b \le 0. \]",
    r"Suppose that there is no $a$ with $a \le 1$.",
    r"Let $S$ be the region where $a \le 1$.",
    r"Let $X$ be nonnegative in expectation.",
    r"Let $a$ be minus a positive number.",
    r"Let $g$ be convex relative to $h$.",
    r"Let $g$ be increasing for large arguments.",
    r"Let $X$ be $\sigma$-sub-Gaussian up to a constant.",
    r"Let $g$ be star convex.",
    r"Let $X$ have prior mean $1$.",
    r"Let $X$ be a mixture of two laws with mean $1$.",
    r"Suppose that the derivative of the function $g$ is convex.",
    r"Suppose that the difference between $b$ and $a$ is positive.",
    r"Suppose that the loss under $a$ is positive.",
    r"Let $a \le 1$. Now let $a$ be any number.",
    r"Let $a \le 1$. For general $a$ there is more to do.",
    r"Assume $a \le 1$. Without this assumption there is more to do.",
    r"Assume $a \le 1$. If this fails, there is more to do.",
    STEEP + r"Let $g$ be locally $L$-steep.",
    STEEP + r"Let $g$ be almost $L$-steep.",
    STEEP.replace("for all", "for all large") + r"Let $g$ be $L$-steep.",
    STEEP.replace("if", "if we do not have") + r"Let $g$ be $L$-steep.",
    STEEP.replace(". ", ", or $f(0) = 5$. ") + r"Let $g$ be $L$-steep.",
    r"We say that $Y$ is \emph{good} if $Y \le 1$ with probability $1/2$. Let $X$ be good.",
]


@pytest.fixture
def step_after(tmp_path):
    def read(prose, claim=CLAIM):
        (path := tmp_path / "notes.tex").write_text(rf"{prose} Then \[ {claim}. \]", "utf-8")
        return read_notes(path).steps[-1]

    return read


@pytest.mark.parametrize("prose", IN_FORCE)
def test_a_plain_hypothesis_is_in_force(step_after, prose):
    assert step_after(prose).assumptions


@pytest.mark.parametrize("prose", ON_OFFER)
def test_a_hypothesis_that_words_may_qualify_is_only_on_offer(step_after, prose):
    step = step_after(prose)
    assert not step.assumptions
    assert not step.definitions
    assert step.reading.offers


@pytest.mark.parametrize("prose", NOT_IN_FORCE)
def test_a_hypothesis_that_words_limit_or_end_is_not_in_force(step_after, prose):
    assert not step_after(prose).assumptions


@pytest.mark.parametrize("kind", ["", "bounded", "local", "backward", "Pinsker"])
def test_only_a_known_word_may_stand_before_a_notion(step_after, kind):
    step = step_after(
        rf"Let $X_n$ be a {kind} martingale with respect to $\mathcal{{F}}_n$.", "E[X_n] = E[X_0]"
    )
    assert any("expectation" in repr(each) for each in step.assumptions) == (kind in ("", "bounded"))


def test_dots_are_no_third_entry(step_after):
    step = step_after(r"Let $x_i = (x_{i1}, \ldots, x_{iK})'$.", r"\sum_i x_i x_i' \beta = X'X \beta")
    assert "rows=3" not in repr([each.sort for each in step.claim.free])


def test_a_reason_over_the_sign_is_no_part_of_the_step(step_after):
    assert step_after("", r"a \overset{\text{by \emph{this}}}{\le} a + 1").written == r"a \le a + 1"


def test_a_matrix_of_data_is_no_copy_of_its_columns(step_after):
    prose = r"Let $X, X_j \in \mathbb{R}^{n \times p}$ be random. The sample is i.i.d."
    assert step_after(prose, r"E[X_j^\top X_j] = E[X^\top X]").claim is not None
