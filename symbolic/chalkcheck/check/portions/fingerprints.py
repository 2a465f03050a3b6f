"""Names for the reader's objects that depend on their contents alone, and so hold from one run to another."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from hashlib import blake2b

from chalkcheck.notions.registry import NOTIONS
from chalkcheck.read.scope.facts import Fact, Frame
from chalkcheck.read.scope.outline import Portion, portions
from chalkcheck.read.source import tree
from chalkcheck.steps import Step
from chalkcheck.terms import Term


def inlines_of(portion: Portion) -> list[tree.Inline]:
    return list(_inlines([*filter(None, [portion.heading]), *portion.nodes]))


def _inlines(nodes: Iterable[tree.Node]) -> Iterator[tree.Inline]:
    for node in nodes:
        if isinstance(node, tree.Paragraph):
            yield from node.inlines
        else:
            yield from () if isinstance(node, tree.Item) else node.title
            yield from _inlines(node.children)


def fingerprints(document: tree.Document) -> list[str]:
    """One for each portion. No two are alike, though a file may be included twice."""
    lines, keys = {file: text.split("\n") for file, text in document.texts.items()}, dict[str, None]()
    for portion in portions(document.children):
        key = _fingerprint(portion, lines)
        while key in keys:
            key += "'"
        keys[key] = None
    return list(keys)


def _fingerprint(portion: Portion, lines: Mapping[str, list[str]]) -> str:
    """Of its tree, and of the lines that it was made from, which fix the place of every word."""
    places = (inline.place for inline in inlines_of(portion))
    typed = (
        line
        for each in places
        if each.end_line > each.line
        for line in lines.get(each.file, [])[each.line : each.end_line]
    )
    return _digest("\n".join([repr(portion), *typed]))


class Names:
    """Facts and frames are told apart by identity, so a section must speak of another's by their names."""

    def __init__(self) -> None:
        self.things: dict[str, object] = {}
        self.of_id: dict[int, str] = {}
        self._digests: dict[int, tuple[object, str]] = {}  # The object is held, so that its id stays its own.
        for number, notion in enumerate(NOTIONS):
            self.learn(f"notion {number}", notion)

    def learn(self, name: str, thing: object) -> None:
        self.things[name], self.of_id[id(thing)] = thing, name

    def digest(self, value: object) -> str:
        """It names the facts and frames in the value that have no name yet."""
        return _digest(self._written(value))

    def _written(self, value: object) -> str:
        if value is None or isinstance(value, (str, int, float, Enum)):
            return repr(value)
        if name := self.of_id.get(id(value)):
            return name
        if isinstance(value, (tuple, list, deque)):
            return f"({','.join(map(self._written, value))})"
        if isinstance(value, (Term, Step)):
            if id(value) not in self._digests:
                self._digests[id(value)] = value, _digest(self._contents(value))
            return self._digests[id(value)][1]
        if isinstance(value, (set, frozenset, dict)):
            members = value.items() if isinstance(value, dict) else value
            return f"{{{','.join(sorted(map(self._written, members)))}}}"
        if isinstance(value, Fraction):  # Python refuses to write huge integers in decimal.
            return f"{value.numerator:x}/{value.denominator:x}"
        if not isinstance(value, (Fact, Frame)):
            return self._contents(value)
        name = _digest(self._contents(value))
        while name in self.things:
            name += "'"
        self.learn(name, value)
        return name

    def _contents(self, value: object) -> str:
        kind: type = type(value)
        if kind is not Term and not is_dataclass(kind):
            return os.urandom(16).hex()  # Nothing can show that it is as it was.
        return kind.__name__ + self._written([getattr(value, name) for name in _parts_of(kind)])


@cache
def _parts_of(kind: type) -> list[str]:
    if kind is Term:
        return ["op", "args", "data", "sort", "random", "spelling"]
    return [field.name for field in fields(kind)]


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()
