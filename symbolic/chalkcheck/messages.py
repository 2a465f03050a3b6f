"""What is said about the input itself, as opposed to its mathematics."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    text: str
    file: str = ""
    line: int = 0  # 0 if it is about the whole file

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.text}" if place else self.text


class InputError(Exception):
    """Bad usage, or input that cannot be used. The command line prints it as one line, and exits with 2."""

    def __init__(self, text: str, file: str = "", line: int = 0) -> None:
        self.message = Message(text, file, line)
        super().__init__(str(self.message))
