"""Factors in the order in which the author mostly types them."""

from collections import Counter
from collections.abc import Iterable

from chalkcheck.script.arrange import OPEN_ENDED
from chalkcheck.script.document import Document, kin
from chalkcheck.terms import Term


class Habits:
    """They are those of the whole course, so that a product looks the same wherever it stands."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._typed = Counter(pair for document in documents for pair in document.orders)

    def ordered(self, product: Term) -> Term:
        waiting, factors = list(product.args), []
        while waiting:
            free = (x for x in waiting if not any(self._goes_before(y, x) for y in waiting))
            factors.append(next(free, waiting[0]))
            waiting.remove(factors[-1])
        return product.with_args(*factors)

    def _goes_before(self, one: Term, other: Term) -> bool:
        """A sum stays at the end, where it needs no brackets."""
        a, b = kin(one), kin(other)
        return one.op not in OPEN_ENDED and self._typed[a, b] > self._typed[b, a]
