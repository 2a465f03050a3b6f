r"""A formula repeats an earlier one, but for a sign, a number or an exponent.

```latex
\[ \operatorname{Reg}_T \le \frac{D^2}{2\eta} + \frac{\eta}{2} G^2 T \]
Recall that
\[ \operatorname{Reg}_T \le \frac{D}{2\eta} + \frac{\eta}{2} G^2 T. \]
```

The two must have the same left side, and a right side of some length. A weaker bound gets no alarm.
"""

from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import walk
from chalkcheck.rules.differences import Difference
from chalkcheck.rules.page import Flaw, Passage
from chalkcheck.rules.quotations import Conclusion, conclusions, misquotation
from chalkcheck.rules.slips import Slip

RANK = 4
_SHORTEST, _FARTHEST = 6, 150  # atoms, and formulas


def check(passage: Passage) -> Iterator[Flaw]:
    for recalled in (each for each in conclusions(passage) if len(list(walk(each.right))) >= _SHORTEST):
        homes = passage.page.about(recalled.left)
        others = [each for home in homes if home is not passage for each in conclusions(home)]
        if any(each.left == recalled.left and each.right == recalled.right for each in others):
            continue
        for original in reversed(others):
            near = 0 < passage.position - original.home.position <= _FARTHEST
            change = misquotation(original, recalled) if near else None
            if change and not _may_be_an_example(change, recalled) and not original.gives(recalled):
                message = (
                    f"It repeats the formula of line {original.line} but for one "
                    f"{change.slip}: that has {original.home.quoted(*original.right)}."
                )
                yield Flaw(change.span, message, change.undoing, frozenset())
                break


def _may_be_an_example(change: Difference, recalled: Conclusion) -> bool:
    """Two worked examples differ in their numbers."""
    return change.slip is Slip.NUMBER and recalled.sign == "=" and not recalled.home.sentence.references
