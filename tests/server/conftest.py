"""One server serves all these tests, each of which has a folder of its own."""

import ast
import asyncio
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

SERVER = [sys.executable, "-m", "chalkcheck", "server"]
PATIENCE = 120  # seconds; it only keeps a failing test from hanging


@pytest_lsp.fixture(
    config=ClientServerConfig([*SERVER, "--run-scripts"]), scope="module", loop_scope="module"
)
async def client(lsp_client: LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.texts, self.versions = client, folder, {}, {}
        self.write("chalkcheck.toml", "jobs = 1")

    def uri(self, name):
        return (self.folder / name).as_uri()

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def open(self, name, text=None):
        self.texts[name], self.versions[name] = text or Path(self.folder, name).read_bytes().decode(), 1
        item = types.TextDocumentItem(self.uri(name), "latex", 1, self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, old, new):
        assert old in self.texts[name]
        self.texts[name], self.versions[name] = self.texts[name].replace(old, new, 1), self.versions[name] + 1
        self.client.diagnostics.pop(self.uri(name), None)
        document = types.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(self.texts[name])
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, name):
        self.write(name, self.texts[name])
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.document(name)))

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.02)

    async def shows(self, name, *rules):
        """The diagnostics, once they are of just these rules."""

        def now():
            found = self.client.diagnostics.get(self.uri(name))
            return None if found is None else tuple(each.code for each in found)

        try:
            await self.until(lambda: now() == rules)
        except TimeoutError:
            pytest.fail(f"{name} shows {self.client.diagnostics.get(self.uri(name))}, not {rules}")
        return self.client.diagnostics[self.uri(name)]

    def _units(self, name):
        """The text as the protocol counts it, and the offset of each line."""
        lines = [line.encode("utf-16-le") for line in self.texts[name].replace("\n", "\n\0").split("\0")]
        return b"".join(lines), [sum(map(len, lines[:at])) for at in range(len(lines))]

    def within(self, name, span):
        units, starts = self._units(name)
        start, end = (starts[each.line] + 2 * each.character for each in (span.start, span.end))
        return units[:start].decode("utf-16-le"), units[start:end].decode("utf-16-le")

    def at(self, name, text):
        before = self.texts[name][: self.texts[name].index(text)]
        return types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode("utf-16-le")) // 2)

    async def hover(self, name, text):
        found = await self.client.text_document_hover_async(
            types.HoverParams(self.document(name), self.at(name, text))
        )
        return found.contents.value if found else ""

    async def fix(self, name, text, title):
        """It may be offered only some time after the diagnostic."""
        span = types.Range(self.at(name, text), self.at(name, text))
        params = types.CodeActionParams(self.document(name), span, types.CodeActionContext([]))
        async with asyncio.timeout(PATIENCE):
            while True:
                for action in await self.client.text_document_code_action_async(params):
                    if action.title.startswith(title):
                        return action
                await asyncio.sleep(0.1)

    async def apply(self, name, action):
        if action.command:  # lsprotocol takes an action that has one for a bare command, named by its repr.
            command = ast.literal_eval(action.command)
            params = types.ExecuteCommandParams(command["command"], command["arguments"])
            await self.client.workspace_execute_command_async(params)
        else:
            (edit,) = action.edit.changes[self.uri(name)]
            before, old = self.within(name, edit.range)
            self.type(name, before + old, before + edit.new_text)


@pytest.fixture
def editor(client, tmp_path):
    editor = Editor(client, tmp_path)
    yield editor
    for name in list(editor.texts):
        editor.close(name)
