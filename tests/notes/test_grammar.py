"""Sentences, and the clauses that the grammar makes of them.

A clause is written as its act and its content, with its conditions in <…> and its glosses in (…). A
description is its subjects and properties in {…}, with ? for words that may explain an inequality and ?? for
an equation.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalkcheck.read.prose.clauses import Alternatives, Description, Mark, Sentence, Unknown
from chalkcheck.read.scope.outline import events
from chalkcheck.read.source.document import read_document


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "notes.tex"

    def parse(text):
        path.write_text(text)
        return [each for each in events(read_document(path, [], None).children) if isinstance(each, Sentence)]

    return parse


def written(clause):
    match content := clause.content:
        case Description():
            subjects = ",".join(each.subject for each in content.subjects)
            words = [
                *(each.name for each in content.properties),
                "?" * (content.rest.weight if content.rest else 0),
            ]
            said = f"{{{subjects}: {' '.join(words).strip()}}}"
        case Unknown():
            said = f"?{','.join(sorted(content.letters))}"
        case Alternatives():
            said = "|".join(each.bare for each in content.formulas)
        case _:
            said = content.bare
    conditions, glosses = ("; ".join(map(written, each)) for each in (clause.conditions, clause.glosses))
    return (
        f"{clause.act.name.lower()} {said}"
        + f" <{conditions}>" * bool(conditions)
        + f" ({glosses})" * bool(glosses)
    )


@pytest.mark.parametrize(
    ("sentence", "clauses"),
    [
        (r"Fix $0<a<1$ and $b>0$.", ["let 0<a<1", "let b>0"]),
        (r"Let $a>0$, \[a+1>0\]", ["let a>0", "claim a+1>0"]),
        (r"If $a>0$, $a+1>0$.", ["claim a+1>0 <case a>0>"]),
        (r"If $a>0$, $b>0$ and $c>0$, then $a+b>0$.", ["claim a+b>0 <case a>0; case b>0; case c>0>"]),
        (r"If $a>1$ or $b>1$ then \[a+b>0\]", ["claim a+b>0 <case a>1|b>1>"]),
        (r"We get \[a+b=c\] for all $a>0$, where $c=2a$.", ["claim a+b=c <every a>0> (where c=2a)"]),
        (r"If $a_i>0$ for all $i$, then $s>0$.", ["claim s>0 <case a_i>0 <every i>>"]),
        (r"Suppose that for all $x$ we have \[f(x)>x\]", ["assume f(x)>x <every x>"]),
        (r"Suppose that the losses satisfy \[a+b<1\]", ["assume a+b<1"]),
        (r"Define the regret as \[R=a-b\]", ["define R=a-b"]),
        (r"We define a map $g$ by \[g(x)=x\] \[a+b=c\]", ["define g(x)=x", "claim a+b=c"]),
        (r"Taking $c=1/L$ gives \[cL=1\]", ["choose c=1/L", "claim cL=1"]),
        (r"Taking expectations, \[E[X]=0\]", ["claim E[X]=0"]),
        (r"Since $a>b$, \[a-b>0\]", ["reason a>b", "claim a-b>0"]),
        (r"If $v<0$, \[w+v=0\] and otherwise \[w-v=0\]", ["claim w+v=0 <case v<0>", "claim w-v=0"]),
        (r"Thus \[a+b=c\] so we stop if $a=0$.", ["claim a+b=c", "case a=0"]),
        (r"Assuming convexity, we have \[a+b<1\]", ["claim a+b<1"]),
        (r"If the loss is convex we have \[a+b<1\]", ["claim a+b<1"]),
        (r"Suppose the loss is convex; for all $x$, \[x+b<1\]", ["claim x+b<1 <every x>"]),
        (r"If $a>0$, the iterates $x_t$ satisfy \[x_t+a<1\]", ["claim x_t+a<1 <case a>0>"]),
        (r"Let $a>0$, the method satisfies \[a+b<1\]", ["let a>0", "claim a+b<1"]),
        (r"For any $a$ the map satisfies \[a+b<1\]", ["claim a+b<1 <every a>"]),
        (r"Using the update rule \[a+b=c+d\]", ["claim a+b=c+d"]),
        (r"We want to show that \[a+b<1\]", ["goal a+b<1"]),
        (r"There is a $c>0$ such that \[a+b<c\]", ["witness c>0", "witness a+b<c"]),
        (r"We do not assume that $x>0$.", ["quote x>0"]),
        (r"The mean given $X=1$ is small.", ["quote X=1"]),
        (r"We call $x$ good if \[x+1>0\]", ["term {x: ??}", "term x+1>0"]),
        (r"For every event $A$, \[p(A)+1>0\]", ["claim p(A)+1>0 <every {A: event}; every A>"]),
        (r"Assume that $X$ and $Y$ are independent.", ["assume {X,Y: independent}"]),
        (r"Assume that $X$ and $Y$ are not independent.", ["assume {X,Y: ?}"]),
        (r"Assume that $X$ and $Y$ are conditionally independent.", ["assume {X,Y: ??}"]),
        (r"Assume that $X$ and $Y$ are independent given $Z$.", ["assume {X,Y: ??}"]),
        (r"Assume that $X$ is centred with variance $v$.", ["assume {X: centred variance}"]),
        (r"Assume that $f$ is convex on $S$.", ["assume {f: ?}"]),
        (r"Assume that $f$ is $L$-smooth and convex.", ["assume {f: smooth convex}"]),
        (r"Assume that $L$ is the negative log-likelihood.", ["assume {L: ?}"]),
        (r"Assume that the mean of $X$ is positive.", ["assume ?X"]),
        (r"Suppose that $u$ annihilates everything.", ["assume ?u"]),
    ],
)
def test_clauses(parse, sentence, clauses):
    (parsed,) = parse(sentence)
    assert [written(each) for each in parsed.clauses] == clauses


def test_abbreviations_and_displays_end_no_sentence(parse):
    sentences = parse(
        "Let $X$ be i.i.d. in $[0,1]$, e.g. by Eq. 2, so\n\n\\[a=b\\]\n\nwhere $b=1$ a.s. Then $c=1$."
    )
    assert [len(each.formulas) for each in sentences] == [4, 1]


@pytest.mark.parametrize(
    ("sentence", "disowned"),
    [
        ("It is tempting to write", True),
        ("A careless reader would get", True),
        ("Up to constant factors,", True),
        ("It is not true that", True),
        ("For binary classification we have", False),
        ("The false discovery rate satisfies", False),
        ("As we would like, the naive estimator obeys", False),
        ("When the test fails to reject,", False),
        ("Adding up to the last round,", False),
    ],
)
def test_only_words_about_the_formula_disown_it(parse, sentence, disowned):
    (parsed,) = parse(rf"{sentence} \[a+b=c\]")
    assert (Mark.DISOWNS in parsed.marks) == disowned


WORDS = r"""let suppose define if then where for all and or with such that since we have by otherwise is are
be the a positive random variable independent mean not call , ; : ( ) . -smooth Proof Theorem
$x$ $x>0$ $y=x$ $a+b<c$ \[a+b=c\] \[X\sim{N}(0,1)\] $\forall{x}$ $[0,1]$ \ref{a}"""


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=16))
def test_no_statement_is_lost(parse, pieces):
    for sentence in parse(" ".join(pieces)):
        contents = [each.content for each in sentence.walk()]
        contents += [
            each for content in contents if isinstance(content, Alternatives) for each in content.formulas
        ]
        assert all(each in contents for each in sentence.formulas if each.states)
