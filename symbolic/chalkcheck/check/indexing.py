"""Writes the library's index from its scripts. In the repository: `python -m chalkcheck.check.indexing`."""

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from chalkcheck.check.candidates import ROOT, THEOREMS, Candidate, candidates, refusal
from chalkcheck.check.scheduler import Scheduler
from chalkcheck.check.settings import Settings
from chalkcheck.files import write_atomically
from chalkcheck.kernel.sequent import Lemma
from chalkcheck.library.index import INDEX, PREFIX, text_of
from chalkcheck.messages import InputError
from chalkcheck.steps import Result, Role, Verdict


def objections(candidate: Candidate, results: Mapping[str, Result]) -> Iterator[InputError]:
    """Why it cannot enter the index, given the linked results of its steps."""
    name, conclusion = candidate.entry.name, results[candidate.steps[0].key]
    if not isinstance(stated := conclusion.step.sequent, Lemma) or stated != candidate.entry.sequent:
        yield refusal(conclusion.step, f"{name} is not what this step states")
    for step in reversed(candidate.steps):  # A step that fails comes before those that merely follow.
        outcome = results[step.key].outcome
        if step.role is Role.CITATION:
            yield refusal(step, f"{name} rests on this citation")
        elif any(premise.key.startswith(PREFIX) for premise in step.premises):
            yield refusal(step, f"{name} rests on the library itself")
        elif outcome.verdict is not Verdict.PROVED:
            yield refusal(step, f"{name} needs this step, which is {outcome.verdict}. {outcome.reason}")


def judged(offered: Sequence[Candidate], settings: Settings) -> dict[str, Result]:
    steps = {step.key: step for candidate in offered for step in candidate.steps}
    with closing(Scheduler(settings)) as scheduler:
        return {result.step.key: result for result in scheduler.results(list(steps.values()))}


def write_index(offered: Sequence[Candidate], settings: Settings, path: Path = INDEX) -> None:
    """All of them, or else none."""
    results = judged(offered, settings)
    for candidate in offered:
        if objection := next(objections(candidate, results), None):
            raise objection
    write_atomically(path, text_of(candidate.entry for candidate in offered))


def main(words: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m chalkcheck.check.indexing", description=__doc__)
    parser.add_argument("--jobs", type=int, default=0, help="how many workers; default: one for each core")
    settings = Settings(jobs=parser.parse_args(words).jobs, timeout=300)
    try:
        if not (ROOT / THEOREMS).is_dir():
            raise InputError("the index can be written only in a checkout of chalkcheck")
        offered = candidates()
        write_index(offered, settings)
    except InputError as error:
        print(f"The index was not written: {error.message}", file=sys.stderr)
        return 1
    print(f"The index has {len(offered)} theorems.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
