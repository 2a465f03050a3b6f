"""List the theorems of the library, or search them.

With no words it lists names and titles. With words it states each theorem whose name or title has them all.
The exit status is 1 if there is none.
"""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="of a name or a title, or the start of one")
    parser.add_argument("--statements", action="store_true", help="state each theorem, even with no words")


def run(arguments: argparse.Namespace) -> int:
    from chalkcheck.library.search import matching
    from chalkcheck.report.library import listing, nothing_found, statements

    query = " ".join(arguments.words)
    if not (found := matching(query)):
        print(nothing_found(query))
        return 1
    print(statements(found) if query or arguments.statements else listing(found))
    return 0
