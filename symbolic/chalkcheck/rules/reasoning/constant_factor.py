r"""One side of a step is the same multiple of the other, whatever values the symbols have.

```latex
\[ \frac{T}{3 \sqrt{T}} + \frac{\sqrt{T}}{5} + \frac{\sqrt{T}}{4} = \sqrt{T} \]
```

An inequality gets an alarm only if the multiple is on the wrong side of 1.
"""

import math
from fractions import Fraction

from chalkcheck.read.formula import occurrences
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.tightness import failing
from chalkcheck.steps import Step
from chalkcheck.terms import LIMITING, equal, number
from chalkcheck.terms.printing import latex

RANK = 4
_SMALLEST = 12  # parts, as 2x = x is rather an equation to be solved


def check(step: Step) -> Correction | None:
    for setting in (each for each in failing(step) if each.failures() == 1):
        claim, (left, right) = setting.claim, setting.claim.args
        if claim.size < _SMALLEST or any(each.op in LIMITING for each in occurrences(claim)):
            continue
        values = [setting.samples[0].number(side) for side in (left, right)]
        if not (
            left.free and right.free and values[0] and values[1] and math.isfinite(values[0] / values[1])
        ):
            continue
        ratio = Fraction(values[0] / values[1]).limit_denominator(64)
        if ratio and ratio != 1 and abs(ratio) <= 64:
            meant = claim.with_args(left, number(ratio) * right)
            if setting.is_tight(meant) and setting.holds_for_either_sign(equal(*meant.args)):
                message = (
                    f"For all the values tried, the left side is ${latex(number(ratio))}$ times the right."
                )
                return setting.correction(message, None, claim)
    return None
