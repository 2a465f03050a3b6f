"""What a report points at and shows. A step and its outcome carry these, and no verdict rests on them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """A span of a file that the author edits. Lines and columns count from 1, and columns in characters."""

    file: str
    line: int
    source: str  # the text of that line
    column: int = 0  # 0 if only the line is known
    end_line: int = 0
    end_column: int = 0  # of the first character after the span


@dataclass(frozen=True)
class Fix:
    """An edit that would likely mend a slip."""

    place: Place  # the span to replace, which lies within one line
    text: str


@dataclass(frozen=True)
class Alarm:
    """What a rule of form has found in a formula."""

    rule: str
    message: str  # with mathematics between $ signs
    place: Place  # the part that is wrong
    fix: Fix | None = None


@dataclass(frozen=True)
class Example:
    """A counterexample as it is reported. All of its text is LaTeX."""

    values: tuple[tuple[str, str], ...]  # a symbol and its value
    sides: tuple[str, str] | None = None  # the values of the two sides of the claim
    table: tuple[tuple[str, ...], ...] = ()  # a finite law: a row of headings, then a row for each outcome
    along: str = ""  # a quantity that was varied, to plot the sides
    profile: tuple[tuple[float, float, float], ...] = ()  # its values, each with those of the two sides
