"""The tree that the parser builds. It has the shape of a formula, and nothing of what its letters mean."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, TypeVar, dataclass_transform

from chalkcheck.notions.notion import Notion
from chalkcheck.read.formula import limits
from chalkcheck.read.formula.tex.atoms import Atoms
from chalkcheck.read.formula.tex.fonts import bare_letter

Kind = TypeVar("Kind", bound="Node")
_POINTS = frozenset("uvwxyz")  # ∇ₓ f(y) is the gradient of f at y, which ∇_θ f(y) is not


class Key(NamedTuple):
    """What tells symbols apart: x, x_t and x(t) may be three different things."""

    name: str
    subscripts: int = 0
    arguments: int = 0


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True)
class Node:
    """Each subclass is a frozen dataclass. Those of its fields that hold nodes are its children."""

    source: Atoms = field(default=(), compare=False, repr=False, kw_only=True)
    children: Nodes = field(init=False, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # Else `dataclass` takes long to make one up.
        if cls.__annotations__ or cls.__bases__[1:]:  # Else the methods of its base will do.
            dataclass(frozen=True)(cls)

    def __post_init__(self) -> None:
        values = [getattr(self, name) for name in getattr(self, "__match_args__", ())]
        flat = [each for value in values for each in (value if isinstance(value, tuple) else (value,))]
        children = tuple(each for each in flat if isinstance(each, Node))
        vars(self).update(children=children, depth=1 + max((each.depth for each in children), default=0))
        if self.depth > limits.DEEPEST_TREE:
            raise limits.Unread(limits.TOO_DEEP)

    def typed_as(self, source: Atoms) -> Self:
        """The node with the atoms that it came from, unless a narrower stretch is known already."""
        return self if self.source else replace(self, source=source)

    @cached_property
    def span(self) -> tuple[int, int] | None:
        """Where it starts and ends in the formula's text. What is only implied, as the π of 30°, has none."""
        spans = [(atom.start, atom.end) for atom in self.source if atom.end]
        spans += filter(None, (child.span for child in self.children))
        return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None

    @property
    def letter(self) -> str:
        """Its name, if it is a symbol with no subscripts or arguments."""
        return self.name if isinstance(self, Symbol) and not self.children else ""

    @property
    def core(self) -> Node:
        """The node without the brackets around it."""
        return self.inner.core if isinstance(self, Brackets) else self

    def walk(self) -> Nodes:
        """The node and all beneath it, wholes before parts."""
        return (self, *self._descendants)

    @cached_property
    def _descendants(self) -> Nodes:
        found, pending = [], list(reversed(self.children))
        while pending:
            found.append(each := pending.pop())
            pending += reversed(each.children)
        return tuple(found)

    def every(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self.walk() if isinstance(each, kind)]

    @cached_property
    def free(self) -> tuple[Symbol, ...]:
        """The symbols in it, but for those that it binds."""
        inner = [each for child in self.children for each in child.free]
        if isinstance(self, Binder):
            return tuple(each for each in inner if each.letter not in self.bound)
        return (self, *inner) if isinstance(self, Symbol) else tuple(inner)


Nodes = tuple[Node, ...]


class Unary(Node):
    operand: Node


class Binary(Node):
    left: Node
    right: Node


class Several(Node):
    items: Nodes


class Binder(Node):
    bound: tuple[str, ...]


class Statement(Node):
    """A node that is true or false."""


class Symbol(Node):
    name: str
    subscripts: Nodes = ()
    arguments: Nodes = ()

    @cached_property
    def key(self) -> Key:
        return Key(self.name, len(self.subscripts), len(self.arguments))

    @property
    def head(self) -> tuple[str, bool]:
        return self.name, bool(self.subscripts)


class Number(Node):
    digits: str


class Sign(Node):
    sign: str  # ∞, ∅ or ⋯


class Order(Node):
    text: str  # the O of O(n), or the digits of 3.14…
    operand: Node | None = None


class Sum(Several): ...


class Negative(Unary): ...


class Product(Several):
    joint: Literal["", "dot", "times"] = ""


class Quotient(Binary):
    spelling: Literal["", "%"] = ""


class Power(Node):
    base: Node
    exponent: Node


class Root(Unary):
    degree: Node | None = None


class Elementary(Unary):
    name: str  # sin, log, floor, tr and their like
    base: Node | None = None


class Extreme(Several):
    name: str


class Factorial(Unary): ...


class Binomial(Binary): ...


class Absolute(Unary): ...


class Norm(Unary):
    which: str | Notation  # "2", "1", "inf" or "F", or else the subscript
    parameter: Node | None = None  # that subscript, if it can be read


class Inner(Binary): ...


class Transpose(Unary): ...


class Marked(Unary):
    mark: str  # the script that makes a pseudoinverse, an adjoint or the like


class Part(Unary):
    sign: str  # of x₊ and x₋


class Accent(Unary):
    accent: str


class Entry(Unary):
    indices: Nodes


class Brackets(Node):
    inner: Node
    shape: str = ""


