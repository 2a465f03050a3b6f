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
    RELATION = auto()
    SYMBOL = auto()
