r"""A proof ends with the formula of its theorem, but for a sign, a number or an exponent.

```latex
\begin{lemma} For $x > 0$, \[ R(x) \le \sqrt{x}. \] \end{lemma}
\begin{proof} \[ R(x) \le \frac{x}{\sqrt{x}} + \sqrt{x} = 2 \sqrt{x}. \] \end{proof}
```

A proof may give a better bound than its theorem states. No line of the proof may have the theorem's own side.
"""

from collections.abc import Iterator

from chalkcheck.rules.page import Flaw, Passage, quoted
from chalkcheck.rules.quotations import Conclusion, conclusions, misquotation

RANK = 3


def check(passage: Passage) -> Iterator[Flaw]:
    statement, proof = passage.page.proofs.get(passage, ((), ()))
    for reached in conclusions(passage) if proof else ():
        for stated in (each for home in statement for each in conclusions(home)):
            if (change := misquotation(stated, reached)) and _is_the_last_word(reached, stated, proof):
                if any(each.right == reached.right for home in statement for each in conclusions(home)):
                    continue
                if not reached.gives(stated):
                    message = (
                        f"The proof arrives at {passage.quoted(*reached.right)}, but its statement on line "
                        f"{stated.home.formula.place.line} has {quoted(stated.home.typed(*stated.right))}."
                    )
                    yield Flaw(change.span, message, letters=frozenset())


def _is_the_last_word(reached: Conclusion, stated: Conclusion, proof: tuple[Passage, ...]) -> bool:
    later = (each for home in proof if home.position > reached.home.position for each in conclusions(home))
    arrives = any(stated.right in home.sides for home in proof)
    return not arrives and not any(each.left == reached.left for each in later)
