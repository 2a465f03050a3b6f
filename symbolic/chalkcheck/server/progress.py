"""The editor's progress bar, which appears only if a check takes a while."""

import asyncio
from itertools import count

from lsprotocol import types
from pygls.lsp.server import LanguageServer

_PATIENCE = 1.0  # seconds for which nothing is shown
_PAUSE = 0.25  # seconds between reports


class ProgressBar:
    def __init__(self, server: LanguageServer) -> None:
        self._server, self._numbers = server, count()
        self.counts = (0, 0)  # how many steps are judged, and of how many

    async def show(self) -> None:
        """Until it is cancelled."""
        window, bar, self.counts = (
            self._server.client_capabilities.window,
            self._server.work_done_progress,
            (0, 0),
        )
        if not (window and window.work_done_progress):
            return
        await asyncio.sleep(_PATIENCE)
        token = f"chalkcheck {next(self._numbers)}"
        await asyncio.shield(bar.create_async(token))
        bar.begin(token, types.WorkDoneProgressBegin(title="chalkcheck", message="reading", percentage=0))
        try:
            while True:
                done, total = self.counts
                if total:
                    message = f"{done} of {total} steps"
                    bar.report(
                        token, types.WorkDoneProgressReport(message=message, percentage=100 * done // total)
                    )
                await asyncio.sleep(_PAUSE)
        finally:
            bar.end(token, types.WorkDoneProgressEnd())
