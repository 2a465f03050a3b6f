"""The kinds of slip that people make."""

from enum import StrEnum, auto


class Slip(StrEnum):
    SIGN = auto()
    INDEX = auto()
    NUMBER = auto()
    FACTOR = auto()
    EXPONENT = auto()
    TERM = auto()
    BRACKET = auto()
    TRANSPOSE = auto()
    OPERATION = auto()
    RELATION = auto()
    SYMBOL = auto()


ABSURD = (Slip.SIGN, Slip.NUMBER, Slip.EXPONENT)  # no ordinary hypothesis makes these changes
