"""What the rules of form find in a formula without looking at the others is kept with its section."""

from dataclasses import dataclass, field, replace
from typing import NoReturn, cast

from chalkcheck.read.notes import Notes
from chalkcheck.read.prose.formulas import Formula
from chalkcheck.rules.catalogue import rules
from chalkcheck.rules.linting import Flaws
from chalkcheck.rules.page import Flaw, Page, Passage


class _LookedAround(Exception):
    pass


class _NoPage:
    def __getattr__(self, name: str) -> NoReturn:
        raise _LookedAround


@dataclass
class KnownFlaws:
    # For each formula, the rules that found something, and with None those that must see the whole page.
    by_formula: dict[Formula, dict[str, list[Flaw] | None]] = field(default_factory=dict)

    def learn(self, section: Notes) -> None:
        for passage in Page(section).passages:
            alone, found = replace(passage, page=cast(Page, _NoPage())), dict[str, list[Flaw] | None]()
            for name, rule in rules("form").items():
                try:
                    found[name] = list(rule.check(alone))
                except _LookedAround:
                    found[name] = None
            self.by_formula[passage.formula] = {name: each for name, each in found.items() if each != []}

    def so_far(self, passage: Passage) -> Flaws:
        return [
            (name, flaw) for name, found in self.by_formula[passage.formula].items() for flaw in found or ()
        ]

    def all(self, passage: Passage) -> Flaws:
        return [
            (name, flaw)
            for name, found in self.by_formula[passage.formula].items()
            for flaw in found or rules("form")[name].check(passage)
        ]
