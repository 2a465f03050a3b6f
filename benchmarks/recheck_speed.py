"""How long does `chalkcheck check` take from cold, on an unchanged course, and after one step is edited?

    python benchmarks/recheck_speed.py FOLDER [PATH...] [--preamble FILE]... [--jobs N]

The folder is copied, and the paths (all of it, by default) are checked there against a lock. Each re-check
follows a run of `python -c "import sympy"`, which is the unit of time.
"""

import argparse
import compileall
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import chdir, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

import chalkcheck
from chalkcheck.check.accounts import account_of
from chalkcheck.check.lock.entries import Lock
from chalkcheck.check.lock.file import write_lock
from chalkcheck.check.lock.updating import updated
from chalkcheck.check.review import review
from chalkcheck.cli.options import add_checking_options, settings_from

REPEATS = 9
LEMMA = """
import chalkcheck as _c
_x, _proof = _c.symbols("x"), _c.Proof("Added")
_proof.chain(_x**2 + {}).ge(2 * _x)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


def cpu_of_children() -> float:
    return sum(os.times()[2:4])


def cost_of(*command: str) -> Cost:
    began, before = time.perf_counter(), cpu_of_children()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return Cost(time.perf_counter() - began, cpu_of_children() - before)


def cold_run(command: list[str]) -> list[dict]:
    """Memory is the most that the command and its workers held at once."""
    began, before, peak = time.perf_counter(), cpu_of_children(), 0
    with (
        tempfile.TemporaryFile() as output,
        psutil.Popen([*command, "--format", "json"], stdout=output) as run,
    ):
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [run, *run.children(recursive=True)]))
            time.sleep(0.25)
        output.seek(0)
        steps = json.load(output)["steps"]
    print(
        f"cold: {len(steps)} steps ({sum(step['interrupted'] for step in steps)} interrupted) "
        f"in {time.perf_counter() - began:.1f} s ({cpu_of_children() - before:.1f} s of CPU), "
        f"{peak / 2**20:.0f} MB",
        flush=True,
    )
    return steps


def evenly(items: list) -> list:
    return items[:: max(len(items) // REPEATS, 1)][:REPEATS]


def edits_of_notes(steps: list[dict]) -> Iterator[None]:
    """Add 0 to the right side of established steps spread over the notes, one at a time."""
    sign = re.compile(r"(?<![\w{])(?:&\s*)?(?:=|\\leq?\b|\\geq?\b)(?:\s*&)?+(?!\s*-)")
    notes = [step for step in steps if not step["file"].endswith(".py")]
    established = [step for step in notes if step["verdict"] in ("proved", "conditional")]
    for step in evenly([step for step in established if len(sign.findall(step["source"])) == 1]):
        file = Path(step["file"])
        lines = file.read_text("utf-8").split("\n")
        lines[step["line"] - 1] = sign.sub(r"\g<0> 0 +", lines[step["line"] - 1])
        file.write_text("\n".join(lines), "utf-8")
        yield


def edits_of_scripts(steps: list[dict]) -> Iterator[None]:
    """Add a step to scripts spread over the course. Those that import them are run again too."""
    scripts = sorted({step["file"] for step in steps if step["file"].endswith(".py")})
    for count, script in enumerate(evenly(scripts), 1):
        with open(script, "a", encoding="utf-8") as file:
            file.write(LEMMA.format(count))
        yield


def report(name: str, command: list[str], edits: Iterable[object]) -> None:
    pairs = [(cost_of(sys.executable, "-c", "import sympy"), cost_of(*command)) for _ in edits]
    for column, clock in enumerate(("wall", "CPU") if pairs else ()):
        times = [cost[column] for _, cost in pairs]
        unit = statistics.median(cost[column] for cost, _ in pairs)
        print(
            f"{name}, {clock}: median {statistics.median(times):.2f} s = "
            f"{statistics.median(times) / unit:.2f} imports, longest of {len(times)} {max(times) / unit:.2f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    add_checking_options(parser)
    arguments = parser.parse_args()
    paths = arguments.paths or ["."]
    check = [sys.executable, "-m", "chalkcheck", "check", *paths]
    check += [f"--preamble={file}" for file in arguments.preamble]
    check += [f"--jobs={arguments.jobs}"] if arguments.jobs else []
    compileall.compile_dir(Path(chalkcheck.__file__).parent, quiet=1)  # as pip does, and has done for SymPy
    with (
        tempfile.TemporaryDirectory() as scratch,
        chdir(shutil.copytree(arguments.folder, f"{scratch}/course", copy_function=shutil.copyfile)),
    ):
        os.environ["CHALKCHECK_CACHE"] = f"{scratch}/cache"
        time.sleep(0.1)
        steps = cold_run(check)
        write_lock(updated(review(account_of(paths, settings_from(arguments)), Lock()).comparison))
        report("unchanged", check, range(REPEATS))
        report("one step of notes edited", check, edits_of_notes(steps))
        report("one step added to a script", check, edits_of_scripts(steps))


if __name__ == "__main__":
    main()
