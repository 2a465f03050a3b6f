"""Check scripts, and typeset them as a handout in LaTeX.

The exit status is 1, and nothing is written, if a step is not established and no draft was asked for.
"""

from __future__ import annotations

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from chalkcheck.check.review import Diagnostic
from chalkcheck.cli.options import add_checking_options, settings_from
from chalkcheck.cli.terminal import complain, progress_bar
from chalkcheck.files import write_atomically
from chalkcheck.messages import InputError, Message
from chalkcheck.report.plain import causes, counted, harmless

if TYPE_CHECKING:
    from chalkcheck.check.checker import Run
    from chalkcheck.report.handout import Course, Edition

_WIDTHS = (15, 100)


def configure(parser: argparse.ArgumentParser) -> None:
    add_checking_options(parser, scripts_only=True)
    where = parser.add_mutually_exclusive_group(required=True).add_argument
    where("-o", "--output", type=Path, metavar="FILE.tex", help="the document to write")
    where(
        "--fragments", type=Path, metavar="FOLDER", help="write one file for each result instead, to \\input"
    )
    add = parser.add_argument
    add("--pdf", action="store_true", help="compile it too, with pdflatex")
    add("--student", action="store_true", help="leave out the solutions of the exercises")
    add("--only", action="append", default=[], metavar="NAME", help="a named result; may be repeated")
    add("--draft", action="store_true", help="mark the steps that are not established, and do not stop")
    add("--strict", action="store_true", help="exit with 1 if there is a warning")
    add("--title", default="", help="default: that of handout.toml, or of the one script")
    add("--author", default="", help="default: that of handout.toml")
    add(
        "--preamble",
        dest="own_preamble",
        type=Path,
        metavar="FILE",
        help="your own preamble, in place of ours; for fragments, that of your document",
    )
    add("--width", type=float, metavar="EMS", help="the width of a line, if your document's is unusual")
    add("--no-stress", action="store_true", help="do not run the experiments, and leave out their appendix")
    add(
        "--force",
        action="store_true",
        help="overwrite files that chalkcheck did not write, or that were edited",
    )
    parser.set_defaults(preamble=[])


def run(arguments: argparse.Namespace) -> int:
    from chalkcheck.check.audience import Audience
    from chalkcheck.check.sources import find_sources, is_script
    from chalkcheck.check.stress import run_experiments
    from chalkcheck.check.workspace import check_paths
    from chalkcheck.report.handout import Course, Edition
    from chalkcheck.report.handout.contents import contents_of
    from chalkcheck.report.handout.macros import macros_of
    from chalkcheck.report.handout.screening import screening

    _validate(arguments)
    settings = settings_from(arguments)
    paths = arguments.paths or settings.paths
    scripts = list(filter(is_script, find_sources(paths, settings)))
    if not scripts:
        raise InputError("a handout is made from scripts, and none was found")
    contents = contents_of(paths)
    edition = Edition(
        title=arguments.title or contents.title,
        author=arguments.author or contents.author,
        student=arguments.student,
        only=tuple(arguments.only),
        preamble=arguments.own_preamble and _read(arguments.own_preamble),
        width=arguments.width,
    )
    with progress_bar() as progress:
        checked = contents.arranged(check_paths(scripts, settings, Audience(progress)))
    for error in checked.account.errors:
        complain(error)
    if checked.account.errors:
        return 2
    course = Course.of(checked)
    if not any(document.blocks for document in course.documents):
        raise InputError("the scripts hold no Proof to typeset")
    if not _may_go_on(checked, course, edition, draft=arguments.draft):
        return 1
    output = _Output(arguments.force, warnings=list(checked.account.warnings))
    with screening(macros_of(edition.preamble or "", _inputs(arguments))) as screen:
        try:
            if arguments.fragments:
                _write_fragments(course, edition, arguments.fragments, output)
            else:
                experiments = () if arguments.no_stress or edition.only else run_experiments(scripts)
                _write_document(Course.of(checked, experiments), edition, arguments, output)
        finally:
            for formula, reason in screen.refused.items():
                output.warn(
                    f"${formula}$ is set as text, since {reason}", arguments.fragments or arguments.output
                )
            output.tell()
    if settings.strict and output.warnings:
        complain(Message(f"the check is strict, and fails on {counted(len(output.warnings), 'warning')}"))
        return 1
    return 0


