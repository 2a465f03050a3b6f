r"""A chain of inequalities turns round, so it says nothing of its ends.

```latex
\begin{align*}
  R_T &\le A_T + B_T \\
      &\ge 2 \sqrt{T} + B_T
\end{align*}
```

A chain with one short side in the middle, such as `a \le x \ge b`, states two bounds and gets no alarm.
"""

from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import Atom, walk
from chalkcheck.rules.atoms import extent, is_garbled
from chalkcheck.rules.page import Flaw, Passage

_TURNED = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
_SHORT = 3  # atoms


def check(passage: Passage) -> Iterator[Flaw]:
    for chain in passage.chains:
        signs = [sign for sign in chain.signs if sign.text in _TURNED]
        upward, downward = ([sign for sign in signs if _is_upward(sign) == up] for up in (True, False))
        plain = all(sign.text in (*_TURNED, "=") for sign in chain.signs)
        if not (upward and downward and plain) or not all(chain.sides) or any(map(is_garbled, chain.sides)):
            continue
        if any(len(list(walk(side))) <= _SHORT for side in chain.sides[1:-1]) or _has_angles(chain.signs):
            continue
        fewer, more = sorted((upward, downward), key=lambda some: (len(some), -some[0].start))
        if len(fewer) == 1:
            message = (
                f"The chain has both ${more[0].text}$ and ${fewer[0].text}$, so it does not compare "
                "its ends. One of them may be the wrong way round."
            )
            is_plain = len(more) > 1 and not fewer[0].note
            yield Flaw(extent(fewer), message, _TURNED[fewer[0].text] + " " if is_plain else None)


def _is_upward(sign: Atom) -> bool:
    return sign.text in (r"\le", "<")


def _has_angles(signs: list[Atom]) -> bool:
    """Some authors write an inner product as <x, y>."""
    return {"<", ">"} <= {sign.text for sign in signs}
