"""Context is monotone: a true or unrelated addition costs no proof and silences no alarm."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalkcheck.check.judge import judge
from chalkcheck.read.notes import read_notes
from chalkcheck.steps import ALARMS, ESTABLISHED

# Each is some sentences, of which the last has the step, and assumptions that are true there.
PASSAGES = [
    (
        [r"Let $x > 1$.", r"Then \[ x^3 > x. \]"],
        ["x > 0", r"e^{x^2} > \sin(\ln x)", r"\sum_{k=1}^{9} x^k > 9"],
    ),
    ([r"Define $y = x^2 + 1$.", r"So \[ y - 1 \ge 0. \]"], [r"y \ge 1", r"\forall z: y + z^2 > \cos z - 1"]),
    ([r"We know \[ h(x) \le x. \]", r"Hence \[ 2 h(x) + 1 \le 2x + 1. \]"], [r"|h(x)| \ge h(x)"]),
    ([r"Let $X$ have mean $m$.", r"Then \[ E[2X + 1] = 2m + 1. \]"], [r"E[X^2] \ge 0", r"P(X > m) \le 1"]),
    ([r"Let $x > 0$.", r"We have \[ (x + y)^2 = x^2 - 2xy + y^2. \]"], [r"x^2 + y^2 > 0"]),
    ([r"We know \[ 3x - 1 \le y. \]", r"Rearranging, \[ x \le \frac{y - 1}{3}. \]"], [r"y^2 \ge 0"]),
]
UNRELATED = [
    "For binary classification this is a standard case, with a small and naive choice.",
    "We would like the same to meet our needs.",
    r"Let $q > 2$ be a prime, and suppose that $w$ is nilpotent.",
    r"If $u = v$, then \[ u^2 = u v. \]",
    r"Define $g(s) = s^2$. " * 60,
    "Let $W$ and $Z$ be independent Gaussian variables.\n\nA new paragraph begins.",
    "\\begin{example} Let $x = -3$ and $y = 0$. \\end{example}",
    "% check: assume r > 0\n",
]


@pytest.fixture(scope="module")
def verdict(tmp_path_factory):
    path, judged = tmp_path_factory.mktemp("monotone") / "notes.tex", cache(judge)

    def verdict(sentences):
        path.write_text("\n".join(sentences))
        found = judged(read_notes(path).steps[-1]).verdict
        return "established" if found in ESTABLISHED else "alarm" if found in ALARMS else found

    return verdict


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.sampled_from(PASSAGES), st.data())
def test_more_context_costs_nothing(verdict, passage, data):
    sentences, truths = passage
    before, more = verdict(sentences), list(sentences)
    assert before in ("established", "alarm")
    for addition in data.draw(st.lists(st.sampled_from(UNRELATED), max_size=3)):
        more.insert(data.draw(st.integers(0, len(more) - 1)), addition)
    more[-1:-1] = [
        f"% check: assume {each}\n" for each in data.draw(st.lists(st.sampled_from(truths), max_size=2))
    ]
    assert verdict(more) == before
