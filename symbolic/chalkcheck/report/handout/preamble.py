"""What comes before the text. Nothing is defined that the lecturer has defined."""

import re
from collections.abc import Iterator

from chalkcheck.report.handout.text import unknown_characters
from chalkcheck.script.document import Kind

OWN_WIDTH = 40.5  # ems in a line, with our own preamble
FOREIGN_WIDTH = 30.5  # and with another: the least that the standard classes have in one column

_OURS = r"""\documentclass[11pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{microtype}
\usepackage[textwidth=15.6cm,textheight=23.4cm,centering]{geometry}
\usepackage{amsmath,amssymb,amsthm}
\usepackage[skip=0.45\baselineskip plus 2pt]{parskip}
\usepackage[font=small,labelfont=bf,margin=2em]{caption}
\usepackage[colorlinks,allcolors={[rgb]{0.05,0.2,0.45}}]{hyperref}
\numberwithin{equation}{section}
\setcounter{tocdepth}{1}
\makeatletter\renewcommand{\l@section}{\@dottedtocline{1}{0em}{2em}}\makeatother
\setlength{\jot}{5pt}
\clubpenalty=10000 \widowpenalty=10000
\newtheorem{theorem}{Theorem}[section]
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{corollary}[theorem]{Corollary}
\theoremstyle{definition}
\newtheorem{definition}[theorem]{Definition}
\newtheorem{exercise}[theorem]{Exercise}
\newtheorem{erratum}[theorem]{Erratum}"""

# A statement is set in a box, which no page break can cut. One that would fill most of a page is let out.
_IN_ONE_PIECE = r"""\newsavebox{\statementbox}
\newcommand{\openstatement}{\par\setbox\statementbox=\vbox\bgroup}
\newcommand{\closestatement}{\par\unskip\egroup\medskip
  \ifdim\ht\statementbox<0.7\textheight\box\statementbox\else\unvbox\statementbox\fi}"""
_HOOKS = r"\AddToHook{{env/{0}/before}}{{\openstatement}}\AddToHook{{env/{0}/after}}{{\closestatement}}"

LINE_BREAKING = r"\emergencystretch=4em"


def preamble(theirs: str | None, body: str) -> str:
    if theirs is None:
        stand_ins = (
            rf"\DeclareUnicodeCharacter{{{ord(x):04X}}}{{[U+{ord(x):04X}]}}" for x in unknown_characters(body)
        )
        lines = [_OURS, _IN_ONE_PIECE, *map(_HOOKS.format, (*Kind, "definition")), *stand_ins]
    else:
        theirs = _before_the_text(theirs)
        has_class = re.search(r"(?m)^[^%\n]*\\documentclass", theirs)
        lines = [theirs] if has_class else [r"\documentclass[11pt]{article}", theirs]
        lines += [r"\usepackage{amsmath}", r"\ifdefined\mathbb\else\usepackage{amssymb}\fi"]
        lines += missing_environments(body)
    if r"\begin{longtable}" in body:
        lines.append(r"\usepackage{array,booktabs,longtable}")
    if r"\begin{axis}" in body:
        lines += [r"\usepackage{pgfplots}", r"\pgfplotsset{compat=1.16}"]
    return "\n".join([*lines, r"\allowdisplaybreaks[1]", LINE_BREAKING])


def _before_the_text(source: str) -> str:
    """A whole document may be given for its preamble."""
    start = re.search(r"(?m)^[^%\n]*?(\\begin\s*\{document\})", source)
    return (source[: start.start(1)] if start else source).strip()


def missing_environments(body: str) -> Iterator[str]:
    """The lecturer's own theorems are used where there are such. The others are declared, once."""
    for name in (*Kind, "definition"):
        if rf"\begin{{{name}}}" in body:
            yield rf"\ifdefined\end{name}\else\newtheorem{{{name}}}{{{name.capitalize()}}}\fi"
    if r"\begin{proof}" in body:
        yield r"\ifdefined\endproof\else\providecommand{\qedsymbol}{\ensuremath{\square}}%"
        yield r"\newenvironment{proof}[1][Proof]{\par\noindent\emph{#1.}}{\hfill\qedsymbol\par\medskip}\fi"
