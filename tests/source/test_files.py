"""Includes, preambles, the settings of sites, and files as people save them."""

import pytest

from chalkcheck.messages import InputError
from chalkcheck.read.source import files


def test_includes_keep_their_own_places(read):
    others = {"mine.sty": r"\def\x{y}", "parts/one.tex": "\n$\\x$"}
    notes = read(r"\usepackage{amsmath,mine}\input{parts/one}\include{lost}\input xy", others=others)
    (formula,) = notes.formulas
    assert (formula.text, formula.place.line) == ("y", 2)
    assert formula.place.file.endswith("one.tex")
    assert [path.name for path in notes.document.included] == ["one.tex"]
    assert "lost.tex" in [path.name for path in notes.document.files]
    assert [each.name for each in notes.document.missing] == ["lost"]
    assert notes.warnings == [(1, "the included file 'lost' was not found")]


def test_an_included_document_ends_only_itself(read):
    figure = r"\documentclass{standalone}\title{$t$}\begin{document}$b$\end{document}$u$"
    assert read(r"$a$\input{figure}$c$", others={"figure.tex": figure}).texts == ["a", "b", "c"]
    others = {"head.tex": r"\documentclass{article}\title{$t$}\begin{document}"}
    assert read(r"\input{head}$a$\end{document}$u$", others=others).texts == ["a"]


def test_a_chapter_has_the_macros_that_its_root_has_made_by_then(read):
    main = (
        r"\input{defs}\begin{document}$m$\input{gone}\input{zero}\input{parts/one}\def\x{late}\end{document}"
    )
    others = {"main.tex": main, "defs.tex": r"\def\x{y}", "zero.tex": r"\def\z{w} $n$"}
    notes = read("% !TeX root = ../main.tex\n$\\x\\z$", "parts/one.tex", others)
    assert (notes.texts, notes.warnings, notes.document.included) == (["yw"], [], ())
    assert read(r"$\x$", "other.tex", others, preamble="main.tex").texts == ["y"]


@pytest.mark.parametrize(
    "include", [r"\input{parts/one}", r"\include{./parts/one.tex}", r"\import{parts/}{one}"]
)
def test_a_chapter_finds_the_main_document_that_includes_it(read, include):
    main = r"\documentclass{book}\def\x{%s}\begin{document}%s\end{document}"
    others = {"book.tex": main % ("y", include), "exam.tex": main % ("z", f"%{include}\n")}
    assert read(r"$\x$", "parts/one.tex", others).texts == ["y"]
    assert read(r"$\x$", "parts/two.tex", others).texts == [r"\x"]
    others["exam.tex"] = main % ("z", include)
    assert read(r"$\x$", "parts/one.tex", others).texts == [r"\x"]


def test_a_package_gets_its_options(read):
    style = r"\def\n{1}\DeclareOption{big}{\def\n{2}}\DeclareOption*{\def\n{3}}\ProcessOptions\relax"
    texts = [
        read(rf"\usepackage[{each}]{{mine}}$\n$", others={"mine.sty": style}).texts for each in ("", "big")
    ]
    assert texts == [["1"], ["2"]]


def test_what_a_package_does_for_looks_costs_nothing(read):
    copy = "%% generated with the docstrip utility.\n\\def\\sin{\\qopname}"
    style = r"\def\again{\again}\again \input{size10.clo} \renewenvironment{tabular}{$}{$} \def\x{y}"
    text = r"\usepackage{amsopn,mine}\begin{tabular}{c}$\sin\x$\end{tabular}"
    notes = read(text, others={"amsopn.sty": copy, "mine.sty": style})
    assert (notes.texts, notes.warnings) == ([r"\siny"], [])


def test_nothing_outside_the_project_is_read(read, tmp_path):
    (tmp_path / "private.tex").write_text("$secret$")
    (tmp_path / "course").mkdir()
    (tmp_path / "course/link.tex").symlink_to(tmp_path / "private.tex")
    notes = read(rf"\input{{../private}}\input{{{tmp_path}/private}}\input{{link}}$x$")
    assert (notes.texts, ["outside the project" in text for _, text in notes.warnings]) == (["x"], [True] * 3)


