"""What is known of each symbol."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from chalkcheck.read.formula.syntax.habits import Head
from chalkcheck.read.formula.syntax.tree import Key, Node, Symbol, every
from chalkcheck.remarks import Place


class Shape(Enum):
    SCALAR = auto()
    VECTOR = auto()
    ROW = auto()  # a transposed vector
    MATRIX = auto()
    ARRAY = auto()  # a vector or a matrix, while it is not yet known which
    EVENT = auto()
    ALGEBRA = auto()
    SET = auto()


def slot(key: Key, position: int) -> Key:
    """The key under which facts about one argument of a function are kept."""
    return key._replace(name=f"{key.name} #{position}")


def bold_slot(key: Key, position: int) -> Key:
    """The same, for the calls with a bold argument."""
    return slot(key, -1 - position)


def is_slot(key: Key) -> bool:
    return " #" in key.name


def keys_in(nodes: Iterable[Node]) -> list[Key]:
    """Those of all the symbols, each followed by those of its arguments."""
    keys = dict.fromkeys(symbol.key for symbol in every(Symbol, nodes))
    return [each for key in keys for each in (key, *(slot(key, i) for i in range(key.arguments)))]


@dataclass
class Facts:
    shapes: dict[Key, Shape] = field(default_factory=dict)
    sizes: dict[Key, tuple[Node, ...]] = field(default_factory=dict)  # the rows, and a matrix's columns
    square: dict[Key, bool] = field(default_factory=dict)
    domains: dict[Key, Node] = field(default_factory=dict)  # the set that a function's argument ranges over
    whole: dict[Key, bool] = field(default_factory=dict)
    random: dict[Key, bool] = field(default_factory=dict)
    functions: dict[Head, bool] = field(default_factory=dict)  # for every symbol that was declared
    laws: dict[Key, bool] = field(default_factory=dict)  # the letters of densities and weights
    places: dict[Key, Place | None] = field(default_factory=dict)  # where each name was last declared

    def copy(self) -> Facts:
        return Facts(*(table.copy() for table in vars(self).values()))

    def update(self, other: Facts) -> None:
        for name, table in vars(other).items():
            getattr(self, name).update(table)

    def without(self, names: set[str]) -> Facts:
        def kept(table: dict[Any, Any]) -> dict[Any, Any]:
            return {key: value for key, value in table.items() if key[0].partition(" #")[0] not in names}

        return Facts(*map(kept, vars(self).values()))
