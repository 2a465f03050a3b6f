"""What a step asserts."""

from dataclasses import dataclass

from chalkcheck.terms import Term


@dataclass(frozen=True)
class Sequent:
    """For all values of the variables at which the assumptions are defined and hold almost surely,
    the claim is defined and holds almost surely."""

    assumptions: tuple[Term, ...]
    claim: Term
