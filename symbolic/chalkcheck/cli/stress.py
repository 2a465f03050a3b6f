"""Search for the points at which inequalities are tightest, and run a course's experiments.

The exit status is 0 if every bound held and every bound tightened on purpose broke, 1 if one did otherwise,
and 3 if a run was inconclusive, as when no point met the assumptions.
"""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from chalkcheck.messages import InputError

if TYPE_CHECKING:
    from chalkcheck.refute.stress.findings import Experiment

_EXAMPLES = 1000
_EXAMPLES_A_STEP = 100


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "targets",
        nargs="*",
        metavar="PATH|LATEX",
        help="scripts or folders of them, or one claim in single quotes",
    )
    add(
        "--assume",
        action="append",
        default=[],
        metavar="LATEX",
        help="an assumption of the claim; may be repeated",
    )
    add(
        "--only",
        action="append",
        default=[],
        metavar="NAME",
        help="a named result or experiment; may be repeated",
    )
    about = f"points to try (default: {_EXAMPLES} for a claim, {_EXAMPLES_A_STEP} for each step of a script)"
    add("--examples", type=int, metavar="N", help=about)
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="of the search; experiments have their own (default: 0)",
    )
    add("--jobs", type=int, metavar="N", help="how many steps to stress at once (default: one a core)")
    add("--format", choices=("text", "json"), default="text", help="default: text")


def run(arguments: argparse.Namespace) -> int:
    from chalkcheck.refute.stress.findings import Status
    from chalkcheck.report.stress import stress_json, stress_summary, stress_text

    for option in ("examples", "jobs"):
        if (count := getattr(arguments, option)) is not None and count < 1:
            raise InputError(f"--{option} must be at least 1")
    experiments = []
    for experiment in _claim(arguments) if _is_claim(arguments.targets) else _scripts(arguments):
        experiments.append(experiment)
        if arguments.format == "text":
            print(stress_text(experiment), end="\n\n", flush=True)
    print(stress_json(experiments) if arguments.format == "json" else stress_summary(experiments))
    failed = {finding.status for each in experiments for finding in each.findings if not finding.passed}
    return 0 if not failed else 3 if failed == {Status.INCONCLUSIVE} else 1


def _is_claim(targets: list[str]) -> bool:
    return (
        len(targets) == 1
        and not os.path.exists(targets[0])
        and bool(re.search(r"[<=>≤≥≠]|\\[lgn]e", targets[0]))
    )


def _claim(arguments: argparse.Namespace) -> Iterator[Experiment]:
    from chalkcheck.check.stress import latex_sequent
    from chalkcheck.refute.stress.findings import Experiment
    from chalkcheck.refute.stress.harness import stress_sequent

    if arguments.only:
        raise InputError("--only names a result of a script, and a claim was given")
    sequent = latex_sequent(arguments.targets[0], arguments.assume)
    found = stress_sequent(sequent, examples=arguments.examples or _EXAMPLES, seed=arguments.seed)
    yield Experiment("claim", "", "", 0, (found.finding(),))


def _scripts(arguments: argparse.Namespace) -> Iterator[Experiment]:
    from chalkcheck.check.stress import run_declared, select, stress_steps

    if arguments.assume:
        raise InputError("--assume goes with one claim in LaTeX: a script states its own hypotheses")
    steps, declared = select(arguments.targets, arguments.only)
    examples = arguments.examples or (_EXAMPLES_A_STEP)
    yield from stress_steps(steps, examples, arguments.seed, arguments.jobs)
    yield from map(run_declared, declared)
