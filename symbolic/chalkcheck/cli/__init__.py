"""The command line. A command is a module with a docstring, `configure(parser)` and `run(arguments)`.

Every command is imported at every start, so each imports what is slow only when it runs.
"""

import argparse
import gc
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from chalkcheck.cli.streams import OutputError
from chalkcheck.cli.terminal import complain, message_of, prepare_process
from chalkcheck.messages import InputError, Message

COMMANDS = ("check", "claim", "context", "handout", "library", "stress", "lock", "watch", "server")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *ignored: object, **named: object) -> NoReturn:
        from importlib.metadata import version

        print("chalkcheck", version("chalkcheck"))
        parser.exit()


def main() -> int:
    prepare_process()
    try:
        return run(sys.argv[1:])
    except KeyboardInterrupt:
        print("chalkcheck: interrupted", file=sys.stderr)
        return 130
    except OutputError as error:
        complain(Message(error.text))
        return error.status
    finally:
        gc.freeze()  # Else Python would go through all that was read once more as it exits.


def run(words: Sequence[str]) -> int:
    try:
        arguments = _parser().parse_args(
            _with_minus_signs_hidden(words) if {"claim", "stress"} & {*words[:1]} else words
        )
        return int(arguments.run(arguments))
    except (InputError, OSError) as error:
        complain(message_of(error))
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="chalkcheck", description="Checks the mathematics in lecture notes, step by step.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(name, help=about.partition("\n")[0], description=about)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def _with_minus_signs_hidden(words: Sequence[str]) -> list[str]:
    """argparse would take the formula -1<x for an option, unless a space leads it."""
    return [f" {word}" if re.match(r"-[^-].*[<=>\\≤≥≠]|-[\d\\]", word) else word for word in words]
