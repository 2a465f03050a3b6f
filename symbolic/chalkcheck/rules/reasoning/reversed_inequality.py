r"""An inequality fails, and its reverse follows from a bound in the text or from the theorem cited.

```latex
Suppose that $\operatorname{pen}(w) \le B$ and $\eta > 0$. Then
\[ D + \eta \operatorname{pen}(w) \ge D + \eta B. \]
```

A step that is just an earlier formula turned round gets no alarm: together they may be meant to give an
equation.
"""

from dataclasses import replace

from chalkcheck.argument.attempts import Attempts
from chalkcheck.argument.views import gist, written_out
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.tightness import Setting, settings
from chalkcheck.steps import Step
from chalkcheck.terms import Op, build, equal

RANK = 7
_TURNED = {Op.LE: Op.GE, Op.GE: Op.LE, Op.LT: Op.GE, Op.GT: Op.LE}


def check(step: Step) -> Correction | None:
    claim = step.claim
    if claim is None or claim.op not in _TURNED or not all(side.free for side in claim.args):
        return None
    likely = (each for each in settings(step) if step.reading.theorems or _uses_a_bound(each))
    if (setting := next(filter(_looks_reversed, likely), None)) is None:
        return None
    turned, view = replace(step, claim=(meant := build(_TURNED[claim.op], *claim.args))), written_out(step)
    said = [gist(each) for each in (*view.assumed, *(each.term for each in view.statements))]
    if gist(turned.sequent.claim) in said or gist(equal(*view.claim.args)) in said:
        return None
    attempts = Attempts(turned)
    proof = attempts.alone() or (
        attempts.by_theorems() if step.reading.theorems else attempts.from_the_text()
    )
    if proof is None:
        return None
    at_fault = (
        () if proof.only_definedness else (claim,)
    )  # A missed hypothesis could at most make it an equation.
    correction = setting.slackened.correction(
        "It fails, and the other way round it is proved.", meant, *at_fault
    )
    keys = {premise.key for premise in step.premises}
    return replace(correction, uses=tuple(key for key in proof.uses if key in keys))


def _uses_a_bound(setting: Setting) -> bool:
    bounded = any(fact.op is not Op.EQ for fact in setting.facts)
    return bounded and len(setting.strangers) <= 1 and setting.is_tight(setting.claim)


def _looks_reversed(setting: Setting) -> bool:
    """It fails wherever it is tried, once the bounds that it may use are no longer tight."""
    claim, slack = setting.claim, setting.slackened
    if claim.op not in _TURNED or not slack.samples:
        return False
    return slack.failures() >= 0.5 and slack.always(build(_TURNED[claim.op], *claim.args))
