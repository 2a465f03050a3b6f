"""A script as a text: plain data over terms and the keys of steps, from which a handout is typeset.

A formula that was checked is never copied here. It is the claim of the step whose key is given.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto

from chalkcheck.remarks import Place
from chalkcheck.terms import Op, Term


@dataclass(frozen=True)
class Mention:
    """Of a step, perhaps of another script. `name` is that of the result that it states or lies in."""

    key: str
    name: str


@dataclass(frozen=True)
class Section:
    title: str


@dataclass(frozen=True)
class Prose:
    """A paragraph. Strings are plain text, but for LaTeX between $ signs."""

    parts: tuple[str | Term | Mention, ...]


@dataclass(frozen=True)
class Assumption:
    keys: tuple[str, ...]


@dataclass(frozen=True)
class Definition:
    """The step's claim is `left = right`, or `left ⇔ right` for an event."""

    key: str
    remark: str = ""


@dataclass(frozen=True)
class Claim:
    key: str
    because: str = ""
    routine: bool = False  # a reader does not need it
    cites: tuple[Mention, ...] = ()  # the named results that it was told to use


@dataclass(frozen=True)
class Derivation:
    """A chain. Each link's left side is the right side of the link before."""

    links: tuple[Claim, ...]
    key: str  # the relation between its two ends


@dataclass(frozen=True)
class Citation:
    key: str
    source: str


@dataclass(frozen=True)
class Disproof:
    """The step's claim is false. The counterexample is in its outcome."""

    key: str
    because: str = ""
    correction: Mention | None = None


@dataclass(frozen=True)
class Instance:
    """Values that satisfy the hypotheses, in the form of `Step.example`."""

    values: tuple[tuple[Term, Term], ...]
    remark: str = ""


@dataclass(frozen=True)
class Local:
    """“Fix t with 1 ≤ t ≤ T”, or with no variables “suppose that …”."""

    variables: tuple[Term, ...]
    conditions: tuple[Term, ...]
    body: tuple[Block, ...]


@dataclass(frozen=True)
class Notation:
    """The author would have this formula shown as it is written here, in LaTeX."""

    formula: Term
    written: str
    place: Place


class Kind(StrEnum):
    THEOREM = auto()
    LEMMA = auto()
    COROLLARY = auto()
    EXERCISE = auto()  # its proof is the solution
    ERRATUM = auto()  # its setting has a Disproof, and its statement is the correction


@dataclass(frozen=True)
class Theorem:
    """A named result. Its conclusion is the claim of the step `conclusion.key`."""

    kind: Kind
    name: str
    setting: tuple[Block, ...]  # the prose, hypotheses and definitions that come before the conclusion
    conclusion: Claim  # `because` and `cites` belong to the last line of the proof
    proof: tuple[Block, ...]
    source: str = ""  # where it is proved, if it is only cited


Block = (
    Section
    | Prose
    | Assumption
    | Definition
    | Claim
    | Derivation
    | Citation
    | Disproof
    | Instance
    | Local
    | Notation
    | Theorem
)


def kin(factor: Term) -> Term:
    """What a factor is known by, whatever its power and indices: η for η², and for ηₜ."""
    raised = factor.op is Op.POW and factor.spelling != "root"
    return kin(factor.args[0]) if raised or factor.op is Op.APPLY else factor


@dataclass(frozen=True)
class Document:
    title: str
    file: str
    blocks: tuple[Block, ...]
    orders: tuple[tuple[Term, Term], ...] = ()  # the kin of two factors, each time they were so typed


@dataclass(frozen=True)
class Reference:
    """A script's word that one of its theorems proves a formula of the notes."""

    theorem: str  # the key of the theorem's step
    place: Place  # where the script says so
    notes: str  # the path of the notes
    label: str = ""  # the formula's label there,
    text: str = ""  # or else a piece of it as it is typed, which no other formula contains
    symbols: tuple[tuple[str, Term], ...] = ()  # a symbol of the notes, and what the script has in its place
