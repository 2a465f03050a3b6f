"""What the tree says of how the notes look in print. The reader's text stays without it."""

import pytest

from chalkcheck.read.source.tree import Item, Look, Text


def texts(nodes):
    return [each for node in nodes for each in node.inlines if isinstance(each, Text)]


def printed(nodes, look):
    return "".join(run.text for text in texts(nodes) for run in text.printed if run.look == look).strip()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.tex", r"A \emph{convex} set is {\bf closed} under \verb|mix|."),
        ("notes.md", "A *convex* set is __closed__ under `mix`."),
    ],
)
def test_emphasis_and_code_are_kept_beside_the_plain_text(read, name, text):
    nodes = read(text, name).nodes
    assert [printed(nodes, look) for look in (Look.ITALIC, Look.BOLD, Look.CODE)] == [
        "convex",
        "closed",
        "mix",
    ]
    assert texts(nodes)[0].text == "A convex set is closed under ."


def test_signs_that_emphasise_nothing_are_printed(read):
    text = "Call step_size with 2 * 3 and *one star."
    assert printed(read(text, "notes.md").nodes, Look.PLAIN) == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "notes.tex",
            r"\begin{enumerate}\item A\begin{itemize}\item B\end{itemize}\item C\item[(x)] D\end{enumerate}",
        ),
        ("notes.md", "1. A\n   - B\n2. C\n"),
    ],
)
def test_items_keep_their_marks(read, name, text):
    items = read(text, name).nodes
    assert [each.mark for each in items] == ["1.", "2.", "(x)"][: len(items)]
    assert [each.mark for each in items[0].children if isinstance(each, Item)] == [""]


def test_cells_know_their_row_and_column(read):
    nodes = read(r"\begin{tabular}{ll} a & b \\ & d \end{tabular} After\footnote{Note.}").nodes
    assert [each.cell and each.cell[1:] for each in nodes] == [(0, 0), (0, 1), (1, 1), None, None]
    assert [each.note for each in nodes] == [False, False, False, False, True]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.tex", r"\documentclass{article}\title[Short]{On means}\begin{document}\end{document}"),
        ("notes.qmd", '---\ntitle: "On means"  # a draft\n---\n'),
    ],
)
def test_the_title_is_kept(read, name, text):
    assert read(text, name).document.title == "On means"
