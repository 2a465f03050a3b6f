"""Each case is some notes, and then the texts to replace in them, each followed by its replacement."""

import pytest

SURE = "\\[ 1 + 1 = 2 \\]\n"  # Notes in which nothing can be read are an error.
REGRET = r"""Let $n \ge 2$.
\begin{theorem}
Let $\eta > 0$, and let $f$ be convex. With probability $1 - \delta$,
\[ \mathrm{Reg}_n(f) \le \sqrt{2 n \log K} + \frac{1}{\eta}. \]
\end{theorem}
"""
INDEX = "The index is this.\n\\[ U_a := \\hat\\mu_a + \\sqrt{\\frac{2 \\ln t}{N_a}}. \\]\n"
UNREAD = "So\n\\[ \\oops{u} \\le \\sum_{i=1}^n \\oops{w_i} + \\sqrt{2 v}, \\quad v > 3. \\]\n"
CHAIN = r"""One can show that
\begin{align*}
  p(u) + w &\le q(u) + 2 v \\
  &= r(u) + v \\
  &\le s(u).
\end{align*}
"""
SQUARE = "Expanding,\n\\[ (a + b)^2 = a^2 + 2 a b + b^2. \\]\n"
ROOT = "Let $x > 0$. Then\n\\[ \\sqrt{x^2} = x. \\]\n"
PREMISE, SEQUEL = "One can show that\n\\[ 3 u \\le v^2. \\]\n", "Hence\n\\[ 3 u - 1 \\le v^2. \\]\n"
MACRO = "\\newcommand{\\rate}{\\frac{1}{n}}\nOne can show that\n\\[ \\oops{u} \\le \\rate. \\]\n"
SECTIONS = r"""\section{One}
Let $\eta > 0$. One can show that
\[ \oops{u} \le \eta. \]
\section{Two}
Let $\eta > 1$. One can show that
\[ \oops{w} \le \eta^2 + \gamma. \]
\section{Three}
We get \[ \oops{z} \le 3 \eta. \]
"""
MATRICES = "Let $A, B \\in \\mathbb{R}^{n \\times n}$. One can show that\n\\[ C = A B. \\]\n"

