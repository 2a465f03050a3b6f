"""The tree that the parser builds. It has the shape of a formula, and nothing of what its letters mean."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from chalkcheck.read.formula import limits
from chalkcheck.read.formula.tex.atoms import Atoms


class Key(NamedTuple):
    """What tells symbols apart: x, x_t and x(t) may be three different things."""

    name: str
    subscripts: int = 0
    arguments: int = 0


@dataclass(frozen=True)
class Node:
    """`kind` names the rule in `meaning` that gives it a term, where its children are described."""

    kind: str
    text: str = ""
    children: tuple[Node, ...] = ()
    count: int = 0  # of a symbol's subscripts, which come before its arguments; the order of a derivative
    bound: tuple[str, ...] = ()  # the names that it binds
    source: Atoms = field(default=(), compare=False, repr=False)
    depth: int = field(default=0, compare=False, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", 1 + max((child.depth for child in self.children), default=0))
        if self.depth > limits.DEEPEST_TREE:
            raise limits.Unread(limits.TOO_DEEP)

    def typed_as(self, source: Atoms) -> Node:
        """Note the atoms that it came from, unless a narrower stretch is known already."""
        if not self.source:
            object.__setattr__(self, "source", source)
        return self

    @cached_property
    def key(self) -> Key:
        return Key(self.text, self.count, len(self.children) - self.count)

    @property
    def is_name(self) -> bool:
        return self.kind == "symbol" and not self.children

    @property
    def core(self) -> Node:
        """The node without the brackets around it."""
        return self.children[0].core if self.kind == "brackets" else self

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (each := pending.pop())
            pending += reversed(each.children)

    @cached_property
    def free(self) -> tuple[Node, ...]:
        """The symbols in it, but for those that it binds."""
        inner = (each for child in self.children for each in child.free)
        found = (each for each in inner if not (each.is_name and each.text in self.bound))
        return (self, *found) if self.kind == "symbol" else tuple(found)


def node(kind: str, *children: Node, text: str = "") -> Node:
    return Node(kind, text, children)


NOTHING, DOTS = Node("nothing"), Node("dots")

PROPOSITIONS = frozenset(
    {
        "relation",
        "and",
        "or",
        "not",
        "implies",
        "iff",
        "forall",
        "exists",
        "property",
        "surely",
        "tends",
        "near",
        "maps",
    }
)
