"""`decide`, for use from Python and in notebooks."""

from collections.abc import Sequence
from dataclasses import dataclass

from chalkcheck.check.query import finding_for
from chalkcheck.check.settings import Settings
from chalkcheck.report.markdown import markdown
from chalkcheck.report.text import describe_claim
from chalkcheck.steps import Outcome


@dataclass(frozen=True, kw_only=True)
class Decision(Outcome):
    """An outcome, with the claim and the assumptions as they were read."""

    claim: str
    assumptions: tuple[str, ...]

    def __bool__(self) -> bool:
        raise TypeError('a decision has no truth value; compare its verdict, as in `.verdict == "proved"`')

    def __str__(self) -> str:
        return describe_claim(self.claim, self.assumptions, self)

    def _repr_markdown_(self) -> str:
        return markdown(self.claim, self.assumptions, self)


def decide(claim: str, assume: Sequence[str] = (), *, timeout: float = Settings.timeout) -> Decision:
    r"""Prove or refute a claim written in LaTeX, for all values that meet the assumptions.

    >>> print(decide(r"\ln x \le x - 1", assume=["x > 0"]).verdict)
    proved
    """
    assumptions = [assume] if isinstance(assume, str) else list(assume)
    if not all(isinstance(text, str) for text in (claim, *assumptions)):
        raise TypeError("decide takes its claim and assumptions as strings of LaTeX")
    finding = finding_for(claim, assumptions, Settings(timeout=timeout))
    return Decision(claim=finding.claim, assumptions=finding.assumptions, **vars(finding.outcome))
