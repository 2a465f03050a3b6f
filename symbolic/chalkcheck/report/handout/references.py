"""Cross-references: to results by their numbers or names, and to the displays that a step leans on."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from chalkcheck.library import index
from chalkcheck.report.handout.course import Course
from chalkcheck.report.handout.text import enumerated, tex
from chalkcheck.script.document import Claim, Theorem
from chalkcheck.steps import Role

_PLURALS = {"corollary": "corollaries", "erratum": "errata"}


def slugs(theorems: Iterable[Theorem]) -> dict[str, str]:
    """By key, a name for each result that is fit for a label or a file, and that no other has."""
    found: dict[str, str] = {}
    for theorem in theorems:
        name = unicodedata.normalize("NFKD", re.sub("['’]", "", theorem.name).replace("–", "-"))
        stem = "-".join(re.findall("[a-z0-9]+", name.encode("ascii", "ignore").decode().lower()))[:60]
        slug, count = stem or theorem.kind, 1
        while slug in found.values():
            count += 1
            slug = f"{stem or theorem.kind}-{count}"
        found[theorem.conclusion.key] = slug
    return found


class References:
    """A display is numbered only if something refers to it. A first setting finds which are `wanted`."""

    def __init__(self, course: Course, present: Collection[Theorem], prefix: str = "") -> None:
        self.course, self.prefix = course, prefix
        self.theorems = {theorem.conclusion.key: theorem for theorem in course.theorems()}
        self.library = {entry.key: entry.title for entry in index.theorems().values()}
        self.results = [*self.theorems, *self.library]  # the keys of all that has a name
        self.slugs = slugs(self.theorems.values())
        self.present = {theorem.conclusion.key for theorem in present}
        self.wanted: set[int] = set()
        self.start_again()

    def start_again(self) -> None:
        self.rows: dict[object, int] = {}  # of what has been displayed, by the key of a step or by a term
        self.count = 0

    def label(self, *keys: object) -> str:
        """Note a displayed row. It has a label if it is wanted."""
        self.count += 1
        self.rows |= dict.fromkeys(keys, self.count)
        return self._equation_label(self.count) if self.count in self.wanted else ""

    def _equation_label(self, row: int) -> str:
        return f"chalkcheck:{self.prefix}eq{row}"

    def theorem_label(self, key: str) -> str:
        return f"chalkcheck:{self.slugs[key]}"

    def equation(self, key: object) -> str:
        self.wanted.add(self.rows[key])
        return rf"\eqref{{{self._equation_label(self.rows[key])}}}"

    def equations(self, keys: Iterable[object]) -> list[str]:
        """In order, and three or more in a row as a range."""
        by_row = {self.rows[key]: self.equation(key) for key in keys}
        names: list[str] = []
        for _, group in groupby(enumerate(sorted(by_row)), lambda pair: pair[1] - pair[0]):
            run = [by_row[row] for _, row in group]
            names += run if len(run) < 3 else [f"{run[0]}--{run[-1]}"]
        return names

    def theorem(self, key: str) -> str:
        if key in self.library:
            return f"``{tex(self.library[key])}''"
        theorem = self.theorems[key]
        if key in self.present:
            return rf"{theorem.kind.capitalize()}~\ref{{{self.theorem_label(key)}}}"
        return f"``{tex(theorem.name)}''"

    def mention(self, key: str, name: str) -> str:
        if key in self.results:
            return self.theorem(key)
        return self.equation(key) if key in self.rows else f"``{tex(name)}''"

    def grounds(self, claim: Claim) -> list[str]:
        """The results and displays that a step uses, directly or through steps that the page leaves out."""
        used = list(dict.fromkeys((*(each.key for each in claim.cites), *self._beneath(claim.key, set()))))
        implied = {key for each in used if each not in self.results for key in self._displays_beneath(each)}
        return [key for key in used if key not in implied]

    def _displays_beneath(self, key: str) -> set[str]:
        """However deep. They need no mention beside the step that they led to."""
        reached = [key]
        for each in reached:
            reached += [
                x for x in self.course.outcome(each).uses if x not in reached and x not in self.results
            ]
        return set(reached[1:])

    def _beneath(self, key: str, seen: set[str]) -> Iterator[str]:
        for used in self.course.outcome(key).uses:
            if used in self.results or used in self.rows:
                yield used
            elif used not in seen and self.course.step(used).role is Role.CLAIM:
                seen.add(used)
                yield from self._beneath(used, seen)

    def listed(self, keys: Collection[str]) -> str:
        """As in "Lemmas 1 and 2, Theorem 3 and (4)"."""
        kinds: dict[str, list[str]] = {}
        for key, theorem in self.theorems.items():
            if key in keys:
                kinds.setdefault(theorem.kind if key in self.present else key, []).append(key)
        kinds |= {key: [key] for key in self.library if key in keys}
        names = [
            self.theorem(same[0])
            if len(same) == 1
            else f"{_PLURALS.get(kind, f'{kind}s').capitalize()}~"
            + enumerated([rf"\ref{{{self.theorem_label(key)}}}" for key in same])
            for kind, same in kinds.items()
        ]
        return enumerated(names + self.equations(key for key in keys if key not in self.results))

    def source(self, key: str) -> str:
        """A cited result or formula, with where it is from."""
        source = tex(self.course.step(key).remark)
        return f"{self.theorem(key)} ({source})" if key in self.theorems else source
