"""How long does an author wait? Each time is a ratio to that of `python -c "import sympy"`, run beside it.

    python benchmarks/speed.py [--jobs N] [--only PART...] [--course FOLDER [PATH...]]

The course is a generated one of 1,000 steps under one main.tex, with ten scripts, or else a copy of
the folder. It is checked against a lock. Processor time is that of the command or server with its workers.
"""

import argparse
import asyncio
import compileall
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import asynccontextmanager, chdir, suppress
from pathlib import Path
from typing import NamedTuple

import generated_course
import psutil
from lsprotocol import types
from pygls.lsp.client import LanguageClient

import chalkcheck
from chalkcheck.check.lock.entries import Lock
from chalkcheck.check.lock.file import write_lock
from chalkcheck.check.lock.updating import updated
from chalkcheck.check.settings import load_settings
from chalkcheck.check.workspace import Workspace

PARTS = ("check", "server", "memory", "ring")
CHALKCHECK = [sys.executable, "-m", "chalkcheck"]
REPEATS, EDITS = 9, 1000
SIGN = re.compile(r"(?<![\w{])(?:&\s*)?(?:=|\\leq?\b|\\geq?\b)(?:\s*&)?+(?!\s*-)")
LEMMA = """
import chalkcheck as _c
_x, _proof = _c.symbols("x"), _c.Proof("Added")
_proof.chain(_x**2 + {}).ge(2 * _x)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


def cost_of(*command: str) -> Cost:
    began, before = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return Cost(time.perf_counter() - began, sum(os.times()[2:4]) - before)


def unit() -> Cost:
    return cost_of(sys.executable, "-c", "import sympy")


def report(name: str, pairs: list[tuple[Cost, Cost]]) -> None:
    """Each pair is a unit and a cost."""
    for column, clock in enumerate(("wall", "CPU") if pairs else ()):
        ratios = [cost[column] / unit[column] for unit, cost in pairs]
        seconds = statistics.median(cost[column] for _, cost in pairs)
        print(
            f"{name}, {clock}: median {statistics.median(ratios):.2f}× ({seconds:.2f} s), "
            f"worst of {len(pairs)} {max(ratios):.2f}×",
            flush=True,
        )


def family(process: psutil.Process) -> Iterator[dict]:
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            yield each.as_dict(["cpu_times", "memory_info"])


def megabytes(process: psutil.Process) -> float:
    return sum(each["memory_info"].rss for each in family(process) if each["memory_info"]) / 2**20


# The command line


def cold_run(paths: list[str]) -> list[dict]:
    """It leaves a lock. Memory is the most that the command and its workers held at once."""
    began, before, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    command = [*CHALKCHECK, "check", "--format", "json", *paths]
    with tempfile.TemporaryFile() as output, psutil.Popen(command, stdout=output) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, megabytes(run))
            time.sleep(0.25)
        output.seek(0)
        steps = json.load(output)["steps"]
    seconds, cpu_seconds = time.perf_counter() - began, sum(os.times()[2:4]) - before
    print(
        f"cold: {len(steps)} steps in {seconds:.1f} s ({cpu_seconds:.1f} s of CPU), {peak:.0f} MB", flush=True
    )
    with Workspace(load_settings()) as workspace:
        write_lock(updated(workspace.check(paths, Lock())[1].comparison))
    return steps


def evenly(items: list) -> list:
    return items[:: max(len(items) // REPEATS, 1)][:REPEATS]


def lines_to_edit(steps: list[dict]) -> list[tuple[Path, int]]:
    """Those of established steps that are alone on their lines and have a sum on the right, at random."""
    established = (x for x in steps if x["verdict"] in ("proved", "conditional") and x["file"][-3:] != ".py")
    alone = [each for each in established if len(SIGN.findall(each["source"])) == 1]
    alone = [each for each in alone if " + " in SIGN.split(each["source"])[1]]
    random.Random(0).shuffle(alone)
    return [(Path(step["file"]), step["line"]) for step in alone[:REPEATS]]


def with_a_term(text: str, line: int, term: str) -> str:
    """At the start of the right side."""
    lines = text.split("\n")
    lines[line - 1] = SIGN.sub(lambda sign: f"{sign[0]} {term}", lines[line - 1])
    return "\n".join(lines)


def with_a_minus(text: str, line: int) -> str:
    lines = text.split("\n")
    lines[line - 1] = " - ".join(lines[line - 1].rsplit(" + ", 1))
    return "\n".join(lines)


def edits_of_notes(steps: list[dict]) -> Iterator[None]:
    for file, line in lines_to_edit(steps):
        file.write_text(with_a_term(file.read_text("utf-8"), line, "0 +"), "utf-8")
        yield


def edits_of_scripts(steps: list[dict]) -> Iterator[None]:
    """Add a step to scripts spread over the course. Those that import them are run again too."""
    scripts = sorted({step["file"] for step in steps if step["file"].endswith(".py")})
    for count, script in enumerate(evenly(scripts), 1):
        with open(script, "a", encoding="utf-8") as file:
            file.write(LEMMA.format(count))
        yield


def rechecks(paths: list[str], edits: Iterable[object]) -> list[tuple[Cost, Cost]]:
    return [(unit(), cost_of(*CHALKCHECK, "check", *paths)) for _ in edits]


# The server


class Editor(LanguageClient):
    """It notes the time of every publication, and the lines that it underlines."""

    def __init__(self) -> None:
        super().__init__("benchmark", "1")
        self.version, self.heard = 0, []

        @self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params: types.PublishDiagnosticsParams) -> None:
            if params.version == self.version:
                self.heard.append((self.now(), {each.range.start.line + 1 for each in params.diagnostics}))

    @property
    def server(self) -> psutil.Process:
        return psutil.Process(self._server.pid)

    def now(self) -> Cost:
        times = (each["cpu_times"] for each in family(self.server))
        return Cost(time.perf_counter(), sum(sum(each[:4]) for each in times if each))

    def show(self, file: Path, text: str) -> None:
        uri, self.version, self.heard = file.resolve().as_uri(), self.version + 1, []
        change = [types.TextDocumentContentChangeWholeDocument(text)]
        document = types.VersionedTextDocumentIdentifier(self.version, uri)
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, change))

    def open(self, file: Path) -> str:
        text, self.version, self.heard = file.read_text("utf-8"), self.version + 1, []
        item = types.TextDocumentItem(file.resolve().as_uri(), "latex", self.version, text)
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return text

    async def rest(self, pause: float = 0.5) -> None:
        """Until the server has answered, and then done nothing for a while."""
        before = None
        while not self.heard or before != (before := self.now().cpu_seconds):
            await asyncio.sleep(pause)


@asynccontextmanager
async def editing():
    editor = Editor()
    await editor.start_io(*CHALKCHECK, "server")
    await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    try:
        yield editor
    finally:
        await editor.shutdown_async(None)
        editor.exit(None)
        await editor.stop()


async def latencies(steps: list[dict]) -> None:
    """Each edit is a slip, and is undone afterwards. One is for the solver, and one for a rule of form."""
    times = {}
    async with editing() as editor:
        for file, line in lines_to_edit(steps):
            text = editor.open(file)
            slips = {
                "a wrong sign": with_a_minus(text, line),
                "a stray bracket": with_a_term(text, line, "("),
            }
            for kind, slipped in slips.items():
                await editor.rest()
                beside, began = unit(), editor.now()
                editor.show(file, slipped)
                await editor.rest()
                first = next((at for at, lines in editor.heard if line in lines), editor.heard[-1][0])
                for what, at in (("its line", first), ("the whole course", editor.heard[-1][0])):
                    cost = Cost(at.seconds - began.seconds, at.cpu_seconds - began.cpu_seconds)
                    times.setdefault(f"server, {kind}, {what}", []).append((beside, cost))
                editor.show(file, text)
    for name, pairs in times.items():
        report(name, pairs)


async def memory() -> None:
    """Every edit is a new formula, in a course of one lecture, and is checked to the end."""
    generated_course.write(generated_course.course(1), Path())
    file, sizes = Path("lectures/01.tex"), []
    async with editing() as editor:
        text = editor.open(file)
        lines = [at for at, line in enumerate(text.split("\n"), 1) if "&=" in line]
        top = types.HoverParams(types.TextDocumentIdentifier(file.resolve().as_uri()), types.Position(0, 0))
        for count in range(EDITS):
            editor.show(file, with_a_term(text, lines[count % len(lines)], f"{count} - {count} +"))
            await editor.text_document_hover_async(top)  # It waits for the check.
            sizes.append((editor.server.memory_info().rss / 2**20, megabytes(editor.server)))
    for column, name in enumerate(("the server", "with its workers")):
        peaks = (max(each[column] for each in sizes[at : at + 100]) for at in range(0, EDITS, 100))
        print(
            f"memory, {name}, most in each 100 edits:", *(f"{each:.0f}" for each in peaks), "MB", flush=True
        )


# The prover


def ring_identities() -> None:
    """Both are warm. `decide` reads the LaTeX and asks a worker, while SymPy is given the terms."""
    import sympy
    from compare import in_sympy

    from chalkcheck.read.query import query_step

    pairs = []
    for j, k in zip(range(2, 8), range(9, 15), strict=True):
        for claim in (
            f"(x + {j} y)^2 - (x - {j} y)^2 = {4 * j} x y",
            f"(x + {j})(x + {k}) = x^2 + {j + k} x + {j * k}",
            f"x^3 - {j**3} y^3 = (x - {j} y)(x^2 + {j} x y + {j * j} y^2)",
            f"(a^2 + {k} b^2)(c^2 + {k} u^2) = (a c - {k} b u)^2 + {k} (a u + b c)^2",
            f"(x + y + {j} z)^2 = x^2 + y^2 + {j * j} z^2 + 2 x y + {2 * j} x z + {2 * j} y z",
        ):
            step, began = query_step(claim, ()), time.perf_counter()
            assert sympy.simplify(in_sympy(step.claim.args[0] - step.claim.args[1])) == 0
            between = time.perf_counter()
            assert chalkcheck.decide(claim).verdict == "proved"
            pairs.append((between - began, time.perf_counter() - between))
    theirs, ours = (statistics.median(each) for each in zip(*pairs[5:], strict=True))
    print(f"ring identities, wall: median {ours / theirs:.2f}× sympy.simplify ({1000 * ours:.1f} ms)")


def measure_the_course(parts: list[str], paths: list[str]) -> None:
    steps = cold_run(paths)
    if "server" in parts:
        asyncio.run(latencies(steps))
    if "check" in parts:
        report("unchanged", rechecks(paths, range(REPEATS)))
        report("one step of notes edited", rechecks(paths, edits_of_notes(steps)))
        report("one step added to a script", rechecks(paths, edits_of_scripts(steps)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--jobs", type=int, default=0, help="unless the folder has settings of its own")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--course", nargs="+", default=[], metavar="PATH")
    arguments = parser.parse_args()
    compileall.compile_dir(Path(chalkcheck.__file__).parent, quiet=1)  # as pip does, and has done for SymPy
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CHALKCHECK_CACHE"] = f"{scratch}/cache"
        course, lecture = Path(scratch, "course"), Path(scratch, "lecture")
        for folder in (course, lecture):
            generated_course.write({"chalkcheck.toml": f"jobs = {arguments.jobs}"}, folder)
        if arguments.course:
            shutil.copytree(arguments.course[0], course, copy_function=shutil.copyfile, dirs_exist_ok=True)
        else:
            generated_course.write(generated_course.course(25) | generated_course.scripts(10), course)
        time.sleep(0.1)  # The cache does not trust a file that has just been written.
        if {"check", "server"} & {*arguments.only}:
            with chdir(course):
                measure_the_course(arguments.only, arguments.course[1:] or ["."])
        if "memory" in arguments.only:
            with chdir(lecture):
                asyncio.run(memory())
    if "ring" in arguments.only:
        ring_identities()


if __name__ == "__main__":
    main()
