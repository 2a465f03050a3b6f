"""The many ways to say a hypothesis in words. Some are assumed, and some only offered as provisos."""

import pytest

from chalkcheck.read.notes import read_notes
from chalkcheck.terms import equal
from chalkcheck.terms.printing import latex

CLAIM = r"E[X] + E[Y] + a + b + f(a) + g(b) \le 2"
SUM = r"\mathrm{Var}(\sum_{i=1}^n X_i) \le E[S]"
CHORD = r"2 f(\frac{a + b}{2}) \le f(a) + f(b)"
FORM = r"x^\top A y \le x^\top B x"
EVENTS = r"P(A) + P(B) + P(X > 1) \le E[I]"
MEAN, VARIANCE = "E[X] = a", r"\operatorname{Var}(X) = b"

IN_FORCE = [
    (r"Let $a$ be $2b + 1$.", "a = 2 b + 1"),
    (r"Let $a$ denote the ratio $b/3$.", r"a = \frac{b}{3}"),
    (r"Denote $2b$ by $a$.", "a = 2 b"),
    (r"We write $a$ for $2b$.", "a = 2 b"),
    (r"Set the step size $a$ to $2b$.", "a = 2 b"),
    (r"Suppose that $a$ is equal to $2b$.", "a = 2 b"),
    (r"Suppose that $a$ does not exceed $b$.", r"a \le b"),
    (r"Let $f$ be convex and $g$ concave.", r"\ge \theta g(x)"),
    (r"Let $X$ be a random variable, $b$ a positive number and $g$ a convex function.", "b > 0"),
    (r"Take $a$ negative.", "a < 0"),
    (r"Suppose $b$ positive.", "b > 0"),
    (r"Let $X$ have mean $a \in \mathbb{R}$ and variance $b < \infty$.", VARIANCE),
    (r"Let $X$ have mean $a > 1$ and variance $b$.", "a > 1"),
    (r"Let $X$ be Poisson with rate $a > 0$.", r"X \sim \operatorname{Poi"),
    (r"Let $f$ be Lipschitz with constant $b > 0$.", r"\le b |x - y|"),
    (r"Let $f$ have Lipschitz constant $b$.", r"\le b |x - y|"),
    (r"Let $X$ be a random variable of mean $a$.", MEAN),
    (r"Let $X$ be a random variable that has mean $a$.", MEAN),
    (r"Let $X$ be a random variable (not necessarily discrete) with mean equal to $a$.", MEAN),
    (r"Let $X$ be normally distributed with zero mean and variance $b$.", r"X \sim \mathcal{N}(0, b)"),
    (r"Let $X$ be distributed according to $N(0, b)$.", r"X \sim \mathcal{N}(0, b)"),
    (r"Sample $X$ uniformly from $[0, 1]$.", r"X \sim \operatorname{Unif}"),
    (r"Suppose we have a convex function $f$.", r"\le \theta f(x)"),
    (r"Suppose that $f$ is, in addition, convex.", r"\le \theta f(x)"),
    (r"Let $f$ be a differentiable function that is convex.", r"\le \theta f(x)"),
    (r"Let $a$ be bounded above by $b$.", r"a \le b"),
    (r"Let $X$ and $Y$ have the same distribution.", r"P(Y \le u) = P(X \le u)"),
    (r"Consider two independent random variables, $X$ and $Y$.", "are independent"),
    (r"Assume that the $X_i$'s are independent.", "is independent of", SUM),
    (r"Suppose we have a random sample $X_1, \dots, X_n$.", "is independent of", SUM),
    (r"Let $X_1, \dots, X_n$ form a random sample of size $n$.", "is independent of", SUM),
    (r"Draw $X_1, \dots, X_n$ independently from $N(0, 1)$.", "is independent of", SUM),
    (r"Let the $X_i$ be uncorrelated.", r"\operatorname{Cov}(X_i, X_j) = 0", SUM),
    (r"Let $X_1, \dots, X_n$ be i.i.d., all with the same variance $b$.", r"{Var}(X_i) = b", SUM),
    (r"Take $A$ symmetric.", r"A^{\top} = A", FORM),
    (r"Suppose that $A$ is a matrix and $B$ a symmetric matrix.", r"B^{\top} = B", FORM),
]
ON_OFFER = [
    (r"Let $a$ be either $0$ or $2$.", "a = 2", r"a^2 b = 2 a b"),
    (r"Let $b$ be an upper bound on $|a|$.", r"|a| \le b"),
    (r"Let $a$ be the mean of $X$.", MEAN),
    (r"Write $b$ for the variance of $X$.", VARIANCE),
    (r"We denote the mean of $X$ by $a$ and its variance by $b$.", VARIANCE),
    (r"Here $X$ is a random variable, $a$ its mean and $b$ its variance.", VARIANCE),
    (r"Let $X$ and $Y$ have covariance $b$.", r"\operatorname{Cov}(X, Y) = b"),
    (r"Let $X$ be $1$ with probability $a$ and $0$ otherwise.", "P(X = 0) = 1 - a"),
    (r"Let $X = 2$ with probability $a$ and $X = -1$ otherwise.", "P(X = 2) = a"),
    (r"Let $X$ take the values $\pm 3$ with equal probability.", r"P(X = 3) = \frac{1}{2}"),
    (r"Let $a$ be a number between $0$ and $b$.", r"a \le b"),
    (r"Let $X$ be bounded in absolute value by $b$.", r"|X| \le b"),
    (r"Let $f$ be bounded below by $b$.", r"f(u) \ge b"),
    (r"Let $g$ be the inverse of $f$.", "f(g(u)) = u"),
    (r"Let $f$ be convex on $K$.", r"\le \theta f(x)", CHORD),
    (r"Let $f$ be convex for $z > 0$.", r"\le \theta f(x)", CHORD),
    (r"Let $f$ be convex near $0$.", r"\le \theta f(x)", CHORD),
    (r"Let $X$ be a function of a random variable with mean $a$.", MEAN),
    (r"Let $X_1, \dots, X_n$ be random, and let $S$ denote their sum.", r"S = \sum_{i=1}^n X_i", SUM),
    (r"Let $A$ be the event that $X > 1$.", "X > 1", EVENTS),
    (r"Let $I$ be the indicator that $X > 1$.", r"I = \mathbf{1}", EVENTS),
    (r"Let $B$ be the complement of $A$.", "A^c", EVENTS),
    (r"Let $A$ be a matrix, assumed symmetric.", r"A^{\top} = A", FORM),
    (r"Let $A$ be the Hessian.", r"A^{\top} = A", FORM),
    (r"Let $B$ be the inverse of $A$.", "B = A^{-1}", FORM),
]
NOT_SAID = [
    (r"Let $X$ be the least of $Z$ and $Y$ independent of $W$.", "independent", r"E[Y W] \le 2"),
    (r"Let $a$ be the largest integer below $2b$.", "a = 2 b"),
    (r"Let $a$ be $2b$, approximately.", "a = 2 b"),
    (r"Let $a$ be $1$, $2$ or $3$.", "a = 1"),
    (r"Do not set $a$ to $2b$.", "a = 2 b"),
    (r"We take $a$ to $0$.", "a = 0"),
    (r"Let $X$ be $\mathrm{Cauchy}(0, 1)$.", "X ="),
    (r"Let $X$ and $Y$ have mean $a$ and $b$, respectively.", "E[Y] = a"),
    (r"Let $X$ and $Y$ have variance $a$ and $b$.", r"\operatorname{Var}(Y) = a"),
    (r"Let $f$ and $g$ be convex and concave, respectively.", r"\le \theta g(x)"),
    (r"Let $f$ and $g$ be a convex and a concave function.", r"\le \theta g(x)"),
    (r"Let $f$ and $g$ be $a$-Lipschitz and $b$-Lipschitz.", r"|g(x) - g(y)| \le a"),
    (r"Let $X$ and $Y$ be Poisson($a$) and Poisson($b$).", r"Y \sim"),
    (r"Let $a$ be at most $1$ away from $b$.", r"a \le 1"),
    (r"Let $a$ be at least $1$ in absolute value.", r"a \ge 1"),
    (r"Let $X$ have mean $a > 0$ under the alternative.", MEAN),
    (r"Let $f$ be increasing up to $b$.", r"f(x) \le f(y)"),
    (r"Let $a$ be the distance between $0$ and $b$.", r"a \le b"),
    (r"We cannot sample $X$ uniformly from $[0, 1]$.", r"X \sim"),
    (r"Sample $X$ uniformly from $[0, 1]$ and then double it.", r"X \sim"),
    (r"Let $X$ and $Y$ be the independent variables of the regression.", "are independent"),
    (r"Let $A$ be the product of two symmetric matrices.", r"A^{\top} = A", FORM),
]


