"""The shape of the tree, for LaTeX and for the dialects of Markdown."""

import json

import pytest

from chalkcheck.messages import InputError
from chalkcheck.read.source.tree import Block, Comment, Item, Math, Paragraph, Ref, Section, Text


def shape(node):
    """A node in one line."""
    match node:
        case tuple():
            return "".join(map(shape, node))
        case Text():
            return node.text
        case Math():
            mark = "$$" if node.displayed else "$"
            return mark + "".join(node.text.split()) + mark + (node.label and f"#{node.label}")
        case Ref():
            return f"@{','.join(node.labels)}"
        case Comment():
            return f"%{node.verb} {node.text}%"
        case Paragraph():
            return f"<{shape(node.inlines)}>"
        case Item():
            return f"item({shape(node.children)})"
        case Block() | Section():
            name = node.kind if isinstance(node, Block) else f"h{node.level}"
            return f"{name}[{shape(node.title)}{node.label and '#' + node.label}]({shape(node.children)})"
    return "∎"


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        (r"\section{On $x$}\label{s} A \subsection*{B} C \section{D}", "h1[On $x$#s](<A>h2[B](<C>))h1[D]()"),
        (r"\begin{lemma}[H\"older]\label{l} A \[b\] c\end{lemma}", "theorem[Hölder#l](<A $$b$$ c>)"),
        (
            r"\begin{proof}[Proof of \cref{l}] By~\cite[p.~2]{k}. \qed\end{proof}",
            "proof[Proof of @l](<By [cite]. ∎>)",
        ),
        (
            r"\begin{enumerate}[(a)]\item<2-> A \item[Case $n$] \emph{B}\end{enumerate} C",
            "item(<A>)item(<Case $n$. B>)<C>",
        ),
        (r"\paragraph{Noise} Let\footnote{Or $y$.} $x$ be.", "<Noise. Let $x$ be.><Or $y$.>"),
        (r"\begin{tabular}{c|c} A & $b$ \\ C\end{tabular}\caption{D}", "<A><$b$><C><D>"),
        (r"\begin{algorithmic}[1]\For{$t$} \State $x$ \EndFor\end{algorithmic}", "<For $t$><$x$>"),
        (r"\begin{frame}[t]{T} \only<2>{A} \end{frame} B", "h9[T](<A>)<B>"),
        (
            r"\documentclass{beamer}\frame{\frametitle{T}\begin{block}{Lemma 1} A\end{block}}",
            "h9[T](theorem[Lemma 1](<A>))",
        ),
        (r"A \eq{x &= y^2} \eql{k}{x \le y} B", "<A $$x&=y^2$$ $$x\\ley$$ B>"),
        (r"\beq x = \frac12 \eeq A \begin{mine} x = y^2 \end{mine}", "<$$x=\\frac12$$ A $$x=y^2$$>"),
        (r"\texttt{x = y^2} \code{n_1 = 2} \wrap{so $x = y^2$}", "<x = y^2 n_1 = 2 so $x=y^2$>"),
        (r"$a$ = $b$ < $c$, and $d$ - $e$", "<$a=b<c$, and $d$ - $e$>"),
        ("A\\vspace{1em} % check: assume x > 0\n\n\\verb|$| \\url{a%b} \\$5", "<A %assume x > 0%><$5>"),
    ],
)
def test_latex(read, text, tree):
    notes = read(text)
    assert (shape(notes.nodes), notes.warnings) == (tree, [])


