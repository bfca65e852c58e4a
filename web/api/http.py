"""The HTTP server: it guards each request, finds its handler and writes the answer."""

import json
import logging
import socket
import socketserver
import sys
import time
from contextlib import closing, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote

from knowledge.pipeline.observer import Observer
from knowledge.pipeline.scheduler import describe
from snapshot.errors import UserError
from web.api import assets, guard
from web.api.exchange import Document, Request, Stream, to_json
from web.api.routes import handler_for

_log = logging.getLogger("topocode")
_LINGER_SECONDS = 2


class Server(ThreadingHTTPServer):
    request_queue_size = 128
    # On Windows this option would let a second server take the same port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, observer: Observer, port: int) -> None:
        self.observer = observer
        super().__init__(("127.0.0.1", port), _Connection)

    def server_bind(self) -> None:
        if sys.platform == "win32":
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        socketserver.TCPServer.server_bind(self)  # HTTPServer's own would ask DNS for this machine's name
        self.server_port = self.server_address[1]

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError | TimeoutError):  # a client that left is no error
            super().handle_error(request, client_address)


class _Connection(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    timeout = 30
    disable_nagle_algorithm = True
    _user_checked = False

    def do_GET(self) -> None:
        try:
            answer = self._answer()
            if not isinstance(answer, Document | Stream):
                answer = Document("application/json", to_json(answer))
        except UserError as error:
            self._refuse(error)
            if self._has_body():
                self._discard_rest()
        except (ConnectionError, TimeoutError):
            raise
        except Exception as error:  # noqa: BLE001 - the client and the terminal are both told
            _log.error("%s %s failed: %s", self.command, self.path.partition("?")[0], describe(error))
            self._refuse(UserError("internal", describe(error), 500))
        else:
            if isinstance(answer, Stream):
                self._stream(answer)
            else:
                self._send(200, answer)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_GET

    def _answer(self) -> object:
        path, _, query = self.path.partition("?")
        observer = self.server.observer
        if self.command != "POST" and self._has_body():
            self.close_connection = True  # an unread body must not be taken for the next request
        if not self._user_checked:
            guard.check_user(self.client_address, self.server.server_port)
            self._user_checked = True
        guard.check_origin(path, self.headers, observer.store.settings["allowed_hosts"])
        if self.command == "GET" and path.startswith("/static/"):
            return assets.static_file(unquote(path.removeprefix("/static/")))
        handler = handler_for(self.command, path)
        return handler(Request(observer, self._body() if self.command == "POST" else dict(parse_qsl(query))))

    def _has_body(self) -> bool:
        return "Content-Length" in self.headers or "Transfer-Encoding" in self.headers

    def _body(self) -> dict[str, object]:
        try:
            body = json.loads(self.rfile.read(guard.body_length(self.headers)))
        except (ValueError, RecursionError) as error:
            raise UserError("bad_json", "The body is not valid JSON.") from error
        if not isinstance(body, dict):
            raise UserError("bad_json", "The body must be a JSON object.")
        return body

    def _refuse(self, error: UserError) -> None:
        self.close_connection = self.close_connection or self.command != "GET"  # its body may be unread
        body = to_json({"error": {"code": error.code, "message": error.message}})
        self._send(error.status, Document("application/json", body))

    def _discard_rest(self) -> None:
        """Closing on unread bytes resets the connection, and a client that is still sending would miss the answer."""
        deadline = time.monotonic() + _LINGER_SECONDS
        with suppress(OSError):  # it has gone, or is slow
            self.connection.shutdown(socket.SHUT_WR)
            self.connection.settimeout(_LINGER_SECONDS)
            while self.connection.recv(2**16) and time.monotonic() < deadline:
                pass

    def _send(self, status: int, document: Document) -> None:
        headers = {"Content-Type": document.content_type, "Content-Length": str(len(document.body))}
        if document.filename:
            headers["Content-Disposition"] = f'attachment; filename="{document.filename}"'
        self._begin(status, headers)
        self.wfile.write(document.body)

    def _stream(self, stream: Stream) -> None:
        self.close_connection = True
        with closing(stream.chunks) as chunks:
            greeting = next(chunks)  # subscribes before the client can think it is listening
            self._begin(200, {"Content-Type": "text/event-stream"})
            self.wfile.write(greeting)
            for chunk in chunks:
                self.wfile.write(chunk)

    def _begin(self, status: int, headers: dict[str, str]) -> None:
        self.send_response_only(status)
        for name, value in {**guard.SECURITY_HEADERS, **headers}.items():
            self.send_header(name, value)
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """Give requests that the base class refuses the same shape of error as the rest."""
        self.close_connection = True
        self._refuse(UserError("bad_request", f"{HTTPStatus(code).phrase}.", code))

    def log_message(self, format: str, *args: Any) -> None:
        """Keep no access log: URLs name the user's files."""
