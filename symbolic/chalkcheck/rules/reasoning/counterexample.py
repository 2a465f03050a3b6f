r"""A step is false, and all of its context is known. This is the one rule whose verdict is `refuted`.

```latex
\[ \int_0^1 t^2 \, dt = \frac{1}{2} \]
```

The context is known if the step has no free symbols, or stands after `% check: strict`. The kernel certifies
the counterexample. In a script the rule cannot be turned off.
"""

from chalkcheck.argument.proofs import Grounds
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.hunt import Hunt
from chalkcheck.steps import Step


def check(step: Step) -> Correction | None:
    """The kernel has refuted the step, and all that is left to find is what was meant."""
    return Hunt(step, Grounds(step.sequent.assumptions)).correction() if step.complete else None
