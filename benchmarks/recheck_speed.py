"""How long does `chalkcheck check` take from cold, on an unchanged course, and after one step is edited?

    python benchmarks/recheck_speed.py FOLDER [PATH...] [--preamble FILE]...

The folder is copied, and the paths (all of it, by default) are checked there against a lock.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

CHALKCHECK = [sys.executable, "-m", "chalkcheck"]
REPEATS = 9


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


def cost_of(*command: str) -> Cost:
    before, began = os.times(), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return Cost(time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4]))


def cold_run(command: list[str]) -> tuple[list[dict], float, int]:
    """The steps, the seconds, and the most memory that the command and its workers held at once."""
    began, peak = time.perf_counter(), 0
    with (
        tempfile.TemporaryFile() as output,
        psutil.Popen([*command, "--format", "json"], stdout=output) as run,
    ):
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [run, *run.children(recursive=True)]))
            time.sleep(0.1)
        output.seek(0)
        return json.load(output)["steps"], time.perf_counter() - began, peak


def edited_costs(command: list[str], steps: list[dict]) -> list[Cost]:
    """Add 0 to the right side of proved steps spread over the notes, one at a time."""
    sign = re.compile(r"(=|\\leq?\b|\\geq?\b)(?!\s*[&-])")
    notes = [step for step in steps if step["verdict"] == "proved" and not step["file"].endswith(".py")]
    editable = [
        step
        for step in notes
        if len(sign.findall(step["source"])) == 1 and "&=" in step["source"].replace(" ", "")
    ]
    costs = []
    for step in editable[:: max(len(editable) // REPEATS, 1)][:REPEATS]:
        file = Path(step["file"])
        lines = file.read_bytes().splitlines(keepends=True)
        lines[step["line"] - 1] = lines[step["line"] - 1].replace(b"=", b"= 0 +", 1)
        file.write_bytes(b"".join(lines))
        time.sleep(0.1)
        costs.append(cost_of(*command))
    return costs


def report(name: str, costs: list[Cost], unit: list[Cost]) -> None:
    seconds, cpu = (statistics.median(column) for column in zip(*costs, strict=True))
    ratio = seconds / statistics.median(each.seconds for each in unit)
    longest = max(each.seconds for each in costs)
    print(
        f"{name}: median {seconds:.2f} s ({ratio:.2f} imports; {cpu:.2f} s of CPU), longest {longest:.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    arguments, rest = parser.parse_known_args()
    rest = rest or ["."]
    check = [*CHALKCHECK, "check", *rest]
    with (
        tempfile.TemporaryDirectory() as scratch,
        chdir(shutil.copytree(arguments.folder, f"{scratch}/course")),
    ):
        os.environ["CHALKCHECK_CACHE"] = f"{scratch}/cache"
        time.sleep(0.1)
        steps, seconds, peak = cold_run(check)
        interrupted = sum(step["interrupted"] for step in steps)
        print(
            f"cold: {len(steps)} steps ({interrupted} interrupted) in {seconds:.1f} s, {peak / 2**20:.0f} MB"
        )
        cost_of(*CHALKCHECK, "lock", *rest)
        pairs = [(cost_of(sys.executable, "-c", "import sympy"), cost_of(*check)) for _ in range(REPEATS)]
        imports, unchanged = map(list, zip(*pairs, strict=True))
        report("import sympy", imports, imports)
        report("unchanged", unchanged, imports)
        if costs := edited_costs(check, steps):
            report("one step edited", costs, imports)


if __name__ == "__main__":
    main()
