"""The options of the commands that check files. They override the project's settings."""

import argparse
from dataclasses import replace

from chalkcheck.check.settings import Settings, load_settings


def add_checking_options(parser: argparse.ArgumentParser, *, scripts_only: bool = False) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help=f"scripts{'' if scripts_only else ', notes,'} or folders of them (default: the `paths` setting)",
    )
    if not scripts_only:
        add(
            "--preamble", action="append", default=[], metavar="FILE", help="read macros from this file first"
        )
    add("--no-cache", action="store_true", help="neither use nor keep the results of other runs")
    add("--jobs", type=int, metavar="N", help="how many steps to check at once (default: one a core)")
    add_timeout_option(parser)


def add_timeout_option(parser: argparse.ArgumentParser) -> None:
    about = f"the processor time that a step may take (default: {Settings.timeout})"
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help=about)


def settings_from(arguments: argparse.Namespace) -> Settings:
    settings = load_settings()
    return replace(
        settings,
        preamble=(*settings.preamble, *arguments.preamble),
        cache=settings.cache and not arguments.no_cache,
        strict=settings.strict or getattr(arguments, "strict", False),
        jobs=settings.jobs if arguments.jobs is None else arguments.jobs,
        timeout=settings.timeout if arguments.timeout is None else arguments.timeout,
    )
