r"""A line of a chain of equations agrees with neither neighbour, and they agree with each other.

```latex
\[ (a + b)^2 - (a - b)^2 = (a + 3b)(2a - b) = 4ab \]
```

No edit has to be found for that. The three must have the same symbols, so that the middle one is no mere
name.
"""

from contextlib import suppress

from chalkcheck.argument.views import outline
from chalkcheck.read.formula import occurrences
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.tightness import failing
from chalkcheck.steps import Step
from chalkcheck.terms import LIMITING, Op, SortError, equal
from chalkcheck.terms.printing import latex

RANK = 6


def check(step: Step) -> Correction | None:
    claim, following = step.claim, step.reading.following
    if claim is None or following is None or not claim.op is following.op is Op.EQ:
        return None
    for setting in (
        each for each in failing(step) if each.failures() > 0.6 and not (each.strangers or each.facts)
    ):
        with suppress(SortError):
            ends = equal(claim.args[0], following.args[1])
            first, last = (direct := setting.write(ends)).args
            exact = not any(each.op in LIMITING for each in occurrences(setting.claim))
            if exact and outline(first) != outline(last) and setting.is_tight(direct):
                message = (
                    f"Its right side disagrees both with its left side and with ${latex(ends.args[1])}$, "
                    "which comes next. Those two agree."
                )
                return setting.correction(message, None, claim)
    return None
