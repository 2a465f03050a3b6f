"""Feed the readers of LaTeX, Markdown, notebooks and settings with damaged documents.

    python benchmarks/fuzz_sources.py [FILE...] [--seconds 300] [--seed 0]

It reports each crash, each input that takes over two seconds, and each delimiter of mathematics that is
neither read, left alone nor named in a warning. Inputs are made of the pieces below and of the files.
"""

import argparse
import json
import random
import re
import sys
import tempfile
import time
import traceback
from pathlib import Path

from chalkcheck.messages import InputError
from chalkcheck.read.source.document import read_document
from chalkcheck.read.source.tree import Math, Paragraph, Tombstone

FORMULAS = ["$a=b$", "$$a=b$$", r"\[a=b\]", r"\(a=b\)", "$$\na=b\n$$", "\\begin{align}\na&=b\n\\end{align}"]
COMMON = [*FORMULAS, *FORMULAS, " so we get ", "\n", "\n", "\n\n", "\n\n", " ", "x", "1", "=", "é", "\t"]
_COMMON = r"$ $$ \[ \] \( \) { } [ ] $5 \$ % \\ # #1 & , \begin{align} \end{align} \text{ \label{ \iffalse"
_LATEX = r"""\if0 \iftrue \else \or \fi \ifx \ifnum \ifcase \ifdim \ifsol \newif \unless \ifthenelse{ \equal{
\iftoggle{t} \not \def\a \def\a#1 \a \a{ \b \let\b \edef\b \gdef \global \newcommand{\a}[1]{ \newcommand{\b}{}
\NewDocumentCommand\a{som} \expandafter \csname \endcsname \the \numexpr \newcounter{c} \setcounter{c}{
\value{c} \newcount \advance \foreach \forcsvlist \detokenize{ \@ifnextchar \ensuremath{ \newenvironment{e}
\NewEnviron{e} \BODY \begin{e} \end{e} \begin \end \newtheorem{e} \excludecomment{e} \comment \begin{comment}
\end{comment} \begin{verbatim} \end{verbatim} \verb| | \lstinline[a]{ \url{ \begin{tikzpicture} \begin{proof}
\end{tikzpicture} \end{proof} \begin{itemize} \item \end{itemize} \begin{tabular} \end{tabular} \begin{frame}
\end{frame} \section{ \paragraph{ \footnote{ \caption{ \cite{ \ref{ \todo{ \" \qed < > \input{ \usepackage{
\usepackage{physics} \dv \mbox{\boldmath \documentclass \begin{document} \end{document} \endinput"""
_LINES = """```;````;~~~;```python;```{math};```{note};```{proof};```{proof-end};:::;::: {.lemma};:::{math};\
---;:label: ;> ;> [!proof] ;- ;1. ;# ;    ;!!! note ;=== "a";|a|b|\n|-|-|;===;[^1]: ;: """
_MARKUP = r"""` `` * _ | <!-- --> %% <pre> </pre> <div> </div> ]( ) ^[ @eq-a {math}` {eq}` &lt; \\[ \\]
\def\a{ \a {#eq-a}"""
_SETTINGS = """macros;: ;= ;{;};[;];,;";';`;\n;  ;- ;a;\\;#1;1;&a ;*a;? ;<script>;</script>;//;/*;math:;\
\\def\\a;include-in-header: ;notes.md;!x """
COMMON += _COMMON.split()
LATEX, SETTINGS = _LATEX.split(), _SETTINGS.split(";")
MARKDOWN = [*(f"\n{line}" for line in _LINES.split(";")), *_MARKUP.split()]
DELIMITER = re.compile(r"(\$|\\[][()]|\\begin\{align\})|\\.")


def read_in(nodes):
    for node in nodes:
        inlines = node.inlines if isinstance(node, Paragraph) else getattr(node, "title", ())
        yield from (each for each in inlines if isinstance(each, Math | Tombstone))
        yield from read_in(getattr(node, "children", ()))


def unaccounted(text, document):
    """The line and column of each delimiter that is neither read, left alone nor on a line with a warning."""
    places = [each.place for each in (*read_in(document.children), *document.left_alone)]
    warned = {warning.line for warning in document.warnings}
    return [
        (number, found.start() + 1)
        for number, line in enumerate(text.split("\n"), 1)
        for found in DELIMITER.finditer(line)
        if found[1] and number not in warned
        if not any(
            (p.line, p.column) <= (number, found.start() + 1) < (p.end_line, p.end_column) for p in places
        )
    ]


def damaged(chance, suffix, samples=()):
    """A short document of that format."""
    own = LATEX if suffix == ".tex" else MARKDOWN
    pieces = [chance.choice(chance.choice([COMMON, own])) for _ in range(chance.randint(1, 40))]
    if samples and chance.random() < 0.5:
        sample = chance.choice(samples)
        start = chance.randrange(len(sample))
        passage = [sample[at : at + 60] for at in range(start, start + 1500, 60)]
        for piece in pieces[:5]:
            passage.insert(chance.randrange(len(passage)), piece)
        return "".join(passage)
    return "".join(pieces)


def trial(chance, folder, samples):
    """An input, and what is wrong with its reading."""
    suffix = chance.choice([".tex", ".tex", ".tex", ".md", ".md", ".qmd", ".ipynb"])
    text, preambles = damaged(chance, suffix, samples), []
    if suffix == ".ipynb":
        text = json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(keepends=True)}]})
        cut = chance.randrange(4 * len(text))
        text = text[:cut] + text[cut + 1 :]
    elif suffix == ".qmd":
        preambles = [folder / f"settings{chance.choice(['.yml', '.html', '.js'])}"]
        preambles[0].write_text("".join(chance.choices(SETTINGS, k=25)), "utf-8")
    (path := folder / f"notes{suffix}").write_text(text, "utf-8")
    shown, start = [text, *(each.read_text("utf-8") for each in preambles)], time.process_time()
    try:
        document = read_document(path, preambles)
        lost = [] if suffix == ".ipynb" else unaccounted(text, document)
    except InputError:
        lost = []
    except Exception:
        return suffix, shown, traceback.format_exc(limit=-2)
    return suffix, shown, "slow" if time.process_time() - start > 2 else f"dropped at {lost}" if lost else ""


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    samples = [file.read_text("utf-8") for file in arguments.files]
    chance, end = random.Random(arguments.seed), time.monotonic() + arguments.seconds
    count = faults = 0
    with tempfile.TemporaryDirectory() as folder:
        while time.monotonic() < end:
            suffix, shown, fault = trial(chance, Path(folder), samples)
            count, faults = count + 1, faults + bool(fault)
            if fault:
                print(f"{suffix} {shown!r}\n  {fault}", flush=True)
    print(f"{faults} faults in {count:,} inputs")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