HARMFUL = {
    "constant of a theorem": (REGRET, "2 n", "n", 4),
    "hypothesis before a theorem": (REGRET, r"\ge 2", r"\ge 0", 1),
    "hypothesis in a theorem": (REGRET, r"\eta > 0", r"\eta \ge 0", 3),
    "expression in a theorem": (REGRET, r"1 - \delta", r"1 - 2\delta", 3),
    "relation lost by a theorem": (REGRET, r"Let $\eta > 0$, and let", "Let", 3),
    "word lost by a theorem": (REGRET, "be convex", "be given", 3),
    "hypothesis moved past its theorem": (
        REGRET,
        r"Let $\eta > 0$, and let",
        "Let",
        "end{theorem}",
        r"end{theorem} $\eta > 0$",
        3,
    ),
    "theorem that is still proved": (
        r"\begin{theorem} \[ y^2 + 1 \ge 2 y \] \end{theorem}",
        "2 + 1",
        "2 + 2",
        1,
    ),
    "one identity for another": (
        r"\begin{theorem} \[ y + y = 2 y \] \end{theorem}",
        "y + y = 2 y",
        "y y = y^2",
        1,
    ),
    "definition": (INDEX, "_a +", "_a -", 2),
    "relation in a reason": (r"\[ \oops{u} \le 1 \quad \text{(since $u < 3$)} \]", "< 3", "< 4", 1),
    "relation between rows": (CHAIN.replace("&= r", r"\intertext{as $w = 2$} &= r"), "w = 2", "w = 3", 4),
    "side beyond a sign in the prose": (r"Here $\oops{u}$ = $v + 1$.", "v + 1", "v + 2", 1),
    "definition that is assumed": ("Let\n\\[ y := 2 z. \\]\n", "2 z", "y", 2),
    "unread formula": (UNREAD, "{w_i}", "{w_1}", 2),
    "condition": (UNREAD, "v > 3", "v > 2", 2),
    "condition lost": (UNREAD, r", \quad v > 3", "", 2),
    "condition gained": (UNREAD, "v > 3", r"v > 3, \quad u > 0", 2),
    "quantifier": (r"\[ \oops{u} \le 1 \text{ for all } u \]", "all", "some", 1),
    "side of a chain": (CHAIN, "r(u) + v", "r(u) - v", 4),
    "sign of a chain": (CHAIN, r"&\le s", r"&\ge s", 5),
    "row taken out wrongly": (CHAIN, "r(u) + v \\\\\n  &\\le s", "s", 4),
    "sign lost": (CHAIN, r"&\le s", "s", 5),
    "sign lost in a line": (r"Note that $u + v \le w$ here.", r"\le", "", 1),
    "sign with a note": (r"\[ \oops{X} \overset{d}{=} Y \]", r"\overset{d}{=}", "=", 1),
    "strict inclusion": (r"\[ A \subset B \]", r"\subset", r"\subseteq", 1),
    "braces that matter": (r"\[ \oops{u} = e^{2 t} \]", "{2 t}", "2 t", 1),
    "entry of a matrix": (
        r"\[ M = \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} \]",
        r"2 \\ 3 &",
        r"2 & 3 &",
        1,
    ),
    "matrices that do not commute": (MATRICES, "= A B", "= B A", 2),
    "equal only for some values": (r"One can show that \[ w \le |y| \]", "|y|", "y", 1),
    "smaller domain": (r"One can show that \[ w \le \ln(y^2) \]", r"\ln(y^2)", r"2 \ln(y)", 1),
    "notation that the reader drops": (r"\[ w \le \underbrace{y + z}_{\le 1} + t \]", r"\le 1", r"\le 2", 1),
    "macro": (MACRO, "{1}{n}", "{2}{n}", 3),
    "another formula in its place": (
        UNREAD + INDEX,
        r"\oops{u} \le \sum_{i=1}^n \oops{w_i} + \sqrt{2 v}, \quad v > 3",
        r"\ouch{z} = 0, \quad v > 3",
        2,
    ),
    "moved and edited": (
        UNREAD + INDEX + SQUARE,
        UNREAD,
        "",
        SQUARE,
        SQUARE + UNREAD.replace("2 v", "3 v"),
        6,
    ),
    "one of two copies": (
        PREMISE + PREMISE + INDEX,
        PREMISE + PREMISE,
        PREMISE.replace("2", "3") + PREMISE,
        2,
    ),
    "name in use": (REGRET, r"\log K", r"\log n", 4),
    "name in use in the prose": ("There are $m$ arms.\n" + REGRET, r"\log K", r"\log m", 5),
    "renamed in part": (REGRET, "2 n", "2 m", "}_n", "}_m", 4),
    "renamed in one formula of a later section": (SECTIONS, r"3 \eta", r"3 \beta", 8),
    "renamed where it is still in use later": (
        SECTIONS,
        r"\eta > 1",
        r"\beta > 1",
        r"\eta^2",
        r"\beta^2",
        5,
        6,
    ),
    "two names made one": (
        r"\[ \oops{u} \le p \] and \[ \oops{w} \le q \]",
        " p ",
        " r ",
        " q ",
        " r ",
        1,
        1,
    ),
    "constant renamed": (r"\[ \oops{u} \le e^t \]", "e^t", "c^t", 1),
    "other numbers": (r"Let $y \in \mathbb{R}$.", "{R}", "{Z}", 1),
    "index captured": (r"\[ \oops{u} = \sum_{i} w_i z_j \]", "{i} w_i", "{j} w_j", 1),
    "proof lost": (SQUARE, "2 a b", "a b + c", 2),
    "new proviso": (r"\[ y + y = 2 y \]", "= 2 y", "= 2 y^2 / y", 1),
    "turned stated": (SQUARE, "Expanding,", "Assume that", "2 a b", "3 a b", 2),
    "assumed in the same edit": (ROOT, "Then", "Let $x = 1$. Then", "= x.", "= x^2.", 2),
    "resting on an edited neighbour": (PREMISE + SEQUEL, "v^2", "v^3", 2, 4),
    "hypothesis deleted": (ROOT, "Let $x > 0$. ", "", 2),
    "hypothesis in words": (ROOT.replace("$x > 0$", "$x$ be positive"), "positive", "real", 2),
    "premise deleted": (PREMISE + SEQUEL, PREMISE, "", 2),
    "skipped": (SQUARE, "Expanding,", "% check: skip", 2),
    "new alarm": (SQUARE, "Expanding,", r"\[ 2 + 2 = 5 \]", 1),
    "another alarm": (r"\[ 2 + 2 = 5 \]", "5", "6", 1),
    "a second alarm": ("\\[ 2 + 2 = 5 \\]\n", "\\]\n\\[ 1", "\\]\n\\[ 2 + 2 = 5 \\]\n\\[ 1", 2),
    "delimiter lost": (INDEX, r"\[ U", "U", 2),
    "both delimiters lost": (INDEX, r"\[ U", "U", r"}}. \]", "}}.", 2),
    "in a dead branch": (INDEX, "The", r"\iffalse The", r"}}. \]", r"}}. \] \fi", 2),
    "verbatim": (INDEX, "The", r"\begin{verbatim} The", r"}}. \]", r"}}. \] \end{verbatim}", 2),
}

