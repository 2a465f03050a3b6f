r"""A theorem states the formula with which its proof ends, but for a sign, a number or an exponent.

```latex
\begin{lemma} For $x > 0$, \[ R(x) \le \sqrt{x}. \] \end{lemma}
\begin{proof} \[ R(x) \le \frac{x}{\sqrt{x}} + \sqrt{x} = 2 \sqrt{x}. \] \end{proof}
```

A proof may give a better bound than its theorem states. No line of the proof may have the theorem's own side.
"""

from collections.abc import Iterator

from chalkcheck.rules.atoms import extent
from chalkcheck.rules.page import Flaw, Passage
from chalkcheck.rules.quotations import conclusions, misquotation

RANK = 3


def check(passage: Passage) -> Iterator[Flaw]:
    statement, proof = passage.page.proofs.get(passage, ((), ()))
    for stated in conclusions(passage) if proof else ():
        lines = [each for home in proof for each in conclusions(home) if each.left == stated.left]
        if not lines or any(stated.right in home.sides for home in proof):
            continue
        reached = lines[-1]
        is_stated_too = any(reached.right in home.sides for home in statement)
        if not is_stated_too and misquotation(reached, stated) and not reached.gives(stated):
            message = (
                f"The statement has {passage.quoted(*stated.right)}, but its proof arrives at "
                f"{reached.home.quoted(*reached.right)} on line {reached.line}."
            )
            yield Flaw(extent(stated.right), message, reached.home.typed(*reached.right), frozenset())
