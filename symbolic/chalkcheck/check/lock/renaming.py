"""A symbol may be renamed throughout its scope, to a name that is not in use there."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import takewhile

from chalkcheck.check.lock.entries import Boundary, Entry, Formula, Part, Prose
from chalkcheck.check.lock.pieces import Piece, Symbols
from chalkcheck.check.lock.spellings import BINDERS
from chalkcheck.check.lock.tokens import is_name, is_relation, names_in, symbols_of

# These mean something with no definition. The first are ordinary names only where the text introduces them.
_RESERVED = re.compile(r"[eEPOo]|\\mathbb.*|\\mathcal\{[NO]\}")
_CUSTOMARY = re.compile(r"[diIT]|\\(pi|Gamma|Phi|Omega|Theta)")


class Renamings:
    def __init__(
        self, old: Sequence[Entry], new: Sequence[Entry], changed: Iterable[tuple[Piece, Piece]]
    ) -> None:
        self._old, self._new = _Uses(old), _Uses(new)
        self._proposed: dict[str, dict[str, None]] = defaultdict(dict)
        for before, now in changed:
            for name, other in _proposals(before, now):
                self._proposed[name][other] = None
        self.accepted: dict[str, str] = {}  # anywhere
        self._holds = cache(self._is_thorough)

    def between(self, old: Piece, new: Piece) -> dict[str, str]:
        """Those that hold where the piece stands."""
        found = {
            name: other
            for name in sorted(old.names - new.names)
            for other in self._proposed[name]
            if other in new.names and self._holds(name, other, old.formula, new.formula)
        }
        found = found if len(set(found.values())) == len(found) else {}  # Two symbols may not become one.
        self.accepted |= found
        return found

    def _is_thorough(self, name: str, other: str, old: Formula, new: Formula) -> bool:
        if any(
            other in self._proposed[each] and self._meets(each, name, old) for each in list(self._proposed)
        ):
            return False
        for kind, scope in self._new.scopes[new].items():
            former = self._old.scopes[old].get(kind)
            if former and not self._new.within(name, scope) and not self._old.within(other, former):
                uses = self._new.within(other, scope)
                if (
                    uses
                    and self._may_replace(name, other, uses)
                    and self._is_closed(name, other, kind, scope)
                ):
                    return True
        return False

    def _meets(self, rival: str, name: str, old: Formula) -> bool:
        """Is another symbol, in the same section, given the same new name?"""
        return rival != name and bool(self._old.within(rival, self._old.scopes[old][Part.SECTION]))

    def _may_replace(self, name: str, other: str, uses: Sequence[int]) -> bool:
        introduced = self._new.introduces(uses[0], other)
        if _RESERVED.fullmatch(name) or _RESERVED.fullmatch(other):
            return _letter(name) == _letter(other) or (introduced and "mathbb" not in name + other)
        return introduced or len(uses) > 1 or not any(map(_CUSTOMARY.fullmatch, (name, other)))

    def _is_closed(self, name: str, other: str, kind: Part | None, scope: range) -> bool:
        """The old name may live on outside the scope only as another symbol."""
        uses, whole = self._new.within(other, scope), self._new.document_around(scope)
        earlier = self._new.within(name, range(whole.start, scope.start))
        later = self._new.within(name, range(scope.stop, whole.stop))
        return kind is None or (
            len(uses) > 1
            and (not earlier or self._new.introduces(uses[0], other))
            and (not later or kind is Part.BLOCK or self._new.introduces(later[0], name))
        )


class _Uses:
    """Where each name is used, and the parts of its document that each formula lies in."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        order = {document: at for at, document in enumerate(dict.fromkeys(each.document for each in entries))}
        self._entries = sorted(entries, key=lambda entry: order[entry.document])

    @cached_property
    def _positions(self) -> Mapping[str, list[int]]:
        """The present notes list every formula. A lock knows of mere mentions only through its prose."""
        positions = defaultdict(list)
        lists_all = any(isinstance(entry, Formula) and entry.lines for entry in self._entries)
        for position, entry in enumerate(self._entries):
            names = entry.names if isinstance(entry, Prose) and not lists_all else ()
            for name in names_in(entry.text) if isinstance(entry, Formula) else names:
                positions[name].append(position)
        return positions

    @cached_property
    def scopes(self) -> dict[Entry, dict[Part | None, range]]:
        """From the narrowest to the whole document, which is under None."""
        found: dict[Entry, dict[Part | None, range]] = {entry: {} for entry in self._entries}
        for kind in (Part.BLOCK, Part.SUBSECTION, Part.SECTION, None):
            starts = [at for at in range(len(self._entries)) if self._begins(at, kind)]
            for start, stop in zip(starts, [*starts[1:], len(self._entries)], strict=False):
                first = self._entries[start]
                if kind is not Part.BLOCK or (isinstance(first, Boundary) and first.opens is kind):
                    for entry in self._entries[start:stop]:
                        found[entry][kind] = range(start, stop)
        return found

    def _begins(self, position: int, kind: Part | None) -> bool:
        entry, before = self._entries[position], self._entries[position - 1]
        if position == 0 or entry.document != before.document:
            return True
        ranks = list(Part)
        is_boundary = kind and isinstance(entry, Boundary) and ranks.index(entry.opens) >= ranks.index(kind)
        return bool(is_boundary or (kind and entry.file != before.file))

    def document_around(self, scope: range) -> range:
        return self.scopes[self._entries[scope.start]][None]

    def within(self, name: str, scope: range) -> list[int]:
        """The first two uses, which is all that is ever asked."""
        positions = self._positions.get(name, [])
        start = bisect_left(positions, scope.start)
        return [each for each in positions[start : start + 2] if each in scope]

    def introduces(self, position: int, name: str) -> bool:
        entry = self._entries[position]
        if not isinstance(entry, Formula):
            return False
        symbols = symbols_of(entry.text)
        subjects = list(filter(is_name, takewhile(lambda each: not is_relation(each), symbols)))
        named = name in (subjects or list(filter(is_name, symbols))[:1])
        return (entry.introduced and named) or _is_bound(name, symbols)


