r"""A strict inequality stands between two forms of the same thing.

```latex
\[ \lambda f(x) + (1 - \lambda) f(x) < f(x) \]
```

No context can make that true, so it gets an alarm in a proof by contradiction too. There `f(x) < f(x)`, with
the very same sides, is the contradiction, and gets none.
"""

from chalkcheck.check.notes.proofs import Grounds, find_proof
from chalkcheck.check.notes.views import outline
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.tightness import settings
from chalkcheck.steps import Step
from chalkcheck.terms import Op, equal

RANK = -1


def check(step: Step) -> Correction | None:
    for setting in settings(step)[:1]:
        claim = setting.claim
        if claim.op in (Op.LT, Op.GT) and all(side.free for side in claim.args):
            same = equal(*claim.args)
            if outline(claim.args[0]) != outline(claim.args[1]) and setting.always(same):
                if find_proof(same, Grounds()):
                    message = "The inequality is strict, but its sides are equal."
                    return Correction(message, same, fails=setting.fails, is_a_misprint=True)
    return None
