"""The ways in which preambles define macros and environments."""

import pytest

from chalkcheck.messages import InputError
from chalkcheck.read.source.tree import Kind, Reason


@pytest.mark.parametrize(
    ("definitions", "call", "expansion"),
    [
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq x", "x^2"),
        (r"\newcommand\pow[2][2]{#2^#1}", r"\pow{x}+\pow[3]{y}", "x^2+y^3"),
        (r"\newcommand{\f}[2]{#1-#2}", r"\f abc", "a-bc"),
        (r"\newcommand{\a}{1}\providecommand{\a}{2}", r"\a", "1"),
        (r"\def\pair(#1,#2){#1+#2}", r"\pair(a,{b,c})", "a+{b,c}"),
        (r"\let\old\ll \renewcommand{\ll}{l}", r"\ll\old", r"l\ll"),
        (r"\let\oldx\phi \renewcommand{\phi}{\oldx_0}", r"\phi", r"\phi_0"),
        (r"\DeclareMathOperator*{\Var}{Var}", r"\Var X", r"\operatorname{Var}X"),
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{x}\abs[\big]{y}", r"\left|x\right|\left|y\right|"),
        (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1,#2}", r"\ip*{a}{b}", r"\left(a,b\right)"),
        (r"\NewDocumentCommand\E{o m}{E\IfValueT{#1}{_#1}[#2]}", r"\E{X}\E[Q]{Y}", "E[X]E_Q[Y]"),
        (r"\NewDocumentCommand\p{s m}{\IfBooleanTF{#1}{[#2]}{(#2)}}", r"\p*{a}\p{b}", "[a](b)"),
        (r"\def\p{\@ifstar\s\t}\def\s#1{[#1]}\def\t#1{(#1)}", r"\p*{a}\p{b}", "[a](b)"),
        (r"\newcommand\E[1][]{\ifthenelse{\equal{#1}{}}{E}{E_#1}}", r"\E+\E[Q]", "E+E_Q"),
        (r"\newcommand\outer[1]{\def\inner##1{#1##1}}\outer{a}", r"\inner b", "ab"),
        (r"\newif\ifbig\bigtrue\ifbig\def\n{9}\else\def\n{1}\fi", r"\n", "9"),
        (r"\renewcommand{\Pr}{\mathbb{P}r}", r"\Pr[A]", r"\Pr[A]"),
        (
            r"\def\each#1{\ifx\each#1\else\make{#1}\expandafter\each\fi}"
            r"\def\make#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}\each ABC\each",
            r"\cA\cC",
            r"\mathcal{A}\mathcal{C}",
        ),
        (r"\NewDocumentCommand\E{e{_} m}{E\IfValueT{#1}{_#1}[#2]}", r"\E_Q{X}\E{Y}", "E_Q[X]E[Y]"),
        (
            r"\foreach\x in {A,...,Z}{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathcal{\x}}}",
            r"\cF",
            r"\mathcal{F}",
        ),
        (r"\def\do#1{\csdef{b#1}{\mathbb{#1}}}\docsvlist{R, N}", r"\bN", r"\mathbb{N}"),
        (r"\@for\x:=P,Q\do{\expandafter\edef\csname v\x\endcsname{\x'}}", r"\vP\vQ", "P'Q'"),
        (r"\@tfor\x:=PQ\do{\expandafter\edef\csname v\x\endcsname{\x'}}", r"\vP\vQ", "P'Q'"),
        (r"\NewCommandCopy{\old}{\vec}\renewcommand{\vec}[1]{\old{#1}_0}", r"\vec x", r"\vec{x}_0"),
        (r"\providecommand{\log}{2}\providecommand{\two}{2}", r"\log\two", r"\log2"),
        (r"\def\n{1}{\def\n{2}}\begin{proof}\renewcommand{\n}{3}\end{proof}", r"\n", "1"),
        (r"\def\n{1}{\gdef\n{2}}{{\global\def\m{3}}}", r"\n\m", "23"),
        (r"\AtBeginDocument{\def\n{2}}\def\n{1}\begin{document}", r"\n", "2"),
        (r"\newcommand\path{\gamma}\def\url{u}", r"\path\url", r"\gammau"),
        (r"\newcommand{\R}{\ensuremath{\mathbb{R}}\xspace}", r"\R", r"\mathbb{R}"),
        (
            r"\providecommand\given{}\DeclarePairedDelimiterXPP\p[1]{P}(){}{\renewcommand\given{\mid}#1}",
            r"\p{A\given B}\given",
            r"P\left(A\midB\right)",
        ),
        (r"\usepackage{physics}", r"\dv[2]{f}{x}\qty(a)\dd{x}", r"\frac{d^{2}f}{dx^{2}}(a)\mathrm{d}x"),
        (r"\usepackage{physics}", r"\sin[2](x)\log[y]\cos z", r"\sin^{2}(x)\log[y]\cosz"),
        (r"\usepackage{derivative}", r"\odv{f}{x}\odif{x}", r"\frac{df}{dx}\mathrm{d}x"),
        (r"\usepackage{commath}", r"\od{f}{x}\intco{0,1}", r"\frac{df}{dx}\left[0,1\right)"),
        (r"\def\b#1{\mbox{\boldmath$#1$}}", r"\b x\mbox{\boldmath$y$}", r"\boldsymbol{x}\boldsymbol{y}"),
        (r"\newcommand\indep{\protect\mathpalette{\protect\twice}{\perp}}", r"X\indep Y", r"X\perpY"),
        (r"\usepackage{braket}", r"\set{1}", r"\{1\}"),
    ],
)
def test_macros(read, definitions, call, expansion):
    notes = read(f"{definitions}\n${call}$")
    assert (notes.texts, notes.warnings) == ([expansion], [])


@pytest.mark.parametrize(
    "text",
    [
        r"\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}\be a \ee",
        r"\newcommand{\al}[1]{\begin{align*}#1\end{align*}}\al{a}",
        r"\def\ba#1\ea{\begin{align}#1\end{align}}\ba a \ea",
        r"\newenvironment{calc}{\[}{\]}\begin{calc}a\end{calc}",
        r"\def\calc{\[}\def\endcalc{\]}\begin{calc}a\end{calc}",
        r"\NewEnviron{calc}{\begin{gather}\BODY\end{gather}}\begin{calc}a\end{calc}",
        r"\NewDocumentEnvironment{calc}{+b}{\[#1\]}{}\begin{calc}a\end{calc}",
    ],
)
def test_macros_may_wrap_displays(read, text):
    notes = read(text)
    assert (notes.texts, notes.formulas[0].displayed, notes.warnings) == (["a"], True, [])


@pytest.mark.parametrize(
    ("definition", "arguments", "kind"),
    [
        (r"\newtheorem{ex}{Lemma}", "", Kind.THEOREM),
        (r"\newtheorem{ex}[thm]{Standing Assumption}", "[Noise]", Kind.ASSUMPTION),
        (r"\newtheorem*{ex}{\protect\definitionname}", "", Kind.DEFINITION),
        (r"\declaretheorem[name=Corollary, sibling=thm]{ex}", "", Kind.THEOREM),
        (r"\declaretheorem[sibling=theorem, name=Definition]{ex}", "", Kind.DEFINITION),
        (r"\declaretheorem[numberlike = lemma]{ex}", "", Kind.ASIDE),
        (r"\newtcbtheorem[auto counter]{ex}{Definition}{colback=red}{d}", "{Norm}{n}", Kind.DEFINITION),
        (r"\newenvironment{ex}[1]{\noindent{\bf Proof of #1.}}{\qed}", "{it}", Kind.PROOF),
    ],
)
def test_the_printed_name_decides_what_an_environment_is(read, definition, arguments, kind):
    (block,) = read(rf"{definition}\begin{{ex}}{arguments} $a$ \end{{ex}}").nodes
    assert (block.kind, [each.text for each in block.children[0].inlines]) == (kind, ["a"])


def test_a_sign_has_the_place_at_which_it_was_written(read):
    (formula,) = read("\\def\\same{\n=}\\def\\wrap#1{\\[#1\\]}\n\\wrap{a % = no\n \\same b\n< c}").formulas
    places = [formula.locate(formula.text.index(sign)) for sign in "=<"]
    assert [(each.line, each.column, each.end_column) for each in places] == [(4, 2, 7), (5, 1, 2)]
    assert (formula.place.line, formula.place.end_line, formula.place.end_column) == (3, 5, 5)


def test_an_argument_that_is_not_printed_is_accounted_for(read):
    notes = read(r"\newcommand{\hide}[1]{}\newcommand{\x}{$b$} \hide{$a$} $c$")
    assert notes.texts == ["c"]
    assert (notes.left_alone("$a$"), notes.left_alone("$b$")) == ({Reason.NOT_PRINTED}, {Reason.DEFINITION})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\a}$\a$", "macro expansion"),
        (r"\def\a{\b\b}\def\b{x\a}$\a$", "macro expansion"),
        (r"\def\a#1{\a{#1#1}}$\a x$", "macro expansion"),
        (r"\def\a{\csname\a\endcsname}\a", "nesting"),
        (r"\newenvironment{a}{\begin{a}}{}\begin{a}", "macro expansion"),
        (r"\input{notes}", "include cycle"),
    ],
)
def test_endless_input_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
