"""The library's theorems, for a terminal."""

from collections.abc import Iterator, Sequence

from chalkcheck.library.index import Entry
from chalkcheck.library.search import respelled
from chalkcheck.report.plain import harmless
from chalkcheck.terms import INTEGER, PROPOSITION, REAL, Function, Term, conjuncts, free_variables
from chalkcheck.terms.printing import latex


def listing(entries: Sequence[Entry]) -> str:
    width = max(len(entry.name) for entry in entries)
    return "\n".join(f"{entry.name:{width}}  {entry.title}" for entry in entries)


def statements(entries: Sequence[Entry]) -> str:
    return "\n\n".join("\n".join(_statement(entry)) for entry in entries)


def nothing_found(query: str) -> str:
    advice = (
        f'Did you mean "{guess}"?' if (guess := respelled(query)) else "`chalkcheck library` lists them all."
    )
    return f'No theorem of the library matches "{harmless(query)}". {advice}'


def _statement(entry: Entry) -> Iterator[str]:
    sequent = entry.sequent
    by_kind: dict[str, list[str]] = {}
    for symbol in free_variables(*sequent.assumptions, sequent.claim):
        by_kind.setdefault(_kind(symbol), []).append(symbol.name)
    rows = {
        "for": ["; ".join(f"{', '.join(names)} ({kind})" for kind, names in by_kind.items())],
        "if": [latex(each) for each in sequent.assumptions],
        "then": [latex(each) for each in conjuncts(sequent.claim)],
    }
    yield f"{entry.name}: {entry.title}"
    for heading, lines in rows.items():
        yield from (f"  {'' if position else heading:4}  {line}" for position, line in enumerate(lines))


def _kind(symbol: Term) -> str:
    sort = symbol.sort
    if sort == PROPOSITION:
        return "event"
    if isinstance(sort, Function) and sort.result not in (REAL, INTEGER):
        return f"{sort} of {'event' if sort.result == PROPOSITION else sort.result}s"
    if symbol.random:
        return "random variable" if sort == REAL else f"random {sort}"
    return str(sort)
