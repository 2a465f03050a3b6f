"""Serve an editor: underline slips as they are typed.

It speaks the Language Server Protocol on standard input and output, so it is the editor that starts it.
"""

import argparse
import os
import sys

from chalkcheck.messages import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    about = "run a script, as Python, whenever it is saved (default: never)"
    parser.add_argument("--run-scripts", action="store_true", help=about)
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # Some editors add it.


def run(arguments: argparse.Namespace) -> int:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("this command is for an editor to start; in a terminal, use `chalkcheck watch`")
    from chalkcheck.server.protocol import serve

    os._exit(serve(run_scripts=arguments.run_scripts))  # A thread may still be waiting for input.
