"""Prose with mathematics between $ signs, as scripts and outcomes hold it."""

import re
from collections.abc import Callable

from chalkcheck.steps import ALARMS, Outcome

# As in Pandoc, the signs hug their formula, so "$5 or $6" is text. So is a sign after a backslash.
_FORMULA = re.compile(r"(?<!\\)\$(?!\s)((?:[^$\\]|\\.)+?)(?<!\s)\$(?!\d)", re.DOTALL)


def rendered(prose: str, words: Callable[[str], str], formula: Callable[[str], str]) -> str:
    pieces = _FORMULA.split(prose)
    return "".join(
        formula(piece) if position % 2 else words(piece.replace(r"\$", "$"))
        for position, piece in enumerate(pieces)
    )


def suggestion(outcome: Outcome) -> str:
    """As prose. That of an alarm is the corrected formula alone, unless it is a sentence about one."""
    text = outcome.suggestion or ""
    return f"${text}$" if text and outcome.verdict in ALARMS and "$" not in text else text