@dataclass
class _Output:
    """The files and the warnings. They are told last, so that a closed pipe costs no file."""

    force: bool
    warnings: list[Message]
    written: list[Path] = field(default_factory=list)

    def write(self, files: dict[Path, str | bytes]) -> None:
        from chalkcheck.report.handout.output import refuse_to_overwrite

        for path in files:
            refuse_to_overwrite(path, force=self.force)
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path.resolve(), content)
            self.written.append(path)

    def warn(self, text: str, file: Path | str, line: int = 0) -> None:
        self.warnings.append(Message(text, str(file), line))

    def tell(self) -> None:
        for warning in self.warnings:
            _warn(warning)
        for path in self.written:
            print(harmless(f"Wrote {path}"))


def _validate(arguments: argparse.Namespace) -> None:
    """What can be refused is refused before the check, which may be long."""
    from chalkcheck.report.handout.output import refuse_to_overwrite

    if arguments.width is not None and not _WIDTHS[0] <= arguments.width <= _WIDTHS[1]:
        raise InputError("--width is in ems, from {} to {}".format(*_WIDTHS))
    if arguments.fragments:
        if arguments.pdf:
            raise InputError("--pdf is for a whole document, and fragments were asked for")
        return
    if arguments.output.suffix != ".tex":
        raise InputError("the name must end in .tex; --pdf puts the PDF beside it", str(arguments.output))
    for suffix in (".tex", ".pdf")[: 1 + arguments.pdf]:
        refuse_to_overwrite(arguments.output.with_suffix(suffix), force=arguments.force)


def _read(preamble: Path) -> str:
    try:
        return preamble.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("is not in UTF-8: save it in that encoding", str(preamble)) from None


def _inputs(arguments: argparse.Namespace) -> list[Path]:
    """The folders in which the lecturer's preamble may have files. Ours needs none."""
    if not arguments.own_preamble:
        return []
    return [arguments.fragments or arguments.output.parent, Path.cwd(), arguments.own_preamble.parent]


def _may_go_on(checked: Run, course: Course, edition: Edition, *, draft: bool) -> bool:
    failed = {each.step.key for each in course.failures(edition.only)}
    pairs = zip(checked.results, checked.account.findings, strict=True)
    failures = [Diagnostic(finding, fails=True) for result, finding in pairs if result.step.key in failed]
    for finding in (each.finding for each in causes(failures)):
        text = f"a step of {finding.label!r} is {finding.outcome.verdict}. {finding.outcome.reason}"
        (_warn if draft else complain)(Message(text, finding.file, finding.line))
    if failures and not draft:
        complain(Message("nothing was written. With --draft, the handout marks what is not established"))
    return draft or not failures


def _write_document(course: Course, edition: Edition, arguments: argparse.Namespace, output: _Output) -> None:
    from chalkcheck.report.handout import handout
    from chalkcheck.report.handout.output import signed
    from chalkcheck.report.handout.pdf import compiled
    from chalkcheck.report.handout.text import unknown_characters

    latex, file = handout(course, edition), arguments.output
    output.write({file: signed(latex)})
    for each in course.experiments:
        if not all(finding.passed for finding in each.findings):
            output.warn("this experiment did not pass, as the appendix shows", each.file, each.line)
    if edition.preamble is None and (unknown := unknown_characters(latex)):
        output.warn(f"pdflatex has no {' '.join(unknown)}, and will print code points: use --preamble", file)
    if arguments.pdf:
        result = compiled(file, _inputs(arguments))
        output.write({file.with_suffix(".pdf"): result.pdf})
        for warning in result.warnings:
            output.warn(warning, file)


def _write_fragments(course: Course, edition: Edition, folder: Path, output: _Output) -> None:
    from chalkcheck.report.handout import fragments
    from chalkcheck.report.handout.output import is_generated, signed

    files: dict[Path, str | bytes] = {
        folder / name: signed(text) for name, text in fragments(course, edition).items()
    }
    if not files:
        raise InputError("the scripts have no named result to make a fragment of")
    output.write(files)
    for path in sorted(set(folder.glob("*.tex")) - set(files)) if not edition.only else ():
        if path.is_file() and is_generated(path):
            output.warn("is from an earlier run, and is no result of these scripts", path)


def _warn(message: Message) -> None:
    print(harmless(f"chalkcheck: warning: {message}"), file=sys.stderr)
