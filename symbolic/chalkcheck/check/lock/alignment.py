"""Pairing the items of two versions of some files, in time that is linear in their number."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)
Key = Callable[[Item], Hashable]  # None if the item is to be left alone
ABOVE, BELOW, BOTH = slice(0, 1), slice(1, 2), slice(0, 2)


class Alignment(Generic[Item]):
    """An item that is not `notable` is looked for only beside its neighbours."""

    def __init__(
        self,
        old: Mapping[str, Sequence[Item]],
        new: Mapping[str, Sequence[Item]],
        notable: Callable[[Item], bool],
    ) -> None:
        self._old, self._new, self._notable = old, new, notable
        self.pairs: dict[Item, Item] = {}  # a present item, and the locked one that it came from
        self.settled: set[Item] = set()  # on either side

    @property
    def gone(self) -> list[Item]:
        return [each for items in self._old.values() for each in items if each not in self.settled]

    @property
    def come(self) -> list[Item]:
        return [each for items in self._new.values() for each in items if each not in self.settled]

    def pair(self, pairs: Iterable[tuple[Item, Item]]) -> None:
        """Each is a locked item and a present one."""
        for old, new in pairs:
            if old not in self.settled and new not in self.settled:
                self.pairs[new] = old
                self.settled |= {old, new}

    def pair_equal(self, key: Key[Item], key_now: Key[Item] | None = None) -> None:
        """Those that have no copy are paired first, and then tell the copies around them apart."""
        if not (keys := self._keys(key, key_now or key)):
            return
        self.pair_unique(keys.get)
        self.spread(keys.get)
        for side in (BOTH, ABOVE, BELOW):
            for gone, come in self.gaps(side):
                self.pair(in_order(gone, come, keys.get))
        self.pair(in_order(filter(self._notable, self.gone), self.come, keys.get))
        self.spread(keys.get)

    def pair_unique(self, key: Key[Item]) -> None:
        gone, come = grouped(filter(self._notable, self.gone), key), grouped(self.come, key)
        self.pair((gone[each][0], come[each][0]) for each in gone if len(gone[each]) == len(come[each]) == 1)

    def spread(self, key: Key[Item]) -> None:
        """From each pair, and from each end of a file, for as long as the next items are equal."""
        for step in (1, -1):
            following: dict[object, Item] = {}
            for file, items in self._old.items():
                following |= zip((self._end(file), *items[::step]), items[::step], strict=False)
            for file, items in self._new.items():
                for before, item in pairwise((None, *items[::step])):
                    old = following.get(self._end(file) if before is None else self.pairs.get(before, ...))
                    if item is not None and old is not None and item not in self.settled:
                        self.pair([(old, item)] * (key(item) is not None and key(old) == key(item)))

    def gaps(self, side: slice = BOTH) -> Iterator[tuple[list[Item], list[Item]]]:
        """What has gone and what has come between the same neighbours, or beside the same one."""
        neighbours = self._neighbours(self._old, {each: each for each in self.pairs.values()})
        neighbours |= self._neighbours(self._new, self.pairs)
        gone, come = (grouped(items, lambda item: neighbours[item][side]) for items in (self.gone, self.come))
        for place, items in gone.items():
            if come.get(place) and isinstance(place, tuple) and any(place):
                yield items, come[place]

    def _end(self, file: str) -> str:
        """Files that have come or gone may be one file under two names."""
        return file if file in self._old and file in self._new else ""

    def _keys(self, key: Key[Item], key_now: Key[Item]) -> dict[Item, Hashable]:
        gone = {each: value for each in self.gone if (value := key(each)) is not None}
        return gone and gone | {each: key_now(each) for each in self.come}

    def _neighbours(
        self, files: Mapping[str, Sequence[Item]], anchors: Mapping[Item, Item]
    ) -> dict[Item, tuple[object, ...]]:
        """The nearest locked items on either side that are accounted for, or else the ends of the file."""
        found: dict[Item, tuple[object, ...]] = defaultdict(tuple)
        for file, items in files.items():
            for walk in (items, items[::-1]):
                nearest: object = self._end(file)
                for item in walk:
                    if item not in self.settled:
                        found[item] += (nearest,)
                    nearest = anchors.get(item, nearest)
        return found


def grouped(items: Iterable[Item], key: Key[Item]) -> dict[Hashable, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        if (value := key(item)) is not None:
            groups[value].append(item)
    return groups


def in_order(old: Iterable[Item], new: Iterable[Item], key: Key[Item]) -> list[tuple[Item, Item]]:
    """The first old item with each key and the first new one, then the second of each, and so on."""
    waiting = {value: deque(group) for value, group in grouped(old, key).items()}
    return [(queue.popleft(), item) for item in new if (queue := waiting.get(key(item)))]