def renamed(symbols: Symbols, renaming: Mapping[str, str]) -> Symbols:
    return tuple(renaming.get(symbol, symbol) for symbol in symbols)


def differ_in_bound_names(old: Symbols, new: Symbols) -> bool:
    """Is that all that they differ in? The scope of an index is the side that it stands in."""
    if len(old) != len(new):
        return False
    renaming = {name: other for name, other in zip(old, new, strict=True) if name != other}
    return (
        renamed(old, renaming) == new
        and len(set(renaming.values())) == len(renaming)
        and all(
            is_name(other) and other not in old and _is_bound(name, old) for name, other in renaming.items()
        )
    )


def _is_bound(name: str, symbols: Symbols) -> bool:
    if not is_name(name) or symbols.count(name) < 2:
        return False
    before = [each for each in symbols[: symbols.index(name)] if each != "{"]
    after = symbols[len(symbols) - symbols[::-1].index(name) - 2 :]
    is_index = before[-1:] == ["_"] and not BINDERS.isdisjoint(before[-2:-1])
    return is_index or (r"\int" in before and before[-1] not in "_^" and after[:2] == ("d", name))


def _proposals(old: Piece, new: Piece) -> Iterator[tuple[str, str]]:
    gone, come = old.names - new.names, new.names - old.names
    if old.shape == new.shape:
        pairs = zip(old.symbols, new.symbols, strict=True)
        yield from ((name, other) for name, other in pairs if name in gone and other in come)
    elif len(gone) == len(come) == 1:
        yield gone.pop(), come.pop()


def _letter(name: str) -> str:
    return re.sub(r"\\[a-z]+\{|\}", "", name)
