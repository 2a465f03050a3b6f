"""What the reader refuses. Each limit is far above anything in real notes."""

import sys

LONGEST_FORMULA = 50_000  # characters, once macros are expanded
DEEPEST_NESTING = 40  # of braces, brackets and operators
DEEPEST_TREE = 8 * DEEPEST_NESTING  # as one bracket may hold a sum of products of powers
LONGEST_NUMERAL = 1000  # digits
LARGEST_MAGNITUDE = 1_000_000  # digits in the value of a power or factorial of numerals
LARGEST_TERM = 20_000  # nodes
MOST_BARS = 200  # between two relation signs
MOST_HOLES = 60  # letters in one piece of unknown notation, and arguments of one symbol
MOST_READINGS = 4  # other readings of one formula


class Unread(ValueError):
    """The text was not understood. The message names the token."""


TOO_DEEP = f"the formula is nested more than {DEEPEST_NESTING} deep"


def make_room() -> None:
    """Python's usual limit on recursion is too low to read and print the deepest tree."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 12 * DEEPEST_TREE))
