"""No mathematics is dropped in silence, and a slip in the markup costs only what stands near it."""

import random
import re

import pytest
from fuzz_sources import FORMULAS, damaged, unaccounted

from chalkcheck.messages import InputError


@pytest.mark.parametrize("suffix", [".tex", ".md"])
def test_each_delimiter_is_read_left_alone_or_named(read, suffix):
    chance, documents = random.Random(1), 0
    for _ in range(150):
        text = damaged(chance, suffix)
        try:
            notes = read(text, f"notes{suffix}")
        except InputError:
            continue
        documents += 1
        assert not unaccounted(text, notes.document), text
    assert documents > 100


@pytest.mark.parametrize("text", [r"\def\a${} \a$", r"\def\a#1${#1} \a x$", r"\def\a#1\]{} \a x\]"])
def test_a_delimiter_that_a_macro_takes_is_left_alone(read, text):
    assert not unaccounted(text, read(text, "notes.tex").document)


# Sound markup, with X for a formula that is to be read, and Y for one that is not.
SOUND = {
    "notes.tex": [
        *("so X and X.", "% Y", r"\iffalse Y\else X\fi", r"\verb|$| X \$5", r"\todo{Y} a\footnote{X}"),
        *(r"\begin{proof}X\end{proof}", r"\begin{itemize}\item X\end{itemize}", r"\newcommand{\unused}{Y}"),
        *("\\begin{verbatim}\nY\n\\end{verbatim}", r"\begin{tikzpicture}Y\end{tikzpicture}"),
    ],
    "notes.md": [
        *("so X and X.", "<!-- Y -->", "`Y` and X", "It costs $5 or $6, so X", "- X\n- X", "> X", "# On X"),
        *("```python\nY\n```", "```{note}\nX\n```", "::: {.proof}\nX\n:::", "!!! note\n    X\n\nso"),
    ],
}


@pytest.mark.parametrize("name", SOUND)
def test_sound_markup_is_read_in_full_and_without_a_warning(read, name):
    chance, delimiters = random.Random(2), ["$%s$", "$$%s$$", r"\(%s\)", r"\[%s\]"]
    for _ in range(40):
        plan = "\n\n".join(chance.choices(SOUND[name], k=8))
        text = re.sub("[XY]", lambda slot: chance.choice(delimiters) % f"{slot[0]}={slot.start()}", plan)
        notes = read(text, name)
        assert (notes.texts, notes.warnings) == (re.findall(r"X=\d+", text), []), text
        assert all(notes.left_alone(each) for each in re.findall(r"Y=\d+", text)), text


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
@pytest.mark.parametrize("formula", FORMULAS)
def test_a_lost_delimiter_is_named_and_costs_only_its_formula(read, name, formula):
    opener, closer = formula.replace("&", "").split("a=b")
    slips = {f"{opener}a=b", f"a=b{closer}"} | ({f"{opener}a=b$"} if opener == "$$" else set())
    for slip in slips:
        for later in FORMULAS:
            others = [re.sub("a&?=b", relation, later) for relation in ("a=c", "a=d")]
            notes = read(f"We get {slip} here.\n\n{others[0]}\n\nand\n\n{others[1]}", name)
            assert notes.texts[-2:] == ["a=c", "a=d"], (slip, later)
            assert notes.warnings and all(line <= 3 for line, _ in notes.warnings), (slip, later)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"Let $x > 0 and $y$. Then \[a=b\] for $c$."),
        ("a.tex", r"So \[x = y and \[a=b\] for $c$."),
        ("a.tex", "\\iffalse old\n\n\\[a=b\\] $c$"),
        ("a.tex", "\\begin{verbatim}\nold\n\n\\[a=b\\]\n\\begin{verbatim}\n$x$\n\\end{verbatim} $c$"),
        ("a.tex", r"\begin{tikzpicture} \[a=b\] \begin{tikzpicture}$x$\end{tikzpicture} $c$"),
        ("a.tex", r"\begin{comment} \[a=b\] $c$"),
        ("a.tex", r"\begin{proof} \[a=b\] \section{A} $c$"),
        ("a.md", "Let $x > 0 and $y$. Then $$a=b$$ for $c$."),
        ("a.md", "$$x=y\nso we get\n$$a=b$$\nfor $c$"),
        ("a.md", "$$\nx=y\n\n$$\na=b\n$$\n\n$c$"),
        ("a.md", "```python\nx=1\n``\n\n$$a=b$$\n\n$c$"),
        ("a.md", "```python\nx=1\n\n$$a=b$$\n\n```python\n'$x$'\n```\n$c$"),
        ("a.md", "<!-- old\n\n$$a=b$$ $c$"),
        ("a.md", "```{math}\nx=y\n\n$$a=b$$ $c$"),
    ],
)
def test_what_is_left_open_hides_nothing(read, name, text):
    notes = read(text, name)
    assert (notes.texts[-2:], [line for line, _ in notes.warnings]) == (["a=b", "c"], [1])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\lstinline[language=R]{d$x} \[a=b\] \lstinline|d$y| \mintinline{r}{d$z}"),
        ("a.tex", r"\newcommand{\code}[1]{\lstinline{#1}}\code{d$x} \[a=b\] \code{d$y}"),
        ("a.tex", r"\newcommand{\bt}{\begin{tikzpicture}} \[a=b\] \begin{tikzpicture}\end{tikzpicture}"),
        ("a.tex", "\\newenvironment{c}{%\n\\begin{lstlisting}\n}{%\n\\end{lstlisting}}\\[a=b\\]"),
        ("a.md", "It costs $5.\n$$a=b$$\nor $ more"),
        ("a.md", "From $5 to $10, as $a=b$ says, or US$20."),
        ("a.md", "\\[a" + " " * 6000 + "=b\\]"),
    ],
    ids=lambda text: text[:20],
)
def test_a_dollar_sign_that_is_no_delimiter_hides_nothing(read, name, text):
    notes = read(text, name)
    assert (notes.texts, notes.warnings) == (["a=b"], [])
