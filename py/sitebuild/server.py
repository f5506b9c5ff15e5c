"""A plain static server on this computer, for trying the site."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class QuietHandler(SimpleHTTPRequestHandler):
    def handle(self) -> None:
        with suppress(ConnectionError):  # A tab was closed.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


class StaticServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(
        self, folder: Path, port: int = 0, handler: type[QuietHandler] = QuietHandler
    ) -> None:
        super().__init__(("127.0.0.1", port), partial(handler, directory=folder))
        self.url = f"http://localhost:{self.server_port}/"
