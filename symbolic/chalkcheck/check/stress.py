"""What `chalkcheck stress` runs: the inequalities of scripts, and the experiments that they declare."""

import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, redirect_stdout
from dataclasses import dataclass
from difflib import get_close_matches
from inspect import getdoc
from pathlib import Path

from chalkcheck.check.pool import Interrupted, Workers, cores
from chalkcheck.check.settings import LONGEST_TIMEOUT, load_settings
from chalkcheck.check.sources import find_sources, is_script
from chalkcheck.files import relative
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.messages import InputError
from chalkcheck.refute.stress.findings import Experiment, Figure, Finding, Status
from chalkcheck.script.load import load_script
from chalkcheck.script.modules import Importer
from chalkcheck.steps import Role, Step
from chalkcheck.terms import Op, Term
from chalkcheck.terms.opaque import opaque
from chalkcheck.terms.printing import latex

_WORTH_PROCESSES = 8


@dataclass(frozen=True)
class Declared:
    """An experiment, not yet run."""

    function: Callable[[], Iterable[Finding | Figure]]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def file(self) -> str:
        return relative(self.function.__code__.co_filename)

    def __call__(self) -> Experiment:
        results, line = list(self.function()), self.function.__code__.co_firstlineno
        findings = tuple(each for each in results if isinstance(each, Finding))
        figures = tuple(each for each in results if isinstance(each, Figure))
        if not results or len(findings) + len(figures) < len(results):
            raise TypeError("an experiment must yield findings or figures, and nothing else")
        title = (getdoc(self.function) or self.name).partition("\n")[0].removesuffix(".")
        return Experiment(self.name, title, self.file, line, findings, figures)


def experiment(function: Callable[[], Iterable[Finding | Figure]]) -> Declared:
    """Declare a function that yields findings and figures. The first line of its docstring is its title.

    `chalkcheck stress` and the handout call it; `chalkcheck check` does not.
    """
    return Declared(function)


def run_declared(declared: Declared) -> Experiment:
    """Its exception is reported at the innermost line of its own file."""
    try:
        with redirect_stdout(sys.stderr):
            return declared()
    except (Exception, SystemExit) as error:
        code = declared.function.__code__
        lines = [
            frame.lineno
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == code.co_filename
        ]
        line = lines[-1] or 0 if lines else code.co_firstlineno
        raise InputError(f"{type(error).__name__}: {error}", declared.file, line) from error


def _is_inequality(claim: Term) -> bool:
    if claim.op in (Op.FORALL, Op.LAMBDA, Op.IMPLIES, Op.SURELY):
        return _is_inequality(claim.args[-1])
    return claim.op in (Op.LT, Op.LE, Op.GT, Op.GE) or (
        claim.op is Op.AND and any(map(_is_inequality, claim.args))
    )


def _scripts(paths: Sequence[str | Path]) -> list[Path]:
    return [Path(source).resolve() for source in find_sources(paths, load_settings()) if is_script(source)]


def _contents(script: Path) -> tuple[list[Step], list[Declared]]:
    """A script's claims, and its own experiments."""
    steps = load_script(script).steps
    names = vars(Importer(script.parent).run(script).contents)  # it is unchanged, so it is not run again
    declared = [
        each for each in names.values() if isinstance(each, Declared) and each.file == relative(script)
    ]
    return [step for step in steps if step.role is Role.CLAIM], list(dict.fromkeys(declared))


def select(paths: Sequence[str | Path], names: Sequence[str] = ()) -> tuple[list[Step], list[Declared]]:
    """The scripts' inequalities and experiments; or, with `names`, those results and experiments alone."""
    contents = list(map(_contents, _scripts(paths)))
    steps, declared = [x for each in contents for x in each[0]], [x for each in contents for x in each[1]]
    known = [*(step.label for step in steps), *(each.name for each in declared)]
    for name in names:
        if name not in known:
            near = "".join(f": did you mean {each!r}?" for each in get_close_matches(name, known, 1))
            raise InputError(f"no result or experiment is called {name!r}{near}")
    if names:
        return [x for x in steps if x.label in names], [x for x in declared if x.name in names]
    steps = [step for step in steps if step.claim is not None and _is_inequality(step.claim)]
    if not steps and not declared:
        raise InputError("there is no script with an inequality or an experiment to stress")
    return steps, declared


def stress_step(request: tuple[Step, int, int]) -> Finding:
    from chalkcheck.refute.stress.harness import stress_sequent

    step, examples, seed = request
    found = stress_sequent(step.sequent, examples=examples, seed=seed, witness=step.example)
    return found.finding(_statement(step))


def _statement(step: Step) -> str:
    assert step.claim is not None
    return f"${latex(step.claim)}$"


def stress_steps(steps: Sequence[Step], examples: int, seed: int, jobs: int | None) -> Iterator[Experiment]:
    """In order. Many steps are shared among workers, where `examples` limits the work and no clock does."""
    shared = jobs != 1 and len(steps) >= _WORTH_PROCESSES
    workers = Workers(f"{__name__}:stress_step")

    def one(step: Step) -> Experiment:
        request = (step, examples, seed)
        try:
            finding = workers.call(request, LONGEST_TIMEOUT) if shared else stress_step(request)
        except Interrupted as cause:
            finding = Finding(_statement(step), "", Status.INCONCLUSIVE, str(cause))
        assert isinstance(finding, Finding)
        return Experiment(step.key, step.label, step.place.file, step.place.line, (finding,))

    with ThreadPoolExecutor(jobs or cores()) as threads, closing(workers):
        yield from (threads.map if shared else map)(one, steps)


def latex_sequent(claim: str, assume: Sequence[str]) -> Sequent:
    from chalkcheck.read.query import query_step

    step = query_step(claim, assume)
    if step.claim is None:
        raise InputError(f"the claim was not read: {step.remark}")
    if any(map(opaque, (step.sequent.claim, *step.sequent.assumptions))):
        raise InputError("the claim uses notation that has no numerical value here")
    return step.sequent


def run_experiments(paths: Sequence[str | Path]) -> list[Experiment]:
    """The findings and figures of all the experiments that a course declares, the same in every run."""
    return [run_declared(each) for script in _scripts(paths) for each in _contents(script)[1]]
