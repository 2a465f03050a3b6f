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
from chalkcheck.read.source.tree import formulas

FORMULAS = ["$a=b$", "$$a=b$$", r"\[a=b\]", r"\(a=b\)", "$$\na=b\n$$", "\\begin{align}\na&=b\n\\end{align}"]
COMMON = [*FORMULAS, *FORMULAS, " so we get ", "\n", "\n", "\n\n", "\n\n", " ", "x", "1", "=", "é", "\t"]
COMMON += [
    r"$",
    r"$$",
    r"\[",
    r"\]",
    r"\(",
    r"\)",
    r"{",
    r"}",
    r"[",
    r"]",
    r"$5",
    r"\$",
    r"%",
    r"\\",
    r"#",
    r"#1",
    r"&",
    r",",
    r"\begin{align}",
    r"\end{align}",
    r"\text{",
    r"\label{",
    r"\iffalse",
    r"\fi",
]
LATEX = [
    r"\if0",
    r"\iftrue",
    r"\else",
    r"\or",
    r"\ifx",
    r"\ifnum",
    r"\ifcase",
    r"\ifdim",
    r"\ifsol",
    r"\newif",
    r"\unless",
    r"\ifthenelse{",
    r"\equal{",
    r"\iftoggle{t}",
    r"\not",
    r"\def\a",
    r"\def\a#1",
    r"\a",
    r"\a{",
    r"\b",
    r"\let\b",
    r"\edef\b",
    r"\gdef",
    r"\global",
    r"\newcommand{\a}[1]{",
    r"\newcommand{\b}{}",
    r"\NewDocumentCommand\a{som}",
    r"\expandafter",
    r"\csname",
    r"\endcsname",
    r"\the",
    r"\numexpr",
    r"\newcounter{c}",
    r"\setcounter{c}{",
    r"\value{c}",
    r"\newcount",
    r"\advance",
    r"\foreach",
    r"\forcsvlist",
    r"\detokenize{",
    r"\@ifnextchar",
    r"\ensuremath{",
    r"\newenvironment{e}",
    r"\NewEnviron{e}",
    r"\BODY",
    r"\begin{e}",
    r"\end{e}",
    r"\begin",
    r"\end",
    r"\newtheorem{e}",
    r"\excludecomment{e}",
    r"\comment",
    r"\begin{comment}",
    r"\end{comment}",
    r"\begin{verbatim}",
    r"\end{verbatim}",
    r"\verb|",
    r"|",
    r"\lstinline[a]{",
    r"\url{",
    r"\begin{tikzpicture}",
    r"\end{tikzpicture}",
    r"\begin{proof}",
    r"\end{proof}",
    r"\begin{itemize}",
    r"\item",
    r"\end{itemize}",
    r"\begin{tabular}",
    r"\end{tabular}",
    r"\begin{frame}",
    r"\end{frame}",
    r"\section{",
    r"\paragraph{",
    r"\footnote{",
    r"\caption{",
    r"\cite{",
    r"\ref{",
    r"\todo{",
    r"\"",
    r"\qed",
    r"<",
    r">",
    r"\input{",
    r"\usepackage{",
    r"\usepackage{physics}",
    r"\dv",
    r"\documentclass",
    r"\begin{document}",
    r"\end{document}",
    r"\endinput",
]
MARKDOWN = [
    "\n" + line
    for line in ("```", "````", "~~~", "```python", "```{math}", "```{note}", "```{proof}", ":::", "---")
]
MARKDOWN += [
    "\n" + line
    for line in ("::: {.lemma}", ":::{math}", ":label: ", "> ", "> [!proof] ", "- ", "1. ", "# ", "    ")
]
MARKDOWN += [
    "\n" + line for line in ("!!! note ", '=== "a"', "|a|b|\n|-|-|", "===", "[^1]: ", ": ", "```{proof-end}")
]
MARKDOWN += [
    r"`",
    r"``",
    r"*",
    r"_",
    r"|",
    r"<!--",
    r"-->",
    r"%%",
    r"<pre>",
    r"</pre>",
    r"<div>",
    r"</div>",
    r"](",
    r")",
    r"@eq-a",
    r"{math}`",
    r"{eq}`",
    r"&lt;",
    r"\\[",
    r"\\]",
    r"\def\a{",
    r"\a",
    r"{#eq-a}",
]
SETTINGS = [
    "macros",
    ": ",
    "= ",
    "{",
    "}",
    "[",
    "]",
    ",",
    '"',
    "'",
    "`",
    "\n",
    "  ",
    "- ",
    "a",
    "\\",
    "#1",
    "1",
    "&a ",
    "*a",
    "? ",
]
SETTINGS += [
    "<script>",
    "</script>",
    "//",
    "/*",
    "math:",
    "\\def\\a",
    "include-in-header: ",
    "notes.md",
    "!x ",
]
DELIMITER = re.compile(r"(\$|\\[][()]|\\begin\{align\})|\\.")


def unaccounted(text, document):
    """The line and column of each delimiter that is neither read, left alone nor on a line with a warning."""
    places = [each.place for each in (*formulas(*document.children), *document.left_alone)]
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
