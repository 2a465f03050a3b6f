r"""A course of any length under one main.tex, with macros, includes, prose, theorems and references.

    python benchmarks/generated_course.py FOLDER [--lectures N]

Each lecture has 40 steps, which are cheap to prove. Letters and numbers are drawn afresh for every passage,
so that a cache of formulas gains no more than it would on real notes.
"""

import argparse
import random
import re
from pathlib import Path

MAIN = r"""\documentclass{book}
\usepackage{amsmath,amssymb,amsthm,mathtools}
\input{macros}
\title{Methods of learning}
\begin{document}
\maketitle
%s
\end{document}
"""
MACROS = r"""\newtheorem{theorem}{Theorem}[chapter]
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{definition}[theorem]{Definition}
\newtheorem{example}[theorem]{Example}
\newcommand{\E}{\mathbb{E}}
\newcommand{\R}{\mathbb{R}}
\newcommand{\half}[1]{\frac{#1}{2}}
\newcommand{\sq}[1]{\left(#1\right)^2}
\DeclareMathOperator{\Var}{Var}
\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}
"""
# In a passage, <x> and <y> are letters, <r> is a rate, <X> is a capital, and <...> is arithmetic in j and k.
PASSAGES = (
    r"""\section{Completing the square}
Many bounds of this course begin with the remark that a square is never negative. We spell the argument out
once, since it will come back in several disguises. The reader who has seen it may skip ahead.

\begin{lemma}\label{lem:square<n>}
Let $<x>, <y> \in \R$. Then
\begin{equation}\label{eq:square<n>}
  <2*j> <x> <y> \le <x>^2 + <j*j> <y>^2.
\end{equation}
\end{lemma}
\begin{proof}
Expanding the square gives
\begin{align*}
  <x>^2 + <j*j> <y>^2 &= \sq{<x> - <j> <y>} + <2*j> <x> <y> \\
    &\ge <2*j> <x> <y>.
\end{align*}
\end{proof}

The same device finds the least value of a quadratic, with no calculus at all:
\begin{align*}
  <x>^2 - <2*k> <x> + <k*k+j> &= <x> (<x> - <k>) - <k> <x> + <k*k+j> \\
    &= (<x> - <k>)(<x> - <k>) + <j> \\
    &= \sq{<x> - <k>} + <j> \\
    &\ge <j>.
\end{align*}
It is worth remembering the method rather than the result. % Draw the parabola here.

\begin{example}
A sum of fractions is handled in the same spirit:
\[ \frac{1}{<j>} + \frac{1}{<k>} = \frac{<k>}{<j*k>} + \frac{<j>}{<j*k>} = \frac{<j+k>}{<j*k>} < 1. \]
\end{example}
""",
    r"""\section{Choosing a step size}
An algorithm that moves too fast overshoots, and one that moves too slowly never arrives. Let $<r> > 0$ be the
step size, and let $<x> > 0$ be the distance to the optimum. Both kinds of error show in one expression.

\begin{definition}
The \emph{cost} of the step size is
\begin{equation}\label{eq:cost<n>}
  <X> = \frac{<j*j> <x>^2}{2 <r>} + \half{<k*k> <r>}.
\end{equation}
\end{definition}

By \eqref{eq:cost<n>}, and after multiplying through,
\begin{align*}
  2 <r> <X> &= <j*j> <x>^2 + <k*k> <r>^2 \\
    &= \sq{<j> <x> - <k> <r>} + <2*j*k> <x> <r> \\
    &\ge <2*j*k> <x> <r>.
\end{align*}
In practice the distance is not known, and one has to guess it. A guess that is wrong by a constant factor
costs only a constant factor, as the following calculation suggests:
\begin{align*}
  (<x> + <j> <r>)(<x> + <k> <r>) &= <x>^2 + <j> <r> <x> + <k> <r> <x> + <j*k> <r>^2 \\
    &= <x>^2 + <j+k> <r> <x> + <j*k> <r>^2 \\
    &\ge <x>^2 + <j*k> <r>^2 \\
    &\ge <x>^2.
\end{align*}
For the exercises, note that
\[ <j> (<x> + <k>) - <k> (<x> + <j>) = <j> <x> - <k> <x> = -<k-j> <x>. \]
""",
    r"""\section{Means and variances}
We now add noise. Throughout this section, let $<X>$ be a random variable with values in $[0, <k>]$, and let
$<x> \in \R$. Nothing else is assumed of its law, which is the strength of the method and also its weakness.

\begin{theorem}[Shifts]\label{thm:shift<n>}
The mean follows a change of scale:
\[ \E[<j> <X> + <x>] = <j> \E[<X>] + <x>. \]
\end{theorem}

The second moment is treated likewise. By linearity,
\begin{align*}
  \E[\sq{<X> - <j> <x>}] &= \E[<X>^2 - <2*j> <x> <X> + <j*j> <x>^2] \\
    &= \E[<X>^2] - <2*j> <x> \E[<X>] + <j*j> <x>^2.
\end{align*}
Two consequences are used so often that we record them.
\begin{itemize}
  \item The mean stays in the range: \[ \E[<j> <X>] = <j> \E[<X>] \le <j*k>. \]
  \item Shifts cancel: \[ \E[<X> + <j>] - \E[<X> - <k>] = <j> + <k> = <j+k>. \]
\end{itemize}
Compare this with Theorem~\ref{thm:shift<n>}, where the shift remains. Finally,
\[ \half{<2*j> <x> + <2*k>} - <k> = <j> <x> + <k> - <k> = <j> <x> = <j+1> <x> - <x>. \]
""",
    r"""\section{Sums over rounds}
The analysis of an online method ends with a sum over rounds. Let $T \ge 1$ be an integer, and suppose that
$0 \le <y>_t \le <j>$ for every round $t$. We think of $<y>_t$ as the loss, and of $T$ as the horizon.

\begin{lemma}\label{lem:sum<n>}
The total is at most linear in the horizon:
\[ \sum_{t=1}^T (<k> <y>_t + 1) \le <j*k+1> T. \]
\end{lemma}
\begin{proof}
We bound the terms one by one:
\begin{align*}
  \sum_{t=1}^T (<k> <y>_t + 1) &\le \sum_{t=1}^T (<j*k> + 1) && \text{by the range of the losses} \\
    &= T (<j*k> + 1) \\
    &= <j*k+1> T.
\end{align*}
\end{proof}

A bound of this kind says nothing yet about learning, since any method at all would meet it. The next lecture
improves on Lemma~\ref{lem:sum<n>}. It will need a little algebra, which we get out of the way here:
\begin{align*}
  \sq{T + <j>} - \sq{T - <k>} &= T^2 + <2*j> T + <j*j> - \sq{T - <k>} \\
    &= <2*j> T + <j*j> + <2*k> T - <k*k> \\
    &= <2*(j+k)> T - <k*k-j*j> \\
    &\le <2*(j+k)> T.
\end{align*}
In the same way,
\[ <j> T + <k> \le <j> T + <k> T = <j+k> T. \]
""",
)
SCRIPT = """from chalkcheck import Proof, symbols

x, y = symbols("x y")
proof = Proof("Lecture <n>")
with proof.lemma("A product is at most a sum of squares"):
    proof.state(x**2 + <j*j> * y**2 >= <2*j> * x * y)
    proof.chain(x**2 + <j*j> * y**2).eq((x - <j> * y) ** 2 + <2*j> * x * y).ge(<2*j> * x * y)
    proof.qed()
"""