def test_a_sibling_folder_is_read_within_one_repository(read):
    text, others = r"\usepackage{../common/macros}$\half$", {"common/macros.sty": r"\def\half{0.5}"}
    alone = read(text, "notes/main.tex", others, root="notes")
    assert (alone.texts, "outside the project" in alone.warnings[0][1]) == ([r"\half"], True)
    assert read(text, "notes/main.tex", others | {".git/HEAD": ""}, root="notes").texts == ["0.5"]


SCRIPT = r"""window.MathJax = {tex: {inlineMath: [['$', '$']], macros: {
  // RR: "wrong", it's old
  RR: "\\mathbb{R}", made: make("x"), 'ip': ['(#2,#1)', 2, "y"],
}}};"""


@pytest.mark.parametrize(
    "others",
    [
        {
            "_quarto.yml": "format:\n  html:\n    include-in-header:\n      - file: h.html",
            "h.html": f"<script>{SCRIPT}</script>",
        },
        {"_quarto.yml": "html:\n  includes:\n    in-header: h.html", "h.html": f"<script>{SCRIPT}</script>"},
        {"mkdocs.yml": "x: !!python/name:a.b\nextra_javascript: [js/math.js]", "docs/js/math.js": SCRIPT},
        {"_config.yml": "title: A", "_includes/mathjax.html": f"<p>It's</p><script>{SCRIPT}</script>"},
        {"_config.yml": "a:\n  tex:\n    macros:\n      RR: \\mathbb{R}\n      ip: ['(#2,#1)', 2, y]"},
        {"conf.py": "raise SystemExit\nc = {'macros': {'RR': r'\\mathbb{R}', 'ip': ['(#2,#1)', 2, 'y']}}"},
        {"myst.yml": "project:\n  math:\n    '\\RR': '\\mathbb{R}'\n    '\\ip':\n      macro: '(#1,y)'"},
        {
            "_config.yml": "",
            "_includes/head.html": "<div>\n\n    $$\\def\\RR{\\mathbb{R}}\\def\\ip#1{(#1,y)}$$",
        },
        {"_bookdown.yml": "", "index.Rmd": "# A\n\\newcommand{\\RR}{\\mathbb{R}}\n\\def\\ip#1{\n(#1,y)}"},
        {"_metadata.yml": "header-includes: |\n  \\def\\RR{\\mathbb{R}}\n  \\def\\ip#1{(#1,y)}"},
    ],
    ids=lambda others: "+".join(others),
)
def test_a_page_has_the_macros_of_its_site(read, others):
    notes = read(r"$\RR \ip{x} \made$", "docs/page.md", others)
    assert (notes.texts, notes.warnings) == ([r"\mathbb{R}(x,y)\made"], [])


def test_a_jekyll_page_has_the_macros_of_its_own_layout(read):
    layouts = {"_layouts/post.html": f"<script>{SCRIPT}</script>", "_layouts/page.html": "<p></p>"}
    for layout, expected in (("post", r"\mathbb{R}"), ("page", r"\RR")):
        assert read(f"---\nlayout: {layout}\n---\n$\\RR$", "docs/page.md", layouts).texts == [expected]


def test_macros_of_katex_and_of_front_matter(read):
    script = r'render(body, {macros: {"\\sq": String.raw`#1^{\,2}`}})'
    text = "---\nmath:\n  '\\one': '1'\n---\n$\\sq x \\one$"
    assert read(text, "notes.md", {"k.js": script}, preamble="k.js").texts == [r"x^{\,2}1"]


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
def test_files_as_people_save_them(read, name):
    text = "Café: let $x > 0$.\n\n$$ a\n= b $$\n"

    def seen(content):
        return [(each.text.split(), each.place.end_line) for each in read(content, name).formulas]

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
    assert read("% check this constant\n% check: is this right?\n$x$").texts == ["x"]


def test_a_huge_document_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        read(r"\input{a}\input{a}", others={"a.tex": "x" * 60})