HARMLESS = {
    "spaces and sizes": (
        UNREAD,
        r"\le \sum_{i=1}^n",
        "\\leq\n \\displaystyle\\sum\\limits^{n}_{i = 1}\\,",
        "3.",
        "3",
    ),
    "a reason with a relation": (CHAIN, "r(u) + v", r"r(u) + v \quad \text{(since $w = 2$)}"),
    "brackets": (CHAIN, "p(u)", r"p\left( u \right)"),
    "environment": (INDEX, r"\[ U", r"\begin{equation}\label{eq:index} U", r"}}. \]", r"}}, \end{equation}"),
    "display to inline": (INDEX, r"\[ U", "$U", r"}}. \]", "}}$."),
    "proved display to inline": (SQUARE, r"\[ (", "$(", r"b^2. \]", "b^2$."),
    "rows joined": (CHAIN, "\\\\\n  &=", "="),
    "display cut in two": (CHAIN, "\\\\\n  &=", "\\end{align*} and so, as $v > 0$, \\begin{align*} &="),
    "reason in the margin": (
        CHAIN,
        "+ v \\\\",
        "+ v && \\text{(by Jensen)} \\\\",
        r"&\le s",
        r"&\overset{(a)}{\le} s",
    ),
    "macro written out": (MACRO, r"\le \rate", r"\le \frac1n"),
    "row put in": (CHAIN, r"&\le s", "&= v + r(u) \\\\ &\\le s"),
    "row taken out": (CHAIN, "&= r(u) + v \\\\\n", ""),
    "last row taken out": (CHAIN, "\\\\\n  &\\le s(u)", ""),
    "factors reordered": (REGRET, r"2 n \log K", r"2 \log(K) n"),
    "hypothesis turned round": (REGRET, r"n \ge 2", r"2 \le n"),
    "term moved across": (r"One can show that \[ w \le y + z \]", "w \\le y + z", "w - z \\le y"),
    "side of a chain": (CHAIN, "r(u) + v", "v + r(u)"),
    "definition": (INDEX, r"\frac{2 \ln t}{N_a}", r"2 \ln(t) / N_a"),
    "part of an unread formula": (UNREAD, "2 v", r"v \cdot 2"),
    "equal by a hypothesis": (r"Let $y > 0$. One can show that \[ w \le |y| \]", "|y|", "y"),
    "still proved": (SQUARE, "= a^2 + 2 a b + b^2", r"\ge 4 a b"),
    "still proved on another condition": (r"\[ |y| = y, \quad y > 0 \]", "y > 0", r"y \ge 0"),
    "beside an idle index": (r"One can show that \[ w = \sum_{i=1}^n z \]", "w =", "w = 0 +"),
    "renamed": (REGRET, r"\eta", r"\gamma", "$f$", "$g$", "(f)", "(g)"),
    "renamed in one section": (SECTIONS, r"\eta > 0", r"\gamma > 0", r"\le \eta.", r"\le \gamma."),
    "renamed with its hat": (INDEX + r"So $\mu_a > 0$.", r"\mu", r"\theta"),
    "renamed with its proviso": (r"\[ \ln y \le y - 1 \]", " y", " z"),
    "renamed alarm": ("% check: strict\n\\[ y + y = 3 y \\]", " y", " z"),
    "index renamed": (UNREAD + "Let $i > 0$.", "{i=1}", "{k=1}", "w_i", "w_k"),
    "moved": (UNREAD + INDEX + "\\[ 2 + 2 = 5 \\]", UNREAD, "", "5 \\]", "5 \\]" + UNREAD),
    "premise moved": (PREMISE + SEQUEL, PREMISE + SEQUEL, SEQUEL + PREMISE),
    "premise rewritten": (PREMISE + SEQUEL, r"u \le v^2", r"u \le v \cdot v"),
    "deleted": (UNREAD + INDEX, UNREAD, ""),
    "commented out": (UNREAD, r"\[ \oops", r"% \[ \oops"),
    "theorem deleted": (REGRET, REGRET, ""),
    "new formulas": (INDEX, "The index", UNREAD + "Let $t > 1$. The index"),
    "new hypothesis": (REGRET, "With", "Suppose that $K > 1$. With"),
    "copied upwards": (SQUARE + INDEX, SQUARE, SQUARE + SQUARE),
    "prose": (
        REGRET + "Here $K$ counts arms.",
        "With",
        "Then, with",
        "$K$ counts",
        "$K + 0$ is the number of",
    ),
}


