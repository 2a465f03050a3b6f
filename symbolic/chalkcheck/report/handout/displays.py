"""Displayed formulas: aligned rows, each with its reason in the margin, within the width of the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chalkcheck.report.handout.breaking import INDENT, breakable, broken, spaced
from chalkcheck.report.handout.widths import text_width, width
from chalkcheck.report.handout.wording import distributed
from chalkcheck.terms import Term
from chalkcheck.terms.printing import latex, quantified, sides
from chalkcheck.terms.printing.logic import chains

_NUMBER = 3.8  # the room that an equation's number takes, in ems
_GAP = 2.0  # before a reason
_BESIDE = 10.0  # what a line may need for its indent, its sign and its number
_SMALL = 0.93  # the size of reasons
_NARROWEST_MARGIN = 8.0


@dataclass(frozen=True)
class Row:
    left: str  # empty if it goes on from the row above
    right: str  # from the relation sign on; empty if the formula is no relation
    reason: str = ""  # as LaTeX text
    label: str = ""
    scope: str = ""  # "for all t ∈ {1, …, T}"
    stop: str = ""  # its punctuation

    @property
    def formula(self) -> str:
        return f"{self.left} {self.right}".strip()


@dataclass(frozen=True)
class _Line:
    left: str
    right: str
    reason: str = ""
    label: str = ""


def rows_of(statement: Term, room: float, reason: str = "", label: str = "") -> list[Row]:
    """One row; or one for each part of a long conjunction, unless a reason or a number is for them all."""
    ranges, body = quantified(breakable(statement, room - _BESIDE))
    scope = r"\text{for all } " + r" \text{ and } ".join(ranges) if ranges else ""
    parts = chains(body)
    if scope and len(parts) > 1 and not (reason or label) and width(latex(statement)) > room - _GAP:
        return [row for part in distributed(statement) for row in rows_of(part, room)]
    if scope or len(parts) < 2:
        left, right = sides(body)
        return [Row(spaced(left), spaced(right), reason, label, scope)]
    if reason or label or width(latex(body)) < 0.7 * room:
        texts = (latex(part, bracketed=True) for part in parts)
        return [Row(r" \quad\text{and}\quad ".join(map(spaced, texts)), "", reason, label)]
    return [row for part in parts for row in rows_of(part, room)]


def display(rows: Sequence[Row], room: float, *, ends_proof: bool = False) -> str:
    numbered = any(row.label for row in rows)
    room -= _NUMBER if numbered else 2.0 if ends_proof else 0.5
    lines = _with_scopes_aligned(rows, room) or _laid_out(
        _joined(list(map(_with_its_scope, rows)), room), room
    )
    qed = r" \qedhere" * ends_proof
    if len(lines) == 1:
        (line,) = lines
        formula = f"{line.left} {line.right}".strip() + (line.reason and rf" \qquad {line.reason}") + qed
        if numbered:
            return f"\\begin{{equation}}\\label{{{line.label}}}\n  {formula}\n\\end{{equation}}"
        return f"\\[\n  {formula}\n\\]"
    margin = any(line.reason for line in lines)
    qed = r" \tag*{\qedhere}" if ends_proof and margin else qed  # amsthm does not know alignat
    name = ("alignat" if margin else "align") + "*" * (not numbered)
    body = " \\\\\n".join(f"  {_source(line, margin, numbered)}" for line in lines)
    return f"\\begin{{{name}}}{'{2}' * margin}\n{body}{qed}\n\\end{{{name}}}"


def _source(line: _Line, margin: bool, numbered: bool) -> str:
    number = rf" \label{{{line.label}}}" if line.label else r" \notag" * numbered
    reason = rf" && \qquad {line.reason}" if line.reason else " &&" * margin
    left = f"{{}}{line.left}" if line.left.startswith("[") else line.left
    return f"{left} &{line.right}{reason}{number}".lstrip()


def _with_scopes_aligned(rows: Sequence[Row], room: float) -> list[_Line]:
    if len(rows) < 2 or not all(row.scope and not row.reason for row in rows):
        return []
    lines = [_Line("", row.formula, row.scope + row.stop, row.label) for row in rows]
    return lines if _width(lines) + _GAP + max(width(line.reason) for line in lines) <= room else []


def _with_its_scope(row: Row) -> Row:
    scope = row.scope and rf" \quad {row.scope}"
    return replace(row, right=row.right + scope) if row.right else replace(row, left=row.left + scope)


def _joined(rows: Sequence[Row], room: float) -> Sequence[Row]:
    """A short chain with no reasons runs along one line."""
    first, *rest = rows
    if not rest or any(row.left for row in rest) or any(row.reason for row in rows):
        return rows
    whole = replace(rows[-1], left=first.left, right=" ".join(row.right for row in rows))
    return [whole] if width(whole.formula) < 0.85 * room and not any(x.label for x in rows[:-1]) else rows


def _laid_out(rows: Sequence[Row], room: float) -> list[_Line]:
    """The first arrangement that leaves a margin for the reasons; or else they go under their rows."""
    arrangements = [each for each in _arrangements(rows, room) if _width(each) <= room] or [
        _stacked(rows, room)
    ]
    shortest = min(map(len, arrangements))
    for most_lines in (1, 2, 3):
        for lines in arrangements:
            margin = room - _width(lines) - _GAP
            longest = max(_reason_width(line.reason) for line in lines)
            fits = longest <= margin or (margin >= _NARROWEST_MARGIN and longest <= 0.8 * most_lines * margin)
            if not longest or (fits and len(lines) <= shortest + most_lines - 1):
                return [replace(line, reason=_reason(line.reason, margin)) for line in lines]
    return list(_with_reasons_beneath(arrangements[0], room))


def _arrangements(rows: Sequence[Row], room: float) -> Iterator[list[_Line]]:
    if all(row.right for row in rows):
        yield [_Line(row.left, row.right + row.stop, row.reason, row.label) for row in rows]
        left = max(width(row.left) for row in rows)
        if left <= room / 4:
            yield [line for row in rows for line in _lines(row, row.left, row.right, room - left)]
    yield _stacked(rows, room)
    yield _stacked(rows, room, parted=True)


def _stacked(rows: Sequence[Row], room: float, *, parted: bool = False) -> list[_Line]:
    """Flush left. A chain's first side has a line to itself, and so has any left side if `parted`."""
    lines: list[_Line] = []
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        alone = row.right and (parted or not row.left or (following and not following.left))
        if alone and row.left:
            lines += _lines(Row("", ""), "", row.left, room)
        formula = rf"\quad {row.right}" if alone else row.formula
        lines += _lines(row, "", formula, room)
    return lines


