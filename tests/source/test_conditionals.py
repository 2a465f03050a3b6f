"""Conditionals take the branch that TeX takes. Where LaTeX is installed, it is asked too."""

import re
import shutil
import subprocess

import pytest

from chalkcheck.read.source.tree import Reason

# Each sets \n to y, and to n only in a dead branch.
Y, N = r"\def\n{y}", r"\def\n{n}"
TESTS = [
    rf"\if0 {N}\else{Y}\fi",
    rf"{Y}\if0{chr(10)}We {N}\fi",
    rf"\if11{Y}\else{N}\fi",
    rf"\newcommand{{\blind}}{{1}}\if1\blind{Y}\else{N}\fi",
    rf"\def\blind{{1}}\if\blind 1{Y}\else{N}\fi",
    rf"\if\relax\detokenize{{}}\relax{Y}\else{N}\fi",
    rf"\if\relax\detokenize{{\alpha}}\relax{N}\else{Y}\fi",
    rf"\newif\ifsol\ifsol{N}\else{Y}\fi",
    rf"\newif\ifsol\soltrue\unless\ifsol{N}\else{Y}\fi",
    rf"\newif\ifsol{{\soltrue}}\ifsol{N}\else{Y}\fi",
    rf"\newif\ifsol{{\global\soltrue}}\ifsol{Y}\else{N}\fi",
    rf"\let\ifsol\iftrue\iffalse\ifsol{N}\else{N}\fi\else{Y}\fi",
    rf"\iffalse $a \iff b$ \ifthenelse{{1=1}}{{}}{{}}{N}\else{Y}\fi",
    rf"\def\a{{x}}\def\b{{x}}\ifx\a\b{Y}\else{N}\fi",
    rf"\def\a{{x}}\def\b{{z}}\ifx\a\b{N}\else{Y}\fi",
    rf"\def\a{{}}\ifx\a\empty{Y}\else{N}\fi",
    rf"\ifx\solutions\undefined{Y}\else{N}\fi",
    rf"\def\solutions{{}}\ifx\solutions\undefined{N}\else{Y}\fi",
    rf"\ifx\relax\wp\relax{N}\else{Y}\fi",
    rf"\expandafter\ifx\csname solutions\endcsname\relax{Y}\else{N}\fi",
    rf"\ifdefined\solutions{N}\else{Y}\fi",
    rf"\ifdefined\frac{Y}\else{N}\fi",
    rf"\@ifundefined{{solutions}}{{{Y}}}{{{N}}}",
    rf"\def\level{{12}}\ifnum\level>3 {Y}\else{N}\fi",
    rf"\ifnum\numexpr 7/2*(1+1)\relax=8 {Y}\else{N}\fi",
    rf"\ifnum-2<1{Y}\else{N}\fi",
    rf"{Y}\ifnum1=2\else\fi\ifodd 4 {N}\fi",
    rf"\newcount\k\k=2 \advance\k by 3 \ifnum\k=5 {Y}\else{N}\fi",
    rf"\newcounter{{a}}{{\setcounter{{a}}{{2}}}}\stepcounter{{a}}\ifnum\value{{a}}=3 {Y}\else{N}\fi",
    rf"\newcounter{{b}}\addtocounter{{b}}{{-2}}\ifnum\theb<0 {Y}\else{N}\fi",
    rf"\ifcase 2 {N}\or{N}\or{Y}\else{N}\fi",
    rf"\ifcase 5 {N}\or{N}\else{Y}\fi",
    rf"\ifcase 0 {Y}\or{N}\else{N}\fi",
    rf"\def\v{{A}}\ifthenelse{{\equal{{\v}}{{A}}}}{{{Y}}}{{{N}}}",
    rf"\newboolean{{p}}\setboolean{{p}}{{true}}\ifthenelse{{\boolean{{p}} \AND \NOT 1>2}}{{{Y}}}{{{N}}}",
    rf"\ifthenelse{{1=1 \or 1=2 \and 1=2}}{{{N}}}{{{Y}}}",
    rf"\ifthenelse{{1=1 \OR \(1=2 \AND \isodd{{2}}\)}}{{{Y}}}{{{N}}}",
    rf"\ifthenelse{{\isundefined{{\solutions}}}}{{{Y}}}{{{N}}}",
    rf"\newtoggle{{t}}\iftoggle{{t}}{{{N}}}{{{Y}}}",
    rf"\newtoggle{{u}}\toggletrue{{u}}\nottoggle{{u}}{{{N}}}{{{Y}}}",
    rf"\newbool{{q}}\booltrue{{q}}\ifbool{{q}}{{{Y}}}{{{N}}}",
    rf"\newbool{{r}}\newtoggle{{w}}\settoggle{{w}}{{true}}"
    rf"\ifboolexpr{{togl{{w}} and not bool{{r}}}}{{{Y}}}{{{N}}}",
    rf"\ifboolexpr{{test{{\ifnumless{{1}}{{2}}}}}}{{{Y}}}{{{N}}}",
    rf"\def\v{{A}}\ifdefstring{{\v}}{{B}}{{{N}}}{{{Y}}}",
    rf"\def\v{{A}}\ifstrequal{{\v}}{{A}}{{{N}}}{{{Y}}}",
    rf"\ifnumcomp{{2*3}}{{>}}{{5}}{{{Y}}}{{{N}}}",
    rf"\IfFileExists{{absent.tex}}{{{N}}}{{{Y}}}",
    rf"\ifmmode{N}\else{Y}\fi",
    rf"\ifdim\textwidth>1pt {Y}\else{Y}\fi",
]


