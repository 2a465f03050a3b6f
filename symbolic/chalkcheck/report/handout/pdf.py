"""Compiling a handout with the TeX on this machine."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from chalkcheck.messages import InputError

MARK = b"/Generator (chalkcheck)"
_MOST_RUNS = 5
_SECONDS = 300
_INSTALL = (
    "install TeX Live or MiKTeX; on Debian or Ubuntu, `apt install texlive-latex-base "
    "texlive-latex-recommended texlive-pictures texlive-fonts-recommended lmodern`"
)


@dataclass(frozen=True)
class Compiled:
    pdf: bytes
    warnings: tuple[str, ...]  # of overfull lines and undefined references


def pdflatex() -> str:
    if (program := shutil.which("pdflatex")) is None:
        raise InputError(f"--pdf needs pdflatex, which was not found: {_INSTALL}")
    return program


def compiled(source: Path, folders: Sequence[Path] = ()) -> Compiled:
    """With shell escape off, and no date. Of the user's files, TeX finds only those in `folders`."""
    search = [".", *(str(each.resolve()) for each in folders), os.environ.get("TEXINPUTS", "")]
    environment = os.environ | {
        "TEXINPUTS": os.pathsep.join(search),
        "openin_any": "p",  # no hidden file, no absolute path, and none that leads upwards
        "openout_any": "p",
        "TEXMFOUTPUT": "",  # Absolute paths beneath it would be let through.
        "SOURCE_DATE_EPOCH": "0",
        "max_print_line": "1000",
    }
    start = rf"\pdftrailerid{{}}\pdfinfoomitdate=1\pdfinfo{{{MARK.decode()}}}\input{{chalkcheck-handout.tex}}"
    options = ["-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "-file-line-error"]
    command = [pdflatex(), *options, "-jobname=chalkcheck-handout", start]
    with TemporaryDirectory() as name:
        job = Path(name, "chalkcheck-handout.tex")
        shutil.copyfile(source, job)
        settled = None
        for _ in range(_MOST_RUNS):
            log = _run(command, job, environment, source)
            notes = [path.read_bytes() for path in sorted(Path(name).glob("*.[at][uo][xc]"))]
            if notes == settled:
                break
            settled = notes
        warnings = re.findall(
            r"(?m)^(?:Overfull \\[hv]box .*|LaTeX Warning: .*(?:undefined|multiply).*)", log
        )
        return Compiled(job.with_suffix(".pdf").read_bytes(), tuple(warnings))


def _run(command: Sequence[str], job: Path, environment: dict[str, str], source: Path) -> str:
    try:
        run = subprocess.run(
            command,
            cwd=job.parent,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"pdflatex did not finish in {_SECONDS} seconds", str(source)) from None
    written = job.with_suffix(".log")
    log = (written.read_bytes() if written.exists() else run.stdout + run.stderr).decode(errors="replace")
    if not run.returncode and job.with_suffix(".pdf").exists():
        return log
    if missing := re.search(r"File `(.*\.(?:sty|cls))' not found", log):
        raise InputError(f"pdflatex cannot find {missing[1]}: {_INSTALL}", str(source))
    if barred := re.search(rb"Not reading from (.*) \(openin_any", run.stderr):
        name = barred[1].decode(errors="replace")
        raise InputError(
            f"pdflatex may not read {name}: put it beside the preamble, and name it so", str(source)
        )
    error = re.search(r"(?m)^(?:(.*):(\d+):|!) (.*)(?:\n(?:.*\n){0,9}?l\.\d+ (.*))?", log)
    if error is None:
        raise InputError(f"pdflatex failed: {' '.join(log.split())[-200:]}", str(source))
    line = int(error[2]) if (error[1] or "").endswith(job.name) else 0
    near = f" It stopped at: {error[4].strip()}" if error[4] else ""
    raise InputError(f"pdflatex failed: {error[3].strip()}{near}", str(source), line)
