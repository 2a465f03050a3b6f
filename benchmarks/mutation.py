"""Change a sign, a constant or a relation in each step of the scripts: no false mutant may be proved.

A mutant is false if the stress harness finds a point that breaks it. That harness evaluates with mpmath, and
shares no code with the prover. The prover then gets the mutant with all the premises of the original step.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.prove.search import prove
from chalkcheck.refute.stress.harness import stress_sequent
from chalkcheck.script.load import load_script
from chalkcheck.steps import Role, Step
from chalkcheck.terms import Op, SortError, Term, build, number
from chalkcheck.terms.printing import latex

PROOFS = Path(__file__).parent.parent / "proofs"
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


@dataclass(frozen=True)
class Mutant:
    kind: str
    step: Step  # with the changed claim

    def is_false(self) -> bool:
        step = self.step
        return bool(stress_sequent(step.sequent, examples=60, shrink=False, witness=step.example).violation)

    def is_proved(self) -> bool:
        return is_proved(self.step, self.step.sequent)

    def __str__(self) -> str:
        return f"{self.step.place.file}:{self.step.place.line}: {self.kind}: {latex(self.step.claim)}"


def is_proved(step: Step, sequent: Sequent) -> bool:
    return prove(sequent, step.premises, induction=step.induction) is not None


def claims(folder: Path = PROOFS) -> list[Step]:
    steps = (step for script in sorted(folder.glob("*.py")) for step in load_script(script).steps)
    return [step for step in steps if step.role is Role.CLAIM]


def mutants(step: Step, each: int | None = None) -> list[Mutant]:
    """At most `each` of each kind, drawn by a seed that is the step's own."""
    chosen, draw = [], random.Random(repr(step.claim))
    for kind, edit in EDITS.items():
        changed = [claim for claim in dict.fromkeys(_edited(step.claim, edit)) if claim != step.claim]
        sample = draw.sample(changed, min(each or len(changed), len(changed)))
        chosen += [Mutant(kind, replace(step, claim=claim)) for claim in sample]
    return chosen


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=PROOFS)
    parser.add_argument("--each", type=int, help="mutants of each kind for a step (default: all)")
    options = parser.parse_args(arguments)
    steps = claims(options.folder)
    made, false, proved = Counter(), Counter(), Counter()
    for done, step in enumerate(steps, 1):
        for mutant in mutants(step, options.each):
            made[mutant.kind] += 1
            if mutant.is_false():
                false[mutant.kind] += 1
                if mutant.is_proved():
                    proved[mutant.kind] += 1
                    print(f"FALSE AND PROVED {mutant}", flush=True)
        print(f"{done}/{len(steps)} steps, {false.total()} false mutants", end="\r", file=sys.stderr)
    print(f"\n{'':10}{'mutants':>9}{'false':>9}{'and proved':>12}")
    for kind in EDITS:
        print(f"{kind:10}{made[kind]:9}{false[kind]:9}{proved[kind]:12}")
    return int(bool(proved) or not false)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