@pytest.fixture
def whereabouts(tmp_path):
    """Whether an assumption has that piece of LaTeX, and whether an offer has."""

    def read(prose, piece, claim=CLAIM):
        (path := tmp_path / "notes.tex").write_text(rf"{prose} Then \[ {claim}. \]", "utf-8")
        step = read_notes(path).steps[-1]
        in_force = (*step.assumptions, *(equal(*each) for each in step.definitions))
        kinds = (in_force, [each.statement for each in step.reading.offers])
        printed = (
            [latex(x).replace(r"\mathbb{E}", "E").replace(r"\mathbb{P}", "P") for x in y] for y in kinds
        )
        return tuple(any(piece in each for each in kind) for kind in printed)

    return read


def by_its_prose(case):
    return case[0]


@pytest.mark.parametrize("case", IN_FORCE, ids=by_its_prose)
def test_plain_words_are_assumed(whereabouts, case):
    assert whereabouts(*case)[0]


@pytest.mark.parametrize("case", ON_OFFER, ids=by_its_prose)
def test_looser_words_are_only_offered(whereabouts, case):
    assert whereabouts(*case) == (False, True)


@pytest.mark.parametrize("case", NOT_SAID, ids=by_its_prose)
def test_words_that_say_something_else_are_neither(whereabouts, case):
    assert whereabouts(*case) == (False, False)