class Cases(Node):
    values: Nodes
    conditions: tuple[Node | None, ...]  # None for "otherwise"


class Named(Several):
    template: str  # an unknown operation, with holes for the items


class Conditional(Several):
    """The density p(x | y), of which x is an item. Its parameters stand in a subscript."""

    given: Nodes
    name: str
    parameters: Nodes


class Call(Several):
    notion: Notion


class Grid(Several):
    width: int  # of a matrix that is written out, row by row


class Notation(Several):
    """Its source is not taken apart. The items are the symbols there."""

    index: bool = False  # it stands as a subscript


class Listing(Several): ...


class Tuple(Several):
    shape: str  # with two items, it may be an interval


class Set(Several):
    shape: str = ""  # [n] is one too


class Family(Unary):
    """(xₜ) with a range of t beneath it."""


class Universe(Node):
    name: str  # R, N or Z
    mark: str  # such as + or >0
    sizes: Nodes


class Range(Node):
    low: Node | None
    high: Node


class Lattice(Several):
    sign: str
    union: bool


class Difference(Binary): ...


class Large(Binder):
    name: str  # sum, prod, max, union and their like
    condition: Node | None
    body: Node


class Lambda(Binder):
    body: Node


class Integral(Node):
    function: Lambda
    ends: Nodes  # two, or else a region or nothing
    measure: Node | None = None


class Evaluation(Node):
    function: Lambda
    ends: Nodes  # two in [F]ₐᵇ, and one in F|ₐ


class Approach(Node):
    function: Lambda
    point: Node
    side: str


class Limit(Approach):
    name: str


class Derivative(Unary):
    variable: Symbol
    order: int


class Prime(Unary):
    order: int


class Gradient(Unary):
    variable: Symbol | None
    order: int

    @cached_property
    def position(self) -> int | None:
        """The argument of the call that it is taken by: the only one in ∇f(a), the last in ∇_y f(xₜ, yₜ)."""
        call, by = self.operand, self.variable
        if not isinstance(call, Symbol) or any(by in each.free for each in call.subscripts):
            return None
        if by is None:
            return 0 if len(call.arguments) == 1 else None
        letters = [bare_letter(x.name) if isinstance(x, Symbol) else "" for x in call.arguments]
        if len(letters) == 1 and {letters[0], bare_letter(by.name)} <= _POINTS:
            return 0
        alike = [at for at, each in enumerate(letters) if each == bare_letter(by.name)]
        elsewhere = (x for at, x in enumerate(call.arguments) if at not in alike and by in x.free)
        return alike[0] if len(alike) == 1 and not any(elsewhere) else None


class Subdifferential(Unary):
    """∂f(x), of which f(x) is the operand."""


class Moment(Node):
    name: str  # E, P, Var or Cov
    operands: Nodes
    given: Node | None
    subscript: Node | None


class Drawn(Unary):
    """The subscript x ∼ D, of which x is the operand."""


class Indicator(Unary): ...


class Generated(Several): ...


class Distribution(Several):
    name: str


class Relation(Binary, Statement):
    sign: str
    subscript: Notation | None = None


class Junction(Several, Statement):
    word: Literal["and", "or"] = "and"


class Not(Unary, Statement): ...


class Surely(Unary, Statement): ...


class Implication(Binary, Statement):
    mutual: bool = False


class Quantified(Binder, Statement):
    universal: bool
    condition: Node | None
    body: Node


class Tends(Approach, Statement):
    value: Node


class Near(Approach, Statement): ...


class Property(Statement):
    name: str
    subject: Node
    parameters: Nodes


class Maps(Statement):
    subject: Node
    values: Node
    domains: Nodes


DOTS, INFINITY = Sign(r"\dots"), Sign(r"\infty")


def every(kind: type[Kind], nodes: Iterable[Node | None]) -> list[Kind]:
    return [each for node in nodes if node for each in node.every(kind)]


def free(nodes: Iterable[Node | None]) -> list[Symbol]:
    return [each for node in nodes if node for each in node.free]


def renamed(node: Node, old: str, new: str) -> Node:
    """With another letter for one that has no scripts, in what was typed too."""

    def atoms(row: Atoms) -> Atoms:
        return tuple(
            replace(x, text=new if x.text == old else x.text, parts=tuple(map(atoms, x.parts))) for x in row
        )

    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        return renamed(value, old, new) if isinstance(value, Node) else value

    if node.letter == old:
        return Symbol(new)
    if all(each.letter != old for each in node.free):
        return node
    fields = {name: changed(getattr(node, name)) for name in type(node).__dict__["__match_args__"]}
    return replace(node, source=atoms(node.source), **fields)


def listed(node: Node | None) -> Nodes:
    return () if node is None else node.items if isinstance(node, Listing) else (node,)


def members(node: Node) -> Nodes:
    """The things in x, y or in (x, y)."""
    return node.items if isinstance(node, Listing | Tuple) else (node,)


def conjuncts(node: Node | None) -> Nodes:
    if isinstance(node, Junction) and node.word == "and":
        return node.items
    return () if node is None else (node,)