def planted(project, case):
    notes, *edits = (each for each in case if isinstance(each, str))
    project.lock({"notes.tex": notes + SURE})
    project.edit("notes.tex", *edits)
    return [each for each in case if isinstance(each, int)]


@pytest.mark.parametrize("case", HARMFUL.values(), ids=HARMFUL)
def test_a_harmful_change_fails(project, case):
    assert planted(project, case) == project.failures()
    assert all(step["regression"] for step in project.failed)


@pytest.mark.parametrize(
    "kind",
    [
        *("side of a chain", "macro", "condition lost", "condition gained", "sign lost in a line"),
        *("relation lost by a theorem", "word lost by a theorem", "hypothesis moved past its theorem"),
        *("assumed in the same edit", "premise deleted", "new alarm", "another alarm", "delimiter lost"),
    ],
)
def test_it_fails_until_it_is_accepted_itself(project, kind):
    lines = planted(project, HARMFUL[kind])
    project.edit("notes.tex", SURE, SURE + "\n\\section{Last}\n\\[ 7 + 7 = 15 \\]")
    *_, last = project.failures()
    assert project.run("lock", "--accept", f"notes.tex:{last}") == 0
    assert "still fails" in project.out
    assert project.failures() == lines
    assert project.run("lock", *(f"--accept=notes.tex:{line}" for line in lines)) == 0
    assert project.failures() == []


@pytest.mark.parametrize("case", HARMLESS.values(), ids=HARMLESS)
def test_a_harmless_change_passes(project, case):
    notes, *edits = case
    project.lock({"notes.tex": notes + SURE})
    project.edit("notes.tex", *edits)
    assert project.failures() == []
