import random

import pytest

from chalkcheck.check.lock.entries import Formula
from chalkcheck.check.lock.marking import change_between
from chalkcheck.check.lock.matching import Matching
from chalkcheck.check.lock.pieces import Piece, pieces_of
from chalkcheck.check.lock.tokens import symbols_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"\dfrac{1}{2} x^{2}_{i}", r"\frac12 x_i^2"),
        (r"{\bf x}^\prime \not\in \mathbb R", r"\boldsymbol{x}' ∉ ℝ"),
        (r"\operatorname{Var}\bigl[ X \bigr] \,\mathrm{d}t", r"{\rm Var} [X] dt"),
        (r"a \color{red}{+ b} \boxed{- \textcolor{blue}{c d}}", "a + b - c d"),
        (r"\begin{aligned} α &= b, \\[2pt] c &= d. \tag{1} \end{aligned}", r"\alpha = b \quad c = d"),
        (r"\begin{cases} 1, & x>0, \\ 0. \\ \end{cases}", r"\begin{dcases} 1 & x > 0 \\ 0 \end{dcases}"),
        (r"a \stackrel{\text{def}}{=} b", r"a \coloneqq b"),
    ],
)
def test_layout(one, other):
    assert symbols_of(one) == symbols_of(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"\frac{a}{b c}", r"\frac{a}b c"),
        (r"\frac{a b}{c d}", r"\frac{a b} c d"),
        (r"\sqrt[3]{a b}", r"\sqrt[3] a b"),
        (r"{a \over b} c", r"a \over b c"),
        (r"x^{i_j}", r"x^i_j"),
        (r"\hat{x} y", r"\hat{x y}"),
        ("0.5", "05"),
        (r"X \xrightarrow[n]{d} Y", r"X \xrightarrow[n]{p} Y"),
        (r"a = b \text{ (for $a > 0$)}", r"a = b \text{ (for $a > 1$)}"),
        (r"a = b \text{ (a.s.)}", "a = b"),
        (r"\begin{vmatrix} a \end{vmatrix}", r"\begin{pmatrix} a \end{pmatrix}"),
    ],
)
def test_not_layout(one, other):
    assert symbols_of(one) != symbols_of(other)


def test_any_text_is_cut_and_every_name_and_digit_is_in_some_piece():
    rng = random.Random(0)
    parts = r"{ } { } ( ) ^ _ = \le , & \\ $ \frac + ."
    parts += r" \text \mathrm \rm \hat \not \xrightarrow [ \overset \left \begin{cases} \end{cases}"
    for _ in range(1000):
        text = " ".join(rng.choices([*parts.split(), *"xy7"], k=rng.randrange(12)))
        kept = {symbol for piece in pieces_of(text) for symbol in piece.symbols}
        assert kept >= set(symbols_of(text)) & set("xy7"), text
        change_between(text, "x")


@pytest.mark.parametrize("edit", [lambda side: side.replace("y", "z"), lambda side: f"2 {side}"])
def test_the_comparisons_in_a_long_chain_grow_with_its_length(monkeypatch, edit):
    compared, likeness = [], Piece.likeness
    monkeypatch.setattr(Piece, "likeness", lambda *pair: compared.append(pair) or likeness(*pair))
    sides = [f"y_{{{number}}} + 1" for number in range(501)]
    old, new = ([Formula("a.tex", "a.tex", " = ".join(each), "", True)] for each in (sides, map(edit, sides)))
    changed = Matching(old, new, lambda _: False).changed
    assert [edit(before.right.text) for before, _ in changed] == [now.right.text for _, now in changed]
    assert len(changed) == 500
    assert len(compared) < 10 * 500
