r"""The value chosen for a parameter does not give what is claimed, and a value one edit away does.

```latex
Choosing $\eta = \sqrt{2 A / T}$ gives
\[ \frac{A}{\eta} + \frac{\eta T}{8} = \sqrt{\frac{A T}{2}}. \]
```
"""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from chalkcheck.read.formula import occurrences
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.edits import edits
from chalkcheck.rules.slips import Slip
from chalkcheck.rules.tightness import failing, is_plain
from chalkcheck.steps import Step
from chalkcheck.terms import REAL, SortError, equal
from chalkcheck.terms.printing import latex

RANK = 1
_SLIPS = (Slip.NUMBER, Slip.FACTOR, Slip.EXPONENT)
_MOST_EDITS = 120


def check(step: Step) -> Correction | None:
    assert step.claim is not None
    parts = list(occurrences(step.claim))
    for setting in (each for each in failing(step) if not each.facts and each.claim != each.written):
        for at, (symbol, value) in enumerate(step.definitions):
            if symbol.sort != REAL or parts.count(symbol) < 2 or not (value.free and is_plain(value)):
                continue
            choices = (each for each in edits(equal(symbol, value), bold=True) if each.side == 1)
            for edit in islice((each for each in choices if each.slip in _SLIPS), _MOST_EDITS):
                retuned = (*step.definitions[:at], (symbol, edit.claim.args[1]), *step.definitions[at + 1 :])
                with suppress(SortError):
                    if setting.is_tight(replace(step, definitions=retuned).unfold(step.claim)):
                        message = (
                            f"It fails for ${latex(equal(symbol, value))}$. "
                            f"Its sides agree for ${latex(edit.claim)}$."
                        )
                        return setting.correction(message, None, step.claim)
    return None
