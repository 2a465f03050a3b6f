r"""A strict inequality stands between two forms of the same thing.

```latex
\[ \lambda f(x) + (1 - \lambda) f(x) < f(x) \]
```

No context can make that true, so it gets an alarm in a proof by contradiction too. There `f(x) < f(x)`, with
the very same sides, is the contradiction, and gets none.
"""

from chalkcheck.argument.proofs import Grounds, find_proof
from chalkcheck.argument.views import outline
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.tightness import settings
from chalkcheck.steps import Step
from chalkcheck.terms import Op, equal

RANK = -1


def check(step: Step) -> Correction | None:
    claim = step.claim
    if claim is None or claim.op not in (Op.LT, Op.GT) or not all(side.free for side in claim.args):
        return None
    same, (left, right) = equal(*claim.args), claim.args
    for setting in settings(step)[:1] if outline(left) != outline(right) else ():
        if setting.always(same) and find_proof(same, Grounds()):
            message = "The inequality is strict, but its sides are equal."
            return Correction(message, same, fails=setting.fails, is_a_misprint=True)
    return None
