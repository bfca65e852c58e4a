"""Proxies. Each is on loopback, so the provider's name is never looked up."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from knowledge.model import Message, ModelError
from knowledge.model.spending import spending


class RefusingProxy(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.server.asked = self.path
        self.send_error(407)


@pytest.fixture
def failure_with(models, store, monkeypatch):
    def failure_with(variable, setting):
        for name in ("https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv(variable, setting)
        models.endpoints.save(models.endpoints.draft("https://provider.invalid/v1", "m"))
        with pytest.raises(ModelError) as raised:
            models.chat([Message("user", "Hello")], "analysis")
        assert (raised.value.code, spending(store).capped_calls) == ("model_proxy", 0)
        return raised.value.message

    return failure_with


@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "ALL_PROXY"])
def test_a_proxy_is_used_and_its_refusal_is_its_own(failure_with, variable):
    with HTTPServer(("127.0.0.1", 0), RefusingProxy) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        assert "it answered HTTP 407" in failure_with(variable, f"127.0.0.1:{proxy.server_port}")
    assert proxy.asked == "provider.invalid:443"


def test_a_dead_proxy_is_named_without_its_password(failure_with):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        address = f"127.0.0.1:{closed.getsockname()[1]}"
    message = failure_with("HTTPS_PROXY", f"http://me:hush@{address}")
    assert message.startswith(f"The proxy {address} did not connect to provider.invalid: it does not answer.")


@pytest.mark.parametrize(
    ("setting", "cause"), [("socks5://127.0.0.1", "a socks5:// one"), ("http://127.0.0.1:port", "malformed")]
)
def test_a_proxy_that_cannot_be_spoken_to_is_refused(failure_with, setting, cause):
    assert cause in failure_with("ALL_PROXY", setting)
