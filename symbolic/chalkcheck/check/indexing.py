"""Writes the library's index from its scripts. In the repository: `python -m chalkcheck.check.indexing`."""

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from chalkcheck.check.judging import Judges
from chalkcheck.check.settings import Settings
from chalkcheck.files import write_atomically
from chalkcheck.kernel.sequent import Lemma
from chalkcheck.library.index import INDEX, PREFIX, Entry, text_of
from chalkcheck.messages import InputError
from chalkcheck.script.facts import Fact
from chalkcheck.script.load import load_script, names_in
from chalkcheck.steps import Result, Role, Step, Verdict

ROOT = Path(__file__).parents[3]
THEOREMS = "symbolic/chalkcheck/library/theorems"

# What the course proves: its script, its name there, and its name and title in the library.
FROM_THE_COURSE = (
    ("hoeffding", "hoeffding_lemma", "hoeffding_lemma", "Hoeffding's lemma"),
    (
        "conditional_hoeffding",
        "conditional_lemma",
        "hoeffding_lemma_conditional",
        "Hoeffding's lemma, conditional form",
    ),
    ("independent_sums", "hoeffding_inequality", "hoeffding", "Hoeffding's inequality"),
    ("independent_sums", "sample_mean", "hoeffding_mean", "Hoeffding's inequality for a sample mean"),
    ("azuma", "azuma", "azuma", "The Azuma–Hoeffding inequality"),
)


@dataclass(frozen=True)
class Candidate:
    """An entry, and what a script offers as its proof."""

    entry: Entry
    steps: tuple[Step, ...]  # its conclusion, and then all that this may use, however indirectly


def candidates(
    root: Path = ROOT, course: Sequence[tuple[str, str, str, str]] = FROM_THE_COURSE
) -> list[Candidate]:
    """The results of the library's scripts, but for those named with a leading _, and then of the course."""
    found = [
        _candidate(root, f"{THEOREMS}/{path.name}", name, name, "")
        for path in sorted((root / THEOREMS).glob("*.py"))
        for name in _results_of(path)
        if not name.startswith("_")
    ]
    found += (_candidate(root, f"proofs/{script}.py", *names) for script, *names in course)
    for labels in ([each.entry.name for each in found], [each.entry.title for each in found]):
        if repeated := next((label for label in labels if labels.count(label) > 1), None):
            raise InputError(f"two theorems of the library are called {repeated!r}")
    return found


def _results_of(path: Path) -> dict[str, str]:
    """The keys of the named results that the script itself proves, by their names in Python."""
    own = {step.key for step in load_script(path).steps}
    facts = {name: value.record for name, value in names_in(path).items() if isinstance(value, Fact)}
    return {
        name: record.step.key for name, record in facts.items() if record.named and record.step.key in own
    }


def _candidate(root: Path, source: str, called: str, name: str, title: str) -> Candidate:
    script, results = load_script(root / source), _results_of(root / source)
    if called not in results:
        raise InputError(f"it has no result called {called}", source)
    known = {step.key: step for each in (*script.imports, script) for step in each.steps}
    for step in known.values():
        if any(premise.key.startswith(PREFIX) for premise in step.premises):
            raise _refusal(step, "a script that the library is made from cannot use the library")
    keys = [results[called]]
    for key in keys:
        keys += [each for each in dict.fromkeys(x.key for x in known[key].premises) if each not in keys]
    conclusion = known[keys[0]]
    if not isinstance(sequent := conclusion.sequent, Lemma):
        raise _refusal(conclusion, f"{name} is cited, not proved")
    entry = Entry(name, title or conclusion.label, PREFIX + name, sequent, source)
    return Candidate(entry, tuple(known[key] for key in keys))


def objections(candidate: Candidate, results: Mapping[str, Result]) -> Iterator[InputError]:
    """Why it cannot enter the index, given the linked results of its steps."""
    name, conclusion = candidate.entry.name, results[candidate.steps[0].key]
    if conclusion.step.sequent != candidate.entry.sequent:
        yield _refusal(conclusion.step, f"{name} is not what this step states")
    for step in candidate.steps:
        outcome = results[step.key].outcome
        if step.role is Role.CITATION:
            yield _refusal(step, f"{name} rests on this citation")
        elif outcome.verdict is not Verdict.PROVED:
            yield _refusal(step, f"{name} needs this step, which is {outcome.verdict}. {outcome.reason}")


def _refusal(step: Step, text: str) -> InputError:
    return InputError(text, step.place.file, step.place.line)


def judged(offered: Sequence[Candidate], settings: Settings) -> dict[str, Result]:
    steps = {step.key: step for candidate in offered for step in candidate.steps}
    with closing(Judges(settings, None)) as judges:
        return {result.step.key: result for result in judges.results(list(steps.values()))}


def write_index(offered: Sequence[Candidate], settings: Settings, path: Path = INDEX) -> None:
    """All of them, or else none."""
    results = judged(offered, settings)
    for candidate in offered:
        if errors := list(objections(candidate, results)):
            raise errors[-1]  # the deepest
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
