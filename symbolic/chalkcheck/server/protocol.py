"""The messages of the Language Server Protocol that the server heeds."""

import logging
import os
import sys
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from chalkcheck.check.audience import Stale
from chalkcheck.check.sources import is_script
from chalkcheck.messages import InputError
from chalkcheck.report.plain import harmless
from chalkcheck.server.desk import Desk
from chalkcheck.server.fixes import ACCEPT, fixes
from chalkcheck.server.hover import hover
from chalkcheck.server.sheet import Sheet


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts are asked for: pygls would apply a change to lines that it splits at form feeds too.
        super().__init__("chalkcheck", version("chalkcheck"), types.TextDocumentSyncKind.Full)
        self.run_scripts = self.was_shut_down = False
        self._desk: Desk | None = None

    @property
    def desk(self) -> Desk:
        self._desk = self._desk or Desk(self, self._folders)
        return self._desk

    def _folders(self) -> list[Path]:
        return list(filter(None, map(_file_of, [self.workspace.root_uri or "", *self.workspace.folders])))

    def opened(self, uri: str) -> Path | None:
        return file if (file := _file_of(uri)) in self.desk.open else None

    def clear_the_desk(self) -> None:
        if self._desk:
            self._desk.close()
            self._desk = None

    def shutdown(self) -> None:
        """Unlike that of pygls, this does not wait for the thread that reads the input."""
        self.clear_the_desk()


server = Server()


def serve(*, run_scripts: bool) -> int:
    """Until the editor says "exit" or goes away. The result is the exit status that the protocol asks for."""
    server.run_scripts = run_scripts
    logging.getLogger("pygls").addHandler(logging.NullHandler())  # It tells the editor of a bad message.
    sys.setswitchinterval(0.001)  # An early result passes through several threads while another reads on.
    server.start_io(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    return int(not server.was_shut_down)


def _file_of(uri: str) -> Path | None:
    """A text that has no place on disk is in no course."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(path)) if path and "\0" not in path else None


@server.feature(types.SHUTDOWN)
def _shut_down(_: None) -> None:
    server.was_shut_down = True
    server.clear_the_desk()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _did_open(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if file := _file_of(document.uri):
        codec = server.workspace.position_codec
        server.desk.opened(file, Sheet(document.uri, document.text, codec, document.version))


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _did_change(params: types.DidChangeTextDocumentParams) -> None:
    document = params.text_document
    if file := server.opened(document.uri):
        server.desk.edited(file, server.workspace.get_text_document(document.uri).source, document.version)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _did_save(params: types.DidSaveTextDocumentParams) -> None:
    if file := server.opened(params.text_document.uri):
        if not is_script(file.name):
            server.desk.saved(file)
        elif server.run_scripts:
            server.desk.run_script(file)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _did_close(params: types.DidCloseTextDocumentParams) -> None:
    if file := server.opened(params.text_document.uri):
        server.desk.closed(file)


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    if not (file := server.opened(params.text_document.uri)):
        return None
    sheet, abilities = server.desk.open[file], server.client_capabilities.text_document
    formats = abilities and abilities.hover and abilities.hover.content_format
    lookup = await server.desk.lookup(file)
    return hover(
        sheet, sheet.point(params.position), lookup, markdown=types.MarkupKind.Markdown in (formats or ())
    )


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
async def _code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    only = params.context.only
    if not (file := server.opened(params.text_document.uri)) or (only and "quickfix" not in only):
        return []
    sheet, lines = server.desk.open[file], range(params.range.start.line + 1, params.range.end.line + 2)
    return list(fixes(sheet, lines, await server.desk.lookup(file)))


@server.command(ACCEPT)
async def _accept(uri: str, line: int, offered_at: int) -> None:
    try:
        file = server.opened(uri)
        if not file or is_script(file.name) or server.desk.open[file].version != offered_at:
            raise Stale
        await server.desk.accept(file, line)
    except (InputError, Stale) as error:
        text = harmless(f"Nothing was accepted: {str(error) or 'the notes have changed meanwhile'}.")
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, text))
