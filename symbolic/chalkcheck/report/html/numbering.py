"""The numbers of theorems and equations, and what each label refers to.

They are the page's own, since those in print depend on the class and its packages.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from chalkcheck.read.source.tree import (
    Block,
    Inline,
    Item,
    Kind,
    Look,
    Math,
    Node,
    Paragraph,
    Run,
    Section,
    Text,
)
from chalkcheck.report.html.tex import Line, atoms_of, lines_of, spelled

_IN_FULL = {
    short: name
    for name, shorts in {
        "theorem": "thm theo",
        "lemma": "lem",
        "proposition": "prop prp",
        "corollary": "cor coro",
        "conjecture": "cnj",
        "exercise": "exr solvedexercise",
        "definition": "def defn defi dfn",
        "assumption": "assum asm",
        "hypothesis": "hyp",
        "example": "exm ex",
        "remark": "rem rmk",
        "algorithm": "alg",
        "proof": "pf prf",
        "solution": "sol soln",
    }.items()
    for short in shorts.split()
}


@dataclass(frozen=True)
class Target:
    anchor: str
    number: str  # "3" of a theorem, "(3)" of an equation, and the title of a section
    noun: str = ""


class Numbering:
    def __init__(self, nodes: Sequence[Node], prefix: str) -> None:
        self.labels: dict[str, Target] = {}
        self.targets: dict[Block | Section, Target] = {}
        self.lines: dict[Math, list[tuple[Line, Target | None]]] = {}  # of each display
        self._anchors = (f"{prefix}-{number}" for number in count(1))
        self._theorems, self._equations = count(1), count(1)
        self._visit(nodes)

    def target(self, label: str) -> Target | None:
        """Bookdown's `eq:` and MyST's file names may stand before a label."""
        return self.labels.get(label) or self.labels.get(label.partition(":")[2])

    def name_of(self, label: str) -> str:
        return target.number if (target := self.target(label)) else f"[{label}]"

    def _visit(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if isinstance(node, Paragraph):
                self._number_displays(node.inlines)
                continue
            if not isinstance(node, Item):
                self.targets[node] = self._target_of(node)
                self.labels.setdefault(node.label, self.targets[node])
            self._visit(node.children)
        self.labels.pop("", None)

    def _target_of(self, node: Block | Section) -> Target:
        if isinstance(node, Section):
            runs = (run for x in node.title for run in (x.printed if isinstance(x, Text) else [Run("…")]))
            title = "".join(run.text for run in runs if Look.HIDDEN not in run.look).strip()
            return Target(next(self._anchors), f"“{title[:80]}”")
        name = node.name.removeprefix("my")
        noun = "proof" if name.startswith("proof") else _IN_FULL.get(name, name)
        number = "" if node.kind is Kind.PROOF else str(next(self._theorems))
        return Target(next(self._anchors), number, noun.capitalize())

    def _number_displays(self, inlines: Sequence[Inline]) -> None:
        for math in (each for each in inlines if isinstance(each, Math) and each.displayed):
            lines = lines_of(atoms_of(math.text))
            lines[-1].labels += [math.label] * bool(math.label)
            self.lines[math] = [(line, self._number(line)) for line in lines]

    def _number(self, line: Line) -> Target | None:
        if not line.labels:
            return None
        number = spelled(line.tag).strip("$") if line.tag else next(self._equations)
        target = Target(next(self._anchors), f"({number})")
        self.labels |= {label: target for label in line.labels if label not in self.labels}
        return target
