"""What a handout is made from, and which edition of it is wanted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from chalkcheck.check.checker import Run
from chalkcheck.messages import InputError
from chalkcheck.refute.stress.findings import Experiment
from chalkcheck.script.document import Block, Document, Local, Theorem
from chalkcheck.steps import Outcome, Result, Step, Verdict
from chalkcheck.terms import Term


@dataclass(frozen=True)
class Edition:
    title: str = ""
    author: str = ""
    student: bool = False  # without the solutions of the exercises
    only: tuple[str, ...] = ()  # the names of the results that are wanted, if not all
    preamble: str | None = None  # the lecturer's own
    width: float | None = None  # of a line, in ems


@dataclass(frozen=True)
class Course:
    documents: tuple[Document, ...]
    results: Mapping[str, Result]  # by key
    experiments: tuple[Experiment, ...] = ()

    @staticmethod
    def of(run: Run, experiments: Sequence[Experiment] = ()) -> "Course":
        documents = tuple(document for script in run.scripts for document in script.documents)
        return Course(documents, {result.step.key: result for result in run.results}, tuple(experiments))

    def step(self, key: str) -> Step:
        return self.results[key].step

    def outcome(self, key: str) -> Outcome:
        return self.results[key].outcome

    def claim(self, key: str) -> Term:
        claim = self.step(key).claim
        assert claim is not None
        return claim

    def failed(self, key: str) -> bool:
        return self.outcome(key).verdict not in (Verdict.PROVED, Verdict.STATED)

    def theorems(self, names: Sequence[str] = ()) -> list[Theorem]:
        """All the named results, or those with these names, in the order of the course."""
        every = [theorem for document in self.documents for theorem in theorems_among(document.blocks)]
        known = {_plain(theorem.name): theorem.name for theorem in every}
        for name in names:
            if _plain(name) not in known:
                near = "".join(
                    f": did you mean {known[x]!r}?" for x in get_close_matches(_plain(name), known, 1)
                )
                raise InputError(f"no result is called {name!r}{near}")
        return [each for each in every if not names or _plain(each.name) in map(_plain, names)]

    def failures(self, names: Sequence[str] = ()) -> list[Result]:
        """The steps that are not established: all of them, or those of the named results."""
        wanted = {theorem.conclusion.key for theorem in self.theorems(names)}
        return [
            result
            for key, result in self.results.items()
            if self.failed(key) and (not names or key in wanted or key.rpartition("#")[0] in wanted)
        ]


def nested(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Local | Theorem):
            yield from nested(block.body if isinstance(block, Local) else block.setting + block.proof)


def theorems_among(blocks: Iterable[Block]) -> Iterator[Theorem]:
    return (block for block in blocks if isinstance(block, Theorem))


def _plain(name: str) -> str:
    """As it can be typed on any keyboard."""
    return name.casefold().translate(str.maketrans("–—’", "--'"))
