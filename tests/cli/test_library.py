"""The library as an author meets it: in a script of their own, and on the command line."""

from pathlib import Path

import pytest

import chalkcheck
from chalkcheck.library.index import theorems

SCRIPT = """from sympy import Abs, Sum

from chalkcheck import Eq, Proof, integers, sequences, symbols
from chalkcheck.library import holder_sum, young

i, n = integers("i n")
p, q, u, v = symbols("p q u v")
x, y = sequences("x y")
proof = Proof("Conjugate exponents")
proof.text("We start from", young)
with proof.lemma("A product") as product:
    proof.assume(p > 1, q > 1, Eq(1 / p + 1 / q, 1))
    norms = Sum(Abs(x[i]) ** p, (i, 1, n)) ** (1 / p) * Sum(Abs(y[i]) ** q, (i, 1, n)) ** (1 / q)
    proof.state(Sum(Abs(x[i] * y[i]), (i, 1, n)) <= norms)
    proof.claim(Abs(u) * Abs(v) <= Abs(u) ** p / p + Abs(v) ** q / q, using=young.for_all(u, v))
    proof.qed(using=holder_sum.at(a=x, b=y, m=1))
"""


def test_a_script_is_proved_locked_and_typeset_with_no_trace_of_the_installation(course):
    course.write("mine.py", SCRIPT)
    assert course.check("mine.py") == 0
    assert course.verdicts == ["stated"] * 3 + ["proved"] * 2
    assert [(step["file"], step["rests_on"]) for step in course.steps] == [("mine.py", [])] * 5
    report = course.out
    assert course.run("lock", "--jobs", "1", "mine.py") == 0
    assert course.run("handout", "--jobs", "1", "mine.py", "-o", "mine.tex") == 0
    handout = Path("mine.tex").read_text("utf-8")
    assert "We start from ``Young's inequality''" in handout
    assert "by ``Young's inequality''" in handout
    assert handout.count("lder's inequality for sums''") == 2  # in the proof, and in the table of grounds
    for text in (report, Path("chalkcheck.lock").read_text("utf-8"), handout):
        assert str(Path(chalkcheck.__file__).parent) not in text
        assert "library" not in text


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("young.rhs", '"Young\'s inequality" comes from the library, which keeps no SymPy formulas'),
        ("young.at(z=1)", "has no symbol z to replace. It has: p, q, u, v"),
        ("proof.matches(young, 'notes.tex', label='eq')", "`matches` takes a result of a script"),
        (
            "from chalkcheck.library import yung",
            "'yung' from 'chalkcheck.library': `chalkcheck library` lists",
        ),
    ],
)
def test_a_misuse_is_explained_at_its_line(course, line, complaint):
    course.write("mine.py", f"{SCRIPT}{line}\n")
    assert course.run("check", "--jobs", "1", "mine.py") == 2
    assert "mine.py:17: " in course.err
    assert complaint in course.err
    assert str(Path(chalkcheck.__file__).parent) not in course.err


def test_every_theorem_is_listed_and_stated(course):
    assert course.run("library") == 0
    assert [line.split(None, 1) for line in course.out.splitlines()] == [
        [entry.name, entry.title] for entry in theorems().values()
    ]
    assert course.run("library", "--statements") == 0
    assert course.out.count("\n  then  ") == len(theorems())


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["Markov's", "inequality"], ["markov"]),
        (["HÖLDER", "mean"], ["holder_mean", "holder_product"]),
        (["Cauchy-Schwarz", "sum", "sq"], ["cauchy_schwarz_sum_squared"]),
        (["subgaussian maximal"], ["sub_gaussian_maximum_tail", "sub_gaussian_maximum"]),
        (["azuma_lower"], ["azuma_lower"]),
    ],
)
def test_a_search_finds_theorems_by_their_words(course, words, names):
    assert course.run("library", *words) == 0
    assert [line.partition(":")[0] for line in course.out.splitlines() if line[:1].isalpha()] == names


@pytest.mark.parametrize(
    ("word", "advice"),
    [("hoefding", 'Did you mean "hoeffding"?'), ("stokes", "lists them all."), ("?", "lists them all.")],
)
def test_a_search_that_finds_nothing_says_so(course, word, advice):
    assert course.run("library", word) == 1
    assert course.out.startswith(f'No theorem of the library matches "{word}".')
    assert course.out.rstrip().endswith(advice)
