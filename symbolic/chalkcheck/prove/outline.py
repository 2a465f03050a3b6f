"""A proof in a few lines: the remarks that the tactics left on the theorems that it was built from."""

from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.theory import Search
from chalkcheck.terms.printing import latex

_MOST_LINES = 12


def outline(search: Search, theorem: Theorem) -> tuple[str, ...]:
    seen, waiting, lines = set[Theorem](), [theorem], []
    while waiting:
        current = waiting.pop()
        if current not in seen:
            seen.add(current)
            waiting += current.premises
            if current in search.remarks:
                text, terms = search.remarks[current]
                lines.append(text.format(*(f"${latex(term)}$" for term in terms)))
    return tuple(dict.fromkeys(lines))[:_MOST_LINES]
