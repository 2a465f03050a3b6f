r"""A formula is offered as another form of the one before it, and is so only after one small edit.

```latex
We have \[ z \le \frac{w + 1}{3}. \]
Equivalently,
\[ w \ge 3z + 1. \]
```
"""

from chalkcheck.argument import ranges
from chalkcheck.argument.quantities import is_plain_range
from chalkcheck.argument.trials import second_look
from chalkcheck.argument.views import restated
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.premises import against, evaluable
from chalkcheck.steps import Step
from chalkcheck.terms import all_of

BEFORE_THE_TEXT = True  # Other formulas that carry the same slip might prove the step.


def check(step: Step) -> Correction | None:
    source = None if step.reading.hedge else restated(step)
    if source is None or is_plain_range(step.sequent.claim) or (assumed := evaluable(step)) is None:
        return None
    keys = tuple(each.key for each in step.premises if each.sequent.claim == source)
    claim = step.sequent.claim
    backwards = (*assumed, claim, *ranges.fractional(all_of([claim, source]), assumed))
    if not keys and not second_look(source, backwards).counterexample:
        return None  # the source is a goal, for which the step is enough
    return against(step, assumed, source, keys)
