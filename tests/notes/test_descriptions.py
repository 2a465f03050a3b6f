"""What a description lets a later step assume. A property of one thing is not given to another."""

import pytest

from chalkcheck.read.notes import read_notes
from chalkcheck.terms.printing import latex


def assumed(tmp_path, sentence):
    (path := tmp_path / "notes.tex").write_text(rf"{sentence}. Then \[ X + x + n + f(y) \le q \]")
    return [latex(each) for each in read_notes(path).steps[-1].assumptions]


@pytest.mark.parametrize(
    "sentence",
    [
        "Let $X$ be a random variable with mean in $[0, 1]$",
        "Let $X$ be a random variable with variance at most $1$",
        "Let $X$ be a random variable with expected value at least $c$",
        "Let $X$ be a random variable with expected values in $[0, 1]$",
        "Let $X$ have absolute value at least $c$",
        "Let $X$ be a response with zero-mean noise",
        "Let $X$ be a response with noise variance $c$",
        "Let $X$ be a response with unit-variance noise",
        "Let $X$ have standard normal errors",
        "Let $X$ be a random variable with an integrable logarithm",
        "Let $f$ be a function with $c$-Lipschitz derivative",
        "Let $n$ be an integer with losses in $[0, 1]$",
        "Let $x$ be a point with objective value at most $c$",
        "Let $x$ be the natural parameter",
        "Let $x$ be a negative log-likelihood",
        "Let $x$ be a positive example",
        "Let $x$ be a nonnegative combination of $a$ and $b$",
        "Suppose $x$ is at most $c$ larger than $y$",
    ],
)
def test_it_is_not_said_of_the_subject(tmp_path, sentence):
    assert assumed(tmp_path, sentence) == []


@pytest.mark.parametrize(
    ("sentence", "facts"),
    [
        (
            "Let $X$ be a random variable with mean $m$ taking values in $[0, 1]$",
            [r"\mathbb{E}[X] = m", r"0 \le X", r"X \le 1"],
        ),
        ("Let $X$ have zero mean and unit variance", [r"\mathbb{E}[X] = 0", r"\operatorname{Var}(X) = 1"]),
        ("Let $X$ have a standard normal distribution", [r"X \sim \mathcal{N}(0, 1)"]),
        ("Let $x$ be a negative constant and $n$ a natural number", ["x < 0", r"n \ge 0"]),
        ("Suppose $x$ is negative", ["x < 0"]),
    ],
)
def test_it_is_said_of_the_subject(tmp_path, sentence, facts):
    assert sorted(assumed(tmp_path, sentence)) == sorted(facts)