@pytest.mark.parametrize("test", TESTS)
def test_the_live_branch_is_taken(read, test):
    notes = read(rf"{test} $\n$")
    assert (notes.texts, notes.warnings) == (["y"], [])


@pytest.mark.skipif(not shutil.which("latex"), reason="LaTeX is not installed")
def test_latex_takes_the_same_branches(tmp_path):
    body = "\n".join(rf"{{{test} \typeout{{branch:\n}}}}" for test in TESTS)
    head = r"\documentclass{article}\usepackage{ifthen,etoolbox}\begin{document}\makeatletter"
    (tmp_path / "tests.tex").write_text(f"{head}\n{body}\n\\end{{document}}")
    run = subprocess.run(
        ["latex", "-interaction=nonstopmode", "tests"], cwd=tmp_path, capture_output=True, text=True
    )
    assert re.findall(r"branch:(\w+)", run.stdout) == ["y"] * len(TESTS), run.stdout


def test_a_macro_knows_whether_it_stands_in_a_formula(read):
    text = r"\def\x{\ifmmode x\else$x$\fi} \x, $2\x$, $$\text{\x}$$ \begin{align}\x\end{align}"
    assert read(text).texts == ["x", "2x", r"\text{$x$}", "x"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"\iffalse $a$ \fi", Reason.DEAD_BRANCH),
        (r"\newtoggle{s}\newcommand{\solution}[1]{\iftoggle{s}{#1}{}}\solution{$a$}", Reason.DEAD_BRANCH),
        (r"\begin{comment} $a$ \end{comment}", Reason.COMMENT),
        (r"\newtheorem{old}{Lemma}\excludecomment{old}\begin{old} $a$ \end{old}", Reason.COMMENT),
        (
            r"\newenvironment{solution}{\comment}{\endcomment}\begin{solution} $a$ \end{solution}",
            Reason.COMMENT,
        ),
        (r"\NewEnviron{solution}{}\begin{solution} $a$ \end{solution}", Reason.NOT_PRINTED),
        (r"\lstnewenvironment{code}{}{}\begin{code} $a$ \end{code}", Reason.CODE),
        (r"\newenvironment{code}{\begin{verbatim}}{\end{verbatim}}\begin{code} $a$ \end{code}", Reason.CODE),
        (r"\def\bt{\begin{tikzpicture}}\def\et{\end{tikzpicture}}\bt $a$ \et", Reason.PICTURE),
    ],
)
def test_what_is_not_printed_is_left_alone(read, text, reason):
    notes = read(f"{text} $b$")
    assert (notes.texts, notes.warnings, notes.left_alone("$a$")) == (["b"], [], {reason})


def test_an_included_comment_is_read(read):
    assert read(r"\includecomment{comment}\begin{comment} $a$ \end{comment}").texts == ["a"]


@pytest.mark.parametrize(
    "test",
    [
        rf"\ifsolutions{Y}\else{N}\fi",
        rf"{N}\ifdim\textwidth>5cm {Y}\fi",
        rf"\ifdefined\chapter{Y}\else{N}\fi",
        rf"\ifodd\value{{page}}{Y}\fi",
        rf"\iftoggle{{unknown}}{{{Y}}}{{{N}}}",
        rf"{N}\ifdefprefix{{\a}}{{{Y}}}{{}}",
        rf"\newif\ifa\ifxetex\atrue\fi\ifa{Y}\else{N}\fi",
        rf"\newcounter{{a}}\ifpdf\stepcounter{{a}}\fi\ifnum\value{{a}}=0 {Y}\else{N}\fi",
        rf"\ifpdf{N}\fi\providecommand{{\n}}{{y}}",
        r"\def\n{\ifinner y\else n\fi}",
    ],
)
def test_no_formula_rests_on_a_branch_that_may_be_dead(read, test):
    assert read(f"{test} $a$").warnings == []
    notes = read(rf"{test} $\n$ $a$")
    assert notes.texts == [r"\undecided", "a"]
    assert ["cannot tell which branch" in text for _, text in notes.warnings] == [True]


def test_formulas_in_a_branch_that_may_be_dead_are_named(read):
    notes = read("$a$\n\\ifsolutions $b$ \\else $c$ \\fi $d$")
    assert (notes.texts, notes.left_alone("$b$")) == (["a", "d"], {Reason.UNDECIDED})
    assert [(line, r"\ifsolutions" in text) for line, text in notes.warnings] == [(2, True)]


def test_a_loop_whose_test_cannot_be_made_ends(read):
    assert read(r"\def\fill{\ifdim\wd0<1pt x\fill\fi}\fill $a$").texts == ["a"]