def passage(template: str, number: int, chance: random.Random) -> str:
    x, y = chance.sample("abcuvwxyz", 2)
    j, k = sorted(chance.sample(range(3, 60), 2))
    rate = chance.choice((r"\eta", r"\gamma", r"\alpha", r"\rho"))
    names = {"x": x, "y": y, "r": rate, "X": chance.choice("UVWXYZ"), "n": number, "j": j, "k": k}
    return re.sub(r"<([\w*+()-]+)>", lambda found: str(eval(found[1], names)), template)


def course(lectures: int, seed: int = 0) -> dict[str, str]:
    """The text of each file, by its name."""
    chance, names = random.Random(seed), [f"lectures/{number:02}" for number in range(1, lectures + 1)]
    files = {"main.tex": MAIN % "\n".join(rf"\include{{{name}}}" for name in names), "macros.tex": MACROS}
    for number, name in enumerate(names, 1):
        passages = (passage(each, number, chance) for each in PASSAGES)
        files[f"{name}.tex"] = "\n".join([rf"\chapter{{Lecture {number}}}", *passages])
    return files


def scripts(count: int, seed: int = 0) -> dict[str, str]:
    chance = random.Random(seed)
    return {f"proofs/lecture_{number}.py": passage(SCRIPT, number, chance) for number in range(1, count + 1)}


def write(files: dict[str, str], folder: Path) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lectures", type=int, default=25)
    arguments = parser.parse_args()
    write(course(arguments.lectures), arguments.folder)
