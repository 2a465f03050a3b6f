"""What the reader has understood at a line, for a terminal."""

from collections.abc import Sequence

from chalkcheck.files import relative
from chalkcheck.read.understanding import Line, Understanding
from chalkcheck.remarks import Place
from chalkcheck.report.plain import harmless


def understanding_report(found: Understanding, file: str) -> str:
    def where(place: Place | None) -> str:
        if place is None:
            return ""
        return (
            f"  (line {place.line})"
            if relative(place.file) == file
            else f"  ({relative(place.file)}:{place.line})"
        )

    def listed(lines: Sequence[Line], *, placed: bool = True) -> list[str]:
        return [
            each.text + where(each.place if placed else None) + f": {each.note}" * bool(each.note)
            for each in lines
        ]

    parts = {
        "Read as": listed(found.steps, placed=False) or ["No step stands on this line."],
        "Symbols": [
            f"{each.name}: {each.sort}, as {_because(each.reason)}{where(each.place)}"
            for each in found.symbols
        ],
        "In force": listed(found.in_force) or ["Nothing is assumed here."],
        "Said earlier, and listed if a proof uses it": listed(found.offered),
        "Not understood": listed(found.unparsed),
    }
    blocks = ("\n  ".join([f"{title}:", *map(harmless, rows)]) for title, rows in parts.items() if rows)
    return "\n\n".join(blocks)


def _because(reason: str) -> str:
    return reason.replace("; ", " and ")
