"""What the rules of form find in a formula without looking at the others is kept with its section."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import cast

from chalkcheck.read.notes import Notes
from chalkcheck.read.prose.formulas import Formula
from chalkcheck.rules.catalogue import rules
from chalkcheck.rules.linting import Flaws
from chalkcheck.rules.page import Flaw, Page, Passage


class _LookedAround(Exception):
    pass


class _Blinkered:
    """A page of which only some parts may be seen."""

    def __init__(self, page: Page, visible: Container[str]) -> None:
        self._page, self._visible = page, visible

    def __getattr__(self, name: str) -> object:
        if name not in self._visible:
            raise _LookedAround
        return getattr(self._page, name)


def _check(rule: str, passage: Passage) -> list[Flaw] | None:
    try:
        return list(rules("form")[rule].check(passage))
    except _LookedAround:
        return None


def _seeing(passage: Passage, *visible: str) -> Passage:
    return replace(passage, page=cast(Page, _Blinkered(passage.page, visible)))


@dataclass
class KnownFlaws:
    # For each formula, the rules that found something, and with None those that must see the whole page.
    by_formula: dict[Formula, dict[str, list[Flaw] | None]] = field(default_factory=dict)

    def learn(self, section: Notes) -> None:
        for passage in map(_seeing, Page(section).passages):
            found = {name: _check(name, passage) for name in rules("form")}
            self.by_formula[passage.formula] = {name: each for name, each in found.items() if each != []}

    def all(self, passage: Passage) -> Flaws:
        known = self.by_formula[passage.formula].items()
        return [(name, flaw) for name, found in known for flaw in found or _check(name, passage) or ()]

    def so_far(self, passage: Passage) -> Flaws:
        """While the page is but one section, a rule may see the neighbours of a formula and no more."""
        return self.all(_seeing(passage, "passages", "among"))
