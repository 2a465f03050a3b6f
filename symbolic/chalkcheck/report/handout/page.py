"""The LaTeX of a section as it is being written, with what the next sentence needs to know of the last."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chalkcheck.report.handout.displays import Row, display
from chalkcheck.report.handout.widths import width


@dataclass(frozen=True)
class _Display:
    """It is set last, as what follows decides its punctuation."""

    rows: tuple[Row, ...]
    stop: str = "."
    ends_proof: bool = False

    def latex(self, room: float) -> str:
        stops = ["," if following.left else "" for following in self.rows[1:]] + [self.stop]
        rows = [
            replace(row, stop="" if (row.scope or row.formula).endswith(".}") and stop == "." else stop)
            for row, stop in zip(self.rows, stops, strict=True)
        ]
        return display(rows, room, ends_proof=self.ends_proof)


class Page:
    def __init__(self, room: float, *, foreign: bool) -> None:
        self.room = room  # the width of a line, in ems
        self.foreign = foreign  # the class is the lecturer's, and may put numbers on the left
        self._lines: list[str | _Display] = []
        self._afresh()

    def _afresh(self) -> None:
        self.unfinished = False  # a sentence waits for its formula
        self.lead = ""  # the word that would best bring in a formula
        self.displayed: Sequence[str] = []  # the steps of the display that has just ended
        self.supposed = False  # the last sentence made a supposition
        self.left_a_block = False  # what was fixed or supposed for the last lines no longer holds

    def runs_on(self, text: str) -> bool:
        """Do these words go on with the sentence of the last display?"""
        return bool(self._lines) and isinstance(self._lines[-1], _Display) and text[:1].islower()

    def say(self, text: str, *, unfinished: bool = False, lead: str = "") -> None:
        if self.runs_on(text):
            self._punctuate(stop=",")
        elif (
            self.unfinished and text[:1].isupper() and re.match(r"(Let|Suppose|Fix|The following|We) ", text)
        ):
            text = text[0].lower() + text[1:]
        self._lines.append(text)
        self._afresh()
        self.unfinished, self.lead = unfinished, lead

    def display(self, rows: Sequence[Row], keys: Sequence[str], *, lead: str = "") -> None:
        self._lines.append(_Display(tuple(rows)))
        self._afresh()
        self.displayed, self.lead = keys, lead

    def comment(self, text: str) -> None:
        """For `chalkcheck check`, when it reads the page as notes."""
        self._lines.append(f"% {text}")

    def close_proof(self) -> bool:
        """Put the tombstone on the last display, if that has no number in the way."""
        last = self._lines[-1]
        if self.foreign or not isinstance(last, _Display) or any(row.label for row in last.rows):
            return False
        self._punctuate(stop=".", ends_proof=True)
        return True

    def _punctuate(self, *, stop: str, ends_proof: bool = False) -> None:
        last = self._lines.pop()
        assert isinstance(last, _Display)
        self._lines.append(_Display(last.rows, stop, ends_proof))

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        """A row of headings, then the entries. It lies on its side if that fits, and is cut up if need be."""
        columns = list(zip(*rows, strict=True))
        lying = _table_width(columns) <= self.room and len(columns) <= len(rows) + 2
        parts = [columns] if lying else _cut_up(columns, self.room)
        for part in parts:
            first, *rest = (" & ".join(f"${cell}$" for cell in row) + r" \\" for row in part)
            shape = "c|" + "c" * (len(part[0]) - 1)
            opening = (
                rf"\begin{{center}}\upshape\renewcommand{{\arraystretch}}{{1.4}}\begin{{tabular}}{{{shape}}}"
            )
            self._lines += [opening, first + r" \hline", *rest, r"\end{tabular}\end{center}"]
        self._afresh()

    def end_paragraph(self) -> None:
        last = self._lines[-1] if self._lines else ""
        if isinstance(last, _Display) or (last and not last.startswith(r"\begin")):
            self._lines.append("")
        self.unfinished = self.left_a_block = False

    def apart(self, text: str) -> None:
        self.end_paragraph()
        self._lines += [text, ""]
        self._afresh()

    def begin(self, environment: str, title: str = "", label: str = "") -> None:
        self.end_paragraph()
        option = f"[{{{title}}}]" if title else ""
        self._lines.append(rf"\begin{{{environment}}}{option}" + (rf"\label{{{label}}}" if label else ""))
        self._afresh()

    def end(self, environment: str) -> None:
        if self._lines[-1] == "":
            self._lines.pop()
        self._lines += [rf"\end{{{environment}}}", ""]
        self._afresh()

    def taken(self) -> str:
        """All that has been written. The page is then empty."""
        lines, self._lines = self._lines, []
        self._afresh()
        text = "\n".join(line if isinstance(line, str) else line.latex(self.room) for line in lines)
        return re.sub(r"(\\begin\{\w+\}\n)\[", r"\1{[}", text).strip("\n") + "\n"


def _table_width(rows: Sequence[Sequence[str]]) -> float:
    return sum(
        1.2 + max(width(cell, displayed=False) for cell in column) for column in zip(*rows, strict=True)
    )


def _cut_up(columns: Sequence[Sequence[str]], room: float) -> list[list[tuple[str, ...]]]:
    """Tables, as lists of rows, each of which repeats the first column."""
    parts = [[columns[0]]]
    for column in columns[1:]:
        if len(parts[-1]) > 1 and _table_width(list(zip(*parts[-1], column, strict=True))) > room:
            parts.append([columns[0]])
        parts[-1].append(column)
    return [list(zip(*part, strict=True)) for part in parts]
