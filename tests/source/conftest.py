import pytest

from chalkcheck.read.source.document import read_document
from chalkcheck.read.source.tree import formulas


class Notes:
    """A document that was written and read, with what the tests ask of it."""

    def __init__(self, document):
        self.document = document
        self.nodes = document.children
        self.formulas = list(formulas(*document.children))
        self.texts = ["".join(each.text.split()) for each in self.formulas if each.closed]
        self.warnings = [(each.line, each.text) for each in document.warnings]

    def left_alone(self, text):
        return {each.reason for each in self.document.left_alone if text in each.text}


@pytest.fixture
def read(tmp_path):
    def read(text, name="notes.tex", others=(), preamble=None, root="."):
        folder = tmp_path / "course"
        for file, content in {name: text, **dict(others)}.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Notes(read_document(folder / name, [folder / preamble] if preamble else [], folder / root))

    return read