def _lines(row: Row, left: str, right: str, room: float) -> list[_Line]:
    indent = r"\qquad\quad " if right.startswith(r"\quad") else r"\qquad "
    first, *rest = broken(right + row.stop, room, INDENT + right.startswith(r"\quad"))
    lines = [_Line(left, first), *(_Line("", indent + each) for each in rest)]
    return [*lines[:-1], replace(lines[-1], reason=row.reason, label=row.label)]


def _width(lines: Sequence[_Line]) -> float:
    return max(width(line.left) for line in lines) + max(width(line.right) for line in lines)


def _reason_width(reason: str) -> float:
    return _SMALL * text_width(f"({reason})") if reason else 0


def _reason(reason: str, margin: float) -> str:
    if _reason_width(reason) > margin and reason:
        return rf"\text{{\parbox{{{margin:.1f}em}}{{\small\raggedright[{reason}]}}}}"
    return reason and rf"\text{{\small[{reason}]}}"


def _with_reasons_beneath(lines: Sequence[_Line], room: float) -> Iterator[_Line]:
    """A row that is short enough keeps its reason beside it."""
    room -= max(width(line.left) for line in lines)
    for line in lines:
        if not line.reason:
            yield line
        elif width(line.right) + _GAP + _reason_width(line.reason) <= room:
            yield replace(line, right=rf"{line.right} \qquad {_reason(line.reason, room)}", reason="")
        else:
            yield replace(line, reason="")
            yield _Line("", rf"\qquad {_reason(line.reason, room - INDENT)}")