@pytest.mark.parametrize(
    ("name", "text", "tree"),
    [
        (
            "a.md",
            "# On $x$ {#s}\n**Proof.** A\n\nB\n---\n- c\n  - d\n\ne",
            "h0[On $x$#s](<Proof. A>h1[B](item(<c>item(<d>))<e>))",
        ),
        ("a.md", "$$\na\n=\n- b\n> c\n$$ {#eq-one}\n\nsee @eq-one", "<$$a=-b>c$$#eq-one><see @eq-one>"),
        ("a.md", "$$\na\n~~~~~~\nb\n$$\n\n$c$", "<$$a~~~~~~b$$><$c$>"),
        (
            "a.md",
            "\\[f\\] \\(g\\) $`h`$\n\\begin{align}i\\end{align}\n```math\ne\n```",
            "<$$f$$ $g$ $h$ $$i$$ $$e$$>",
        ),
        ("a.md", "---\nt: $a$\n---\n`$b$` <!-- $c$ -->\n```\n$d$\n```\n\n    $f$\n\n$ e $", "<$e$>"),
        (
            "a.md",
            "5% of $5 or $6 is $e$, or 3$ + $4 = $7, in $HOME",
            "<5% of $5 or $6 is $e$, or 3$ + $4 = $7, in $HOME>",
        ),
        ("a.md", "$a$$b$ and $2$nd, $$c \\text{ if $d$}$$", "<$a$$b$ and $2$nd, $$c\\text{if$d$}$$>"),
        ("a.md", "| $a$ | $5 |\n|---|---|\n| $|b|$ | $6 |", "<$a$><$5><$|b|$><$6>"),
        (
            "a.md",
            "> [!lemma] T\n> > [!proof]-\n> > $$\n> > 5\n> > > 3\n> > $$\n\nA",
            "theorem[T](proof[](<$$5>3$$>))<A>",
        ),
        (
            "a.md",
            '!!! lemma "T"\n\n    $a$\n\n=== "Tab"\n\n    $b$\n\n\n    $c$',
            "theorem[T](<$a$>)<Tab.><$b$><$c$>",
        ),
        ("a.md", "```{prf:lemma} T\n:label: l\n\n- $a$\n```\n{prf:ref}`l`", "theorem[T#l](item(<$a$>))<@l>"),
        (
            "a.md",
            "````{solution} e\n```{math}\n---\nlabel: m\n---\na\n```\n```python\n$b$\n```\n````",
            "proof[e](<$$a$$#m>)",
        ),
        ("a.md", ":::{note}\n{math}`a`\n:::\n\n:::{math}\nb\n\nc\n:::\n% $d$", "<$a$><$$b$$$$c$$>"),
        (
            "a.md",
            "```{solution-start} e\n```\n$$a$$ (m)\n```{solution-end}\n```\nB",
            "proof[e](<$$a$$#m>)<B>",
        ),
        ("a.md", "```{code-cell} ipython3\nf('$a$')\n```\n[^1]: A\n\n    $b$", "<A><$b$>"),
        (
            "a.md",
            '<div class="proof">\n$a$ &lt; <b>B</b>\n</div>\n{% math %}c{% endmath %}',
            "proof[](<$a$ < B>)<$$c$$>",
        ),
        (
            "a.qmd",
            "::: {#thm-x}\n## T\n::: {.callout-tip}\n$a$\n:::\n:::\n```{r}\nd$x; d$y\n```",
            "theorem[T#thm-x](<$a$>)",
        ),
        (
            "a.Rmd",
            '```{theorem, py, name="T"}\n$$a (\\#eq:b)$$\n```\n\\@ref(thm:py)',
            "theorem[T#py](<$$a\\label{eq:b}$$>)<@py>",
        ),
        ("a.md", "> ```{math}\n> a\n> > b\n> ```", "<$$a>b$$>"),
        ("a.Rmd", "Let^[Or $[y]$.] df$x and df$y be $z$.", "<Let df$x and df$y be $z$.><Or $[y]$.>"),
        ("a.Rmd", "$x = `r d$x`$ (see @eq-a)", "<$x=`rd$x`$ (see @eq-a)>"),
        (
            "a.md",
            "$\\def\\a{1}$\n\\newcommand{\\b}[1]{\n#1_2}\n$\\a\\b x$ <!-- check: strict -->",
            "<$1x_2$ %strict %>",
        ),
    ],
)
def test_markdown(read, name, text, tree):
    notes = read(text, name)
    assert (shape(notes.nodes), notes.warnings) == (tree, [])


def span(place):
    return place.line, place.column, place.end_line, place.end_column


def test_spans_within_containers(read):
    (item,) = read("- Let\n  > so  we get $$a\n  > \\le b$$", "notes.md").nodes
    text, formula = item.children[0].inlines
    assert span(text.locate(text.text.index("we"))) == (2, 9, 2, 11)
    assert span(formula.place) == (2, 16, 3, 12)
    assert span(formula.locate(formula.text.index(r"\le"))) == (3, 5, 3, 8)


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook_has_the_places_of_its_json(read, indent):
    cells = [
        {"cell_type": "code", "source": ["open('$x$')"], "outputs": [{"text": "$y$"}]},
        {"cell_type": "markdown", "source": "```\nopen"},
        {"cell_type": "markdown", "source": ['"𝑥" é\n', "$$\\frac12\n", "< 1$$"]},
    ]
    notes = read(json.dumps({"cells": cells, "nbformat": 4}, indent=indent), "notes.ipynb")
    (formula,) = notes.formulas
    signs = [formula.locate(formula.text.index(sign)) for sign in (r"\frac", "<")]
    assert [each.source[each.column - 1 : each.end_column - 1] for each in signs] == [r"\\frac", "<"]
    assert (formula.typed, notes.warnings) == ("\\frac12\n< 1", [])


@pytest.mark.parametrize("text", ["{", "[]", '{"worksheets": []}', '{"cells": [{"source": 1}]}'])
def test_a_broken_notebook_is_refused(read, text):
    with pytest.raises(InputError, match="notebook"):
        read(text, "notes.ipynb")
