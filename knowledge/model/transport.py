"""One POST with a total deadline and a bounded reply. It follows no redirect.

A socket's time-out holds for each read only, and for name look-up not at all, so the exchange runs on a thread of its
own that the caller can walk away from. The gate imports this module late, because `ssl` is slow to load.
"""

import base64
import http.client
import ipaddress
import socket
import ssl
import threading
import urllib.request
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from urllib.parse import SplitResult, unquote, urlsplit

from knowledge.model.errors import ModelError

LARGEST_REPLY = 8_000_000


@dataclass(frozen=True)
class HttpResponse:
    status: int
    body: bytes
    retry_after: str = ""


def post(url: str, headers: Mapping[str, str], body: bytes, seconds: float) -> HttpResponse:
    exchange = _Exchange(urlsplit(url), seconds)
    thread = threading.Thread(target=exchange.run, args=(headers, body), name="model request", daemon=True)
    thread.start()
    thread.join(seconds)
    outcome = exchange.outcome
    if isinstance(outcome, HttpResponse):
        return outcome
    exchange.abandon()
    raise outcome or exchange.too_slow()


class _Exchange:
    def __init__(self, address: SplitResult, seconds: float) -> None:
        self._address, self._seconds = address, seconds
        self._socket: socket.socket | None = None
        self._abandoned = False
        self.outcome: HttpResponse | ModelError | None = None

    def run(self, headers: Mapping[str, str], body: bytes) -> None:
        try:
            with closing(_connection(self._address, self._seconds)) as connection:
                connection.connect()
                self._socket = connection.sock
                if not self._abandoned:
                    self.outcome = self._ask(connection, headers, body)
        except (OSError, ValueError, http.client.HTTPException) as error:
            self.outcome = self._explain(error)

    def abandon(self) -> None:
        self._abandoned = True
        if self._socket:
            with suppress(OSError):  # it may have closed already
                self._socket.shutdown(socket.SHUT_RDWR)

    def too_slow(self) -> ModelError:
        if self._socket is None:
            return ModelError("model_unreachable", f"No connection to {self._address.netloc} was made in time.")
        return ModelError("model_timeout", f"{self._address.netloc} did not finish its answer in time.")

    def _ask(
        self, link: http.client.HTTPConnection, headers: Mapping[str, str], body: bytes
    ) -> HttpResponse | ModelError:
        link.request("POST", self._address._replace(scheme="", netloc="").geturl(), body, dict(headers))
        with link.getresponse() as response:
            content = response.read(LARGEST_REPLY + 1)
            if len(content) > LARGEST_REPLY:
                return ModelError("model_bad_reply", f"The reply is larger than {LARGEST_REPLY // 10**6} MB.")
            if response.length:
                raise http.client.IncompleteRead(b"")
            return HttpResponse(response.status, content, response.getheader("Retry-After", ""))

    def _explain(self, error: Exception) -> ModelError:
        """Describe the error without its own text, which may quote the request headers."""
        host = self._address.netloc
        if isinstance(error, TimeoutError):
            return self.too_slow()
        if isinstance(error, ValueError) and not isinstance(error, OSError):
            return ModelError("model_unreachable", "The address, the key or the proxy setting is malformed.")
        if self._socket:
            return ModelError("model_hung_up", f"{host} closed the connection before it had answered.", retry_after=0)
        causes: dict[type[Exception], str] = {
            ssl.SSLCertVerificationError: "its TLS certificate is not trusted",
            ssl.SSLError: "TLS failed; a local server usually wants http://",
            socket.gaierror: "the host name is unknown",
            ConnectionRefusedError: "the connection was refused; is the server running?",
        }
        cause = next((text for kind, text in causes.items() if isinstance(error, kind)), None)
        cause = cause or getattr(error, "strerror", None) or "the connection failed"
        return ModelError("model_unreachable", f"Cannot reach {host}: {cause}" + "." * (not cause.endswith("?")))


def _connection(address: SplitResult, seconds: float) -> http.client.HTTPConnection:
    """Only an encrypted request to another machine may use the user's proxy, which then sees neither key nor text."""
    host = address.hostname or ""
    if address.scheme == "http":
        return http.client.HTTPConnection(host, address.port or 80, timeout=seconds)
    port, context = address.port or 443, ssl.create_default_context()
    setting = None if _is_local(host) or urllib.request.proxy_bypass(host) else urllib.request.getproxies().get("https")
    if not setting:
        return http.client.HTTPSConnection(host, port, timeout=seconds, context=context)
    proxy = urlsplit(setting if "://" in setting else f"http://{setting}")
    connection = http.client.HTTPSConnection(proxy.hostname or "", proxy.port or 80, timeout=seconds, context=context)
    login = base64.b64encode(unquote(f"{proxy.username}:{proxy.password or ''}").encode()).decode()
    connection.set_tunnel(host, port, {"Proxy-Authorization": f"Basic {login}"} if proxy.username else {})
    return connection


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
