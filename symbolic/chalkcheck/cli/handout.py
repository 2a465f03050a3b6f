"""Check scripts, and typeset them as a handout in LaTeX.

The exit status is 1, and nothing is written, if a step is not established and no draft was asked for.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from chalkcheck.cli.options import add_checking_options, settings_from
from chalkcheck.cli.terminal import complain, progress_bar
from chalkcheck.files import relative, write_atomically
from chalkcheck.messages import InputError, Message
from chalkcheck.report.plain import harmless

if TYPE_CHECKING:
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
    add("--title", default="", help="default: that of handout.toml, or of the one script")
    add("--author", default="", help="default: that of handout.toml")
    add(
        "--preamble",
        dest="own_preamble",
        type=Path,
        metavar="FILE",
        help="your own preamble, in place of ours",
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
    try:
        return _handout(arguments)
    except OSError as error:
        raise InputError(str(error.strerror), str(error.filename or "")) from None


def _handout(arguments: argparse.Namespace) -> int:
    from chalkcheck.check.run import check_paths
    from chalkcheck.check.sources import find_sources, is_script
    from chalkcheck.check.stress import run_experiments
    from chalkcheck.report.handout import Course, Edition
    from chalkcheck.report.handout.contents import contents_of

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
        checked = contents.arranged(check_paths(scripts, settings, progress))
    for error in checked.account.errors:
        complain(error)
    if checked.account.errors:
        return 2
    course = Course.of(checked)
    if not any(document.blocks for document in course.documents):
        raise InputError("the scripts hold no Proof to typeset")
    if not _may_go_on(course, edition, draft=arguments.draft):
        return 1
    if arguments.fragments:
        _write_fragments(course, edition, arguments.fragments, force=arguments.force)
    else:
        experiments = () if arguments.no_stress or edition.only else run_experiments(scripts)
        _write_document(Course.of(checked, experiments), edition, arguments)
    return 0


def _validate(arguments: argparse.Namespace) -> None:
    """What can be refused is refused before the check, which may be long."""
    from chalkcheck.report.handout.output import refuse_to_overwrite

    if arguments.width is not None and not _WIDTHS[0] <= arguments.width <= _WIDTHS[1]:
        raise InputError("--width is in ems, from {} to {}".format(*_WIDTHS))
    if arguments.fragments:
        if arguments.pdf or arguments.own_preamble:
            raise InputError("--pdf and --preamble are for a whole document, and fragments were asked for")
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


def _may_go_on(course: Course, edition: Edition, *, draft: bool) -> bool:
    failures = course.failures(edition.only)
    failed = {each.step.key for each in failures}
    causes = [each for each in failures if failed.isdisjoint(each.outcome.uses)]
    for failure in causes or failures:
        step, outcome = failure.step, failure.outcome
        text = f"a step of {step.label!r} is {outcome.verdict}. {outcome.reason}"
        (_warn if draft else complain)(Message(text, relative(step.place.file), step.place.line))
    if failures and not draft:
        complain(Message("nothing was written. With --draft, the handout marks what is not established"))
    return draft or not failures


def _write_document(course: Course, edition: Edition, arguments: argparse.Namespace) -> None:
    from chalkcheck.report.handout import handout
    from chalkcheck.report.handout.output import signed
    from chalkcheck.report.handout.pdf import compiled
    from chalkcheck.report.handout.text import unknown_characters

    latex, output = handout(course, edition), arguments.output
    _write({output: signed(latex)}, force=arguments.force)
    for experiment in course.experiments:
        if not all(finding.passed for finding in experiment.findings):
            _warn(
                Message(
                    "this experiment did not pass, as the appendix shows", experiment.file, experiment.line
                )
            )
    if edition.preamble is None and (unknown := unknown_characters(latex)):
        _warn(
            Message(
                f"pdflatex has no {' '.join(unknown)}, and will print code points: use --preamble",
                str(output),
            )
        )
    if arguments.pdf:
        result = compiled(
            output, [Path.cwd(), *([arguments.own_preamble.parent] if arguments.own_preamble else [])]
        )
        _write({output.with_suffix(".pdf"): result.pdf}, force=arguments.force)
        for warning in result.warnings:
            _warn(Message(warning, str(output)))


def _write_fragments(course: Course, edition: Edition, folder: Path, *, force: bool) -> None:
    from chalkcheck.report.handout import fragments
    from chalkcheck.report.handout.output import is_generated, signed

    files: dict[Path, str | bytes] = {
        folder / name: signed(text) for name, text in fragments(course, edition).items()
    }
    if not files:
        raise InputError("the scripts have no named result to make a fragment of")
    _write(files, force=force)
    for path in sorted(set(folder.glob("*.tex")) - set(files)) if not edition.only else ():
        if path.is_file() and is_generated(path):
            _warn(Message("is from an earlier run, and is no result of these scripts", str(path)))


def _write(files: dict[Path, str | bytes], *, force: bool) -> None:
    from chalkcheck.report.handout.output import refuse_to_overwrite

    for path in files:
        refuse_to_overwrite(path, force=force)
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path.resolve(), content)
        print(harmless(f"Wrote {path}"))


def _warn(message: Message) -> None:
    print(harmless(f"chalkcheck: warning: {message}"), file=sys.stderr)
