"""A changed formula in plain text, with a row of carets beneath the parts that changed."""

from collections.abc import Callable, Iterator

from chalkcheck.check.lock.marking import Marked

_WIDTH, _MARGIN = 100, 30  # characters that are shown at least, and on either side of a mark


def stretches(formula: Marked) -> Iterator[tuple[str, bool]]:
    """Its text in parts, each with whether it is marked. An empty part marks a place."""
    position = 0
    for start, end in sorted(formula.marks):
        if start >= position:
            yield from ((formula.text[position:start], False), (formula.text[start:end], True))
            position = end
    yield formula.text[position:], False


def underlined(formula: Marked, escape: Callable[[str], str]) -> Iterator[str]:
    """The formula, and its carets if it has any. A long one is cut down to what is near them."""
    parts = list(stretches(formula))
    text, carets = "", ""
    for position, (part, marked) in enumerate(parts):
        if len(formula.text) > _WIDTH and len(part) > 2 * _MARGIN and len(parts) > 1:
            head, tail = part[:_MARGIN] * (position > 0), part[-_MARGIN:] * (position < len(parts) - 1)
            part = " ".join(filter(None, (head, "...", tail)))
        if marked and part:
            carets = carets.ljust(len(text)) + "^" * len(escape(part))
        text += escape(part)
    yield text
    if carets:
        yield carets
