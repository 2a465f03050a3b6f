"""`verify`, which checks a proof in the notebook or the interpreter where it was written."""

from contextlib import closing
from dataclasses import dataclass

from chalkcheck.check.describing import Describer
from chalkcheck.check.findings import Account
from chalkcheck.check.review import Review, review
from chalkcheck.check.scheduler import Scheduler
from chalkcheck.check.settings import Settings
from chalkcheck.report.markdown import markdown_report
from chalkcheck.report.text import text_report
from chalkcheck.script.load import script_of
from chalkcheck.script.proof import Proof


@dataclass(frozen=True, repr=False)
class Verification:
    """True if there are steps, and each is proved or stated."""

    review: Review

    def __bool__(self) -> bool:
        return self.review.status == 0

    def __repr__(self) -> str:
        return text_report(self.review, advise=False)

    def _repr_markdown_(self) -> str:
        return markdown_report(self.review)


def verify(proof: Proof) -> Verification:
    """Check the steps of a proof so far, and those of the proofs whose results it uses."""
    script = script_of([proof])
    steps = [step for each in (*script.imports, script) for step in each.steps]
    with closing(Scheduler(Settings())) as scheduler:
        results = scheduler.results(steps)
    describer = Describer("", {step.key: step for step in steps})
    return Verification(review(Account(findings=tuple(map(describer.finding, results))), None))
