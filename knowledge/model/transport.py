"""One POST with a total deadline and a bounded reply. It follows no redirect.

A socket's time-out holds for each read only, and for name look-up not at all, so the exchange runs on a thread of its
own that the caller can walk away from. The gate imports this module late, because `ssl` is slow to load.
"""

import base64
import http.client
import ipaddress
import re
import socket
import ssl
import threading
import time
import urllib.request
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from urllib.parse import SplitResult, unquote, urlsplit

from knowledge.model.certificates import untrusted_cause
from knowledge.model.errors import ModelError, cancelled_error

LARGEST_REPLY = 8_000_000
_POLL_SECONDS = 0.2  # how soon a request is seen to be cancelled
_TUNNEL_STATUS = re.compile(r"Tunnel connection failed: (\d{3})")


@dataclass(frozen=True)
class HttpResponse:
    status: int
    body: bytes
    retry_after: str = ""


def post(url: str, headers: Mapping[str, str], body: bytes, seconds: float, cancelled: threading.Event) -> HttpResponse:
    exchange, ends_at = _Exchange(urlsplit(url), seconds), time.monotonic() + seconds
    thread = threading.Thread(target=exchange.run, args=(headers, body), name="model request", daemon=True)
    thread.start()
    while thread.is_alive() and not cancelled.is_set() and (left := ends_at - time.monotonic()) > 0:
        thread.join(min(left, _POLL_SECONDS))
    outcome = exchange.outcome
    if isinstance(outcome, HttpResponse):
        return outcome
    exchange.abandon()
    raise cancelled_error() if cancelled.is_set() else outcome or exchange.too_slow()


class _Exchange:
    def __init__(self, address: SplitResult, seconds: float) -> None:
        self._address, self._seconds = address, seconds
        self._proxy = _proxy_for(address)
        self._socket: socket.socket | None = None
        self._abandoned = False
        self.outcome: HttpResponse | ModelError | None = None

    def run(self, headers: Mapping[str, str], body: bytes) -> None:
        try:
            with closing(_connection(self._address, self._proxy, self._seconds)) as connection:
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
        if self._socket is None and self._proxy:
            return self._proxy_failed("it made no connection in time")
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
        if self._proxy and not isinstance(error, ssl.SSLError):  # TLS begins only once the proxy has done its part
            status = _TUNNEL_STATUS.match(str(error))
            return self._proxy_failed(f"it answered HTTP {status[1]}" if status else "it does not answer")
        causes: dict[type[Exception], str] = {
            ssl.SSLCertVerificationError: untrusted_cause(),
            ssl.SSLError: "TLS failed; a local server usually wants http://",
            socket.gaierror: "the host name is unknown",
            ConnectionRefusedError: "the connection was refused; is the server running?",
        }
        cause = next((text for kind, text in causes.items() if isinstance(error, kind)), None)
        cause = cause or getattr(error, "strerror", None) or "the connection failed"
        return ModelError("model_unreachable", f"Cannot reach {host}: {cause}" + "." * (not cause.endswith("?")))

    def _proxy_failed(self, cause: str) -> ModelError:
        proxy = self._proxy.netloc.rpartition("@")[2] if self._proxy else ""
        return _proxy_error(f"The proxy {proxy} did not connect to {self._address.netloc}: {cause}.")


def _proxy_for(address: SplitResult) -> SplitResult | None:
    """Only an encrypted request to another machine may use the user's proxy, which then sees neither key nor text."""
    host = address.hostname or ""
    if address.scheme == "http" or _is_local(host) or urllib.request.proxy_bypass(host):
        return None
    settings = urllib.request.getproxies()
    if not (setting := settings.get("https") or settings.get("all")):
        return None
    try:
        proxy = urlsplit(setting if "://" in setting else f"http://{setting}")
        is_address = bool(proxy.hostname) and proxy.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise _proxy_error("The proxy setting is malformed.")
    if proxy.scheme != "http":
        raise _proxy_error(f"The proxy is a {proxy.scheme}:// one, and TopoCode can use only an http:// proxy.")
    return proxy


def _proxy_error(cause: str) -> ModelError:
    return ModelError("model_proxy", f"{cause} Check HTTPS_PROXY, ALL_PROXY and the system's proxy settings.")


def _connection(address: SplitResult, proxy: SplitResult | None, seconds: float) -> http.client.HTTPConnection:
    host = address.hostname or ""
    if address.scheme == "http":
        return http.client.HTTPConnection(host, address.port or 80, timeout=seconds)
    port, context = address.port or 443, ssl.create_default_context()
    if proxy is None:
        return http.client.HTTPSConnection(host, port, timeout=seconds, context=context)
    connection = http.client.HTTPSConnection(proxy.hostname or "", proxy.port or 80, timeout=seconds, context=context)
    login = base64.b64encode(unquote(f"{proxy.username}:{proxy.password or ''}").encode()).decode()
    connection.set_tunnel(host, port, {"Proxy-Authorization": f"Basic {login}"} if proxy.username else {})
    return connection


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
