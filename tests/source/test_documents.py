"""From files to formulas: macros, includes, places and limits."""

import pytest

from chalkcheck.messages import InputError
from chalkcheck.read.source import files, tree
from chalkcheck.read.source.document import read_document
from chalkcheck.read.source.tree import Kind


@pytest.fixture
def read(tmp_path):
    def read(text, name="notes.tex", **others):
        root = tmp_path / "course"
        for file, content in {name: text, **others}.items():
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        read.project = read_document(root / name, [], root)
        return read.project

    return read


def formulas(passages):
    return list(tree.formulas(*passages.children))


def texts(passages):
    return [formula.text.replace(" ", "") for formula in formulas(passages)]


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
    ],
)
def test_macros(read, definitions, call, expansion):
    assert texts(read(f"{definitions}\n${call}$")) == [expansion]


def test_macros_may_wrap_environments(read):
    passages = read(
        r"\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}\be a \ee"
        r"\newcommand{\al}[1]{\begin{align*}#1\end{align*}}\al{b}"
        r"\newenvironment{calc}{\[}{\]}\begin{calc}c\end{calc}"
        r"\newtheorem{hilfssatz}{Lemma}\begin{hilfssatz}\label{h}\end{hilfssatz}"
    )
    assert texts(passages) == ["a", "b", "c"]
    assert all(formula.displayed for formula in formulas(passages))
    assert [(each.kind, each.label) for each in passages.children[1:]] == [(Kind.THEOREM, "h")]


def test_a_sign_has_the_line_on_which_it_was_written(read):
    (formula,) = formulas(
        read(
            "\\def\\same{\n=}\\def\\wrap#1{\\[#1\\]}\n\\wrap{a % = no\n\\same b\n\n< c}".replace("\n\n", "\n")
        )
    )
    assert [formula.locate(formula.text.index(sign)).line for sign in "=<"] == [4, 5]


def test_comments_and_code_are_left_alone(read):
    latex = r"""% $a$
\verb|$b$| \begin{verbatim} $c$ \end{verbatim} \iffalse $d$ \fi \url{x.org/%20} $e$ costs \$5 or \$6
\begin{comment}
$f$
\end{comment}"""
    assert texts(read(latex)) == ["e"]
    markdown = "---\nt: $a$\n---\n`$b$` <!-- $c$ -->\n```\n$d$\n```\n\n    $f$\n\n5% of $5 or $6 is $e$\n"
    assert texts(read(markdown, "notes.md")) == ["e"]


def test_markdown_displays(read):
    text = "$$\na\n=\nb\n$$ {#eq-one}\n\n> $$c\n> < d$$\n\n```math\ne\n```\n"
    text += "\\[f\\] \\(g\\)\n\\begin{align}h\\end{align}"
    passages = read(text, "notes.qmd")
    assert texts(passages) == ["a=b", "c<d", "e", "f", "g", "h"]
    first = formulas(passages)[0]
    assert (first.label, first.locate(first.text.index("=")).line) == ("eq-one", 3)


def test_markdown_structure(read):
    text = "# A\n\n::: {#thm-x}\n$a$\n:::\n\n**Proof.** $b$\n\n<!-- check: assume x > 0 -->\n## B\n"
    (chapter,) = read(text, "notes.md").children
    theorem, _, comment, section = chapter.children
    assert (theorem.label, comment.inlines[0].text, section.level) == ("thm-x", "x > 0", 1)


def test_includes_keep_their_own_places(read):
    others = {"mine.sty": r"\def\x{y}", "parts/one.tex": "\n$\\x$"}
    (formula,) = formulas(read(r"\usepackage{amsmath,mine}\input{parts/one}\include{lost}", **others))
    assert (formula.text, formula.place.line) == ("y", 2)
    assert formula.place.file.endswith("one.tex")
    assert [path.name for path in read.project.included] == ["one.tex"]
    assert "lost.tex" in [path.name for path in read.project.files]
    assert ["lost" in warning.text for warning in read.project.warnings] == [True]


def test_a_chapter_has_the_macros_of_its_root(read):
    main = r"\input{defs}\begin{document}$m$\input{parts/one}\end{document}"
    others = {"main.tex": main, "defs.tex": r"\def\x{y}"}
    assert texts(read("% !TeX root = ../main.tex\n$\\x$", "parts/one.tex", **others)) == ["y"]


def test_nothing_outside_the_project_is_read(read, tmp_path):
    (tmp_path / "private.tex").write_text("$secret$")
    (tmp_path / "course").mkdir()
    (tmp_path / "course/link.tex").symlink_to(tmp_path / "private.tex")
    assert texts(read(rf"\input{{../private}}\input{{{tmp_path}/private}}\input{{link}}$x$")) == ["x"]
    assert len(read.project.warnings) == 3


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
def test_files_as_people_save_them(read, name):
    text = "Café: let $x > 0$.\n\n$$ a\n= b $$\n"

    def seen(content):
        return [(each.text.split(), each.place.end_line) for each in formulas(read(content, name))]

    saved = [
        text.encode("utf-8-sig"),
        text.encode("latin-1"),
        text.replace("\n", "\r\n"),
        text.replace(" ", "\xa0"),
    ]
    assert all(seen(content) == seen(text) for content in saved)
    with pytest.raises(InputError, match="UTF-16"):
        read(text.encode("utf-16"), name)


@pytest.mark.parametrize(
    ("comment", "advice"),
    [
        ("check: asume x > 0", "did you mean 'check: assume'"),
        ("chek: strict", "did you mean 'check: strict'"),
        ("Check: strcit", "did you mean 'check: strict'"),
        ("check skip", "did you mean 'check: skip'"),
        ("check: suppose x > 0", "write 'check: assume'"),
        ("check: assume", "needs an assumption"),
    ],
)
def test_a_mistyped_comment_is_an_error(read, comment, advice):
    with pytest.raises(InputError, match=f"notes.tex:2: .*{advice}"):
        read(f"\n% {comment}\n")


def test_an_authors_note_to_self_is_no_error(read):
    assert texts(read("% check this constant\n% check: is this right?\n$x$")) == ["x"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\a}$\a$", "macro expansion"),
        (r"\def\a{\b\b}\def\b{x\a}$\a$", "macro expansion"),
        (r"\def\a#1{\a{#1#1}}$\a x$", "macro expansion"),
        (r"\def\a{\csname\a\endcsname}\a", "nesting"),
        (r"\input{notes}", "include cycle"),
    ],
)
def test_endless_input_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_huge_document_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        read(r"\input{a}\input{a}", **{"a.tex": "x" * 60})


def test_a_formula_that_is_never_closed_costs_only_its_paragraph(read):
    assert [(each.text.strip(), each.closed) for each in formulas(read("$a = b\n\n$c$"))] == [
        ("a = b", False),
        ("c", True),
    ]
