"""What the grammar finds in a sentence, before it is put together into clauses."""

from __future__ import annotations

from dataclasses import dataclass, field

from chalkcheck.read.prose.clauses import Act, Alternatives, Content, Description, Unknown
from chalkcheck.read.prose.formulas import Formula


@dataclass(eq=False)
class Run:
    """The stretch of a sentence that one opener governs."""

    act: Act
    start: int  # the first token after the opener, or after the latest content
    dependent: bool = False
    weak: bool = False  # it reaches only to ranges and namings nearby
    participle: bool = False
    opened: int = 0  # where its opener stands
    filled: bool = False  # it has said something
    main: Run | None = None  # the clause that it stands in, if it is dependent
    anew: bool = False  # "and if", "; when": it does not hang on the clause before


@dataclass(eq=False)
class Part:
    act: Act
    content: Content
    run: Run
    start: int
    end: int
    conditions: list[Part] = field(default_factory=list)
    glosses: list[Part] = field(default_factory=list)
    limited: bool = False
    unsure: bool = False

    @property
    def letters(self) -> frozenset[str]:
        match self.content:
            case Formula() | Unknown():
                return self.content.letters
            case Description(formulas) | Alternatives(formulas):
                return frozenset().union(*(each.letters for each in formulas))

    @property
    def heads(self) -> frozenset[str]:
        return self.content.heads if isinstance(self.content, Formula) else self.letters

    @property
    def is_dependent(self) -> bool:
        return self.run.dependent and self.act not in (Act.TERM, Act.QUOTE)

    @property
    def states(self) -> bool:
        return isinstance(self.content, Formula) and self.content.states
