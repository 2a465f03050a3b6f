"""Change a sign, a constant or a relation in each step of the scripts: no false mutant may be proved.

    python benchmarks/mutation.py --each 1

The prover gets each mutant with all the premises of its step, and with more work than the step needed.
A mutant that is proved may well be true, as when 1 becomes 2 in a bound. It is searched for a counterexample
by the stress harness, which shares no code with the prover, and by the refuter.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from chalkcheck.check.pool import Interrupted, Workers
from chalkcheck.prove.search import Prover
from chalkcheck.refute.search import find_counterexample
from chalkcheck.refute.stress.harness import stress_sequent
from chalkcheck.script.load import load_script
from chalkcheck.steps import Role, Step
from chalkcheck.terms import Op, SortError, Term, build, number
from chalkcheck.terms.printing import latex

PROOFS = Path(__file__).parent.parent / "proofs"
EFFORTS = (0.02, 0.06, 0.2, 0.6, 1.5)
WRONG = "FALSE AND PROVED"
_OTHER_RELATIONS = {
    Op.EQ: (Op.LT, Op.GT),
    Op.NE: (Op.EQ,),
    Op.LE: (Op.GE, Op.LT, Op.EQ),
    Op.GE: (Op.LE, Op.GT, Op.EQ),
    Op.LT: (Op.GT, Op.EQ),
    Op.GT: (Op.LT, Op.EQ),
}


def _signs(term: Term) -> list[Term]:
    if term.op is Op.NEG:
        return [term.args[0]]
    if term.op is Op.ADD and term.args[-1].op is not Op.NEG:
        return [term.with_args(*term.args[:-1], -term.args[-1])]
    if term.op in _OTHER_RELATIONS and term.args[1].op is not Op.NEG:
        return [term.with_args(term.args[0], -term.args[1])]
    return []


def _constants(term: Term) -> list[Term]:
    return [number(term.value + 1), number(term.value - 1)] if term.op is Op.NUMBER else []


def _relations(term: Term) -> list[Term]:
    return [build(op, *term.args) for op in _OTHER_RELATIONS.get(term.op, ())]


EDITS = {"sign": _signs, "constant": _constants, "relation": _relations}


def _edited(term: Term, edit: Callable[[Term], list[Term]]) -> Iterator[Term]:
    """Each well-formed term that one edit, at one place, makes of this one."""
    try:
        yield from edit(term)
    except SortError:
        return
    for position, part in enumerate(term.args):
        for changed in _edited(part, edit):
            try:
                yield term.with_args(*term.args[:position], changed, *term.args[position + 1 :])
            except SortError:
                continue


def claims(script: Path) -> list[Step]:
    return [step for step in load_script(script).steps if step.role is Role.CLAIM]


def mutants(step: Step, each: int) -> Iterator[tuple[str, Step]]:
    """So many of each kind, drawn by a seed that is the step's own."""
    draw = random.Random(repr(step.claim))
    for kind, edit in EDITS.items():
        changed = [claim for claim in dict.fromkeys(_edited(step.claim, edit)) if claim != step.claim]
        yield from (
            (kind, replace(step, claim=claim)) for claim in draw.sample(changed, min(each, len(changed)))
        )


def is_proved(step: Step, effort: float) -> bool:
    prover = Prover(step.sequent.assumptions, step.premises, effort)
    return prover.establish(step.sequent.claim, step.induction) is not None


def is_false(step: Step) -> bool:
    stressed = stress_sequent(step.sequent, examples=40, shrink=False, witness=step.example)
    found = find_counterexample(step.sequent, effort=0.3, hint=step.example)
    return bool(stressed.violation or found.counterexample)


def fates(step: Step, each: int, efforts: Sequence[float] = EFFORTS) -> Iterator[tuple[str, str, Step]]:
    """The kind and the fate of each mutant. There are none if the step needs more than these efforts."""
    effort = next((effort for effort in efforts if is_proved(step, effort / 1.5)), None)
    for kind, mutant in mutants(step, each) if effort else ():
        proved = is_proved(mutant, effort)
        yield kind, "rejected" if not proved else WRONG if is_false(mutant) else "proved, and true", mutant


def all_fates(request: tuple[Step, int]) -> list[tuple[str, str, Step]]:
    return list(fates(*request))


def tally(steps: Sequence[Step], each: int) -> Counter[str]:
    """In a worker, as z3 may never come back from a false claim."""
    counts = Counter(steps=len(steps))
    with closing(Workers("mutation:all_fates", [Path(__file__).parent])) as workers:
        for step in steps:
            try:
                found = workers.call((step, each), 20 * each)
            except Interrupted:
                counts["steps that the clock stopped"] += 1
                continue
            for kind, fate, mutant in found:
                counts[f"{kind}: {fate}"] += 1
                if fate == WRONG:
                    print(f"{WRONG}: {step.place.file}:{step.place.line}: {latex(mutant.claim)}", flush=True)
    return counts


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scripts", nargs="*", type=Path, default=sorted(PROOFS.glob("*.py")))
    parser.add_argument("--each", type=int, default=1, help="mutants of each kind for a step")
    options = parser.parse_args(arguments)
    counts = tally([step for script in options.scripts for step in claims(script)], options.each)
    print(*(f"{count:6} {what}" for what, count in sorted(counts.items())), sep="\n")
    return int(any(WRONG in what for what in counts))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
