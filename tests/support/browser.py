"""Drives real Chromium through chromedriver, with as much of the WebDriver protocol as the tests need."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--force-prefers-reduced-motion",
    "--lang=en-US",
)
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
PATIENCE_SECONDS = 20
KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue007",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Alt": "\ue00a",
    "Escape": "\ue00c",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_VISIBLE = """
    return [...document.querySelectorAll(arguments[0])]
        .filter((element) => element.checkVisibility() && element.textContent.includes(arguments[1]))
"""
# Waiting in the page costs far less than asking again through the driver.
_UNTIL = """
    const test = () => { %s };
    for (let tries = 50; tries > 0 && !test(); tries--) await new Promise((go) => setTimeout(go, 20));
    return test();
"""
# The cards above the timeline push it down when they arrive, and a click would miss.
_STEADY = "if (document.querySelector('#timeline [aria-busy=true]')) return null;"


# Runs before the page's own scripts. An answer that came between two steps of a test would make it unsteady, so
# each step waits for the reads under way. Writes are left out, because tests hold some of them back on purpose.
_TRACK_READS = """{
    const [send, reads] = [fetch, new Set()];
    window.fetch = (url, init) => {
        const answer = send(url, init);
        if (init?.method === "POST") return answer;
        const read = Promise.allSettled([answer.then((response) => response.clone().blob())])
            .then(() => new Promise((go) => setTimeout(go)))
            .then(() => reads.delete(read));
        reads.add(read);
        return answer;
    };
    window.readsDone = async () => { while (reads.size > 0) await Promise.all(reads); };
}"""
# The driver's words for a click that it did not make, because the page was redrawn since the element was found.
_NOT_CLICKED = ("stale element", "element click intercepted", "element not interactable")


class BrowserError(Exception):
    pass


def why_unavailable():
    """What is missing on this machine, or None."""
    if not any(map(shutil.which, BROWSER_NAMES)):
        return "Chromium is not installed"
    return None if shutil.which("chromedriver") else "chromedriver is not installed"


class Browser:
    """Selectors are CSS. Methods that need an element wait for a visible one, holding `text` if that is given."""

    def __init__(self, scratch):
        scratch = Path(scratch)
        announcements = scratch / "chromedriver.log"
        environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
        with announcements.open("wb") as output:
            self._driver = subprocess.Popen(
                [shutil.which("chromedriver"), "--port=0"],
                stdout=output,
                stderr=subprocess.STDOUT,
                env={**environment, "HOME": str(scratch)},
            )
        self._session = ""
        try:
            started = self.wait_for(lambda: re.search(rb"successfully on port (\d+)", announcements.read_bytes()))
            self._port = int(started[1])
            session = self._call("POST", "/session", {"capabilities": {"alwaysMatch": _capabilities(scratch)}})
            self._session = f"/session/{session['sessionId']}"
            self.devtools("Page.addScriptToEvaluateOnNewDocument", {"source": _TRACK_READS})
            self.resize(1440, 900)
        except BaseException:
            self.quit()
            raise

    def quit(self):
        try:
            if self._session:
                self._call("DELETE", "")
        finally:
            self._driver.terminate()
            self._driver.wait()

    def open(self, url):
        self._call("POST", "/url", {"url": url})

    def reload(self):
        self._call("POST", "/refresh", {})

    def back(self):
        self._call("POST", "/back", {})

    def query(self, name):
        """A parameter of the page's URL, or None."""
        return self.run("return new URLSearchParams(location.search).get(arguments[0])", name)

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.devtools("Emulation.setDeviceMetricsOverride", metrics)

    def devtools(self, command, parameters):
        return self._call("POST", "/goog/cdp/execute", {"cmd": command, "params": parameters})

    def run(self, script, *arguments):
        """Run the body of a function in the page, once its reads are answered. It may use `await`."""
        wrapped = f"return (async function () {{ await window.readsDone?.(); {script} }}).apply(null, arguments)"
        return self._call("POST", "/execute/sync", {"script": wrapped, "args": arguments})

    def wait_for(self, condition, what="the condition"):
        """The first true value of a function, or of a script given as text."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := self.run(condition) if isinstance(condition, str) else condition()):
            if time.monotonic() > deadline:
                page = self.run("return document.body.innerText")[:2000] if self._session else ""
                awaited = condition if isinstance(condition, str) else what
                raise AssertionError(f"Waited in vain for {awaited}. The page reads:\n{page}")
            time.sleep(0.03)
        return value

    def find(self, selector, text=""):
        return self._until(f"{_VISIBLE}[0]", selector, text)

    def wait_gone(self, selector, text=""):
        self._until(f"{_VISIBLE}.length === 0", selector, text, "the end of ")

    def text(self, selector, text=""):
        return self._until(f"{_VISIBLE}.map((found) => [found.innerText ?? found.textContent])[0]", selector, text)[0]

    def texts(self, selector):
        """The text of every visible match, right now."""
        return self.run(f"{_VISIBLE}.map((element) => element.textContent)", selector, "")

    def click(self, selector, text=""):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            element = self._until(f"{_STEADY}{_VISIBLE}.find((found) => !found.disabled)", selector, text)
            try:
                return self._call("POST", f"/element/{element[_ELEMENT]}/click", {})
            except BrowserError as error:
                if not str(error).startswith(_NOT_CLICKED) or time.monotonic() > deadline:
                    raise

    def choose(self, selector, item):
        """Open the menu of a button, and click one of its items."""
        self.click(selector)
        self.click(".menu button", item)

    def hover(self, selector, text=""):
        move = {"type": "pointerMove", "origin": self.find(selector, text), "x": 0, "y": 0}
        self._call("POST", "/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": [move]}]})

    def fill(self, selector, value):
        """Replace what a field holds by typing."""
        field = self.find(selector)
        self.run("arguments[0].focus(); arguments[0].select()", field)
        self._call("POST", f"/element/{field[_ELEMENT]}/value", {"text": value or KEYS["Backspace"]})

    def press(self, *chords):
        """Press keys in turn, such as "ArrowDown", "j" or "Control+k"."""
        self.run("")  # keys are for the page as it is once its reads are answered
        actions = []
        for chord in chords:
            keys = [KEYS.get(name, name) for name in chord.split("+")]
            actions += [{"type": "keyDown", "value": key} for key in keys]
            actions += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self._call("POST", "/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": actions}]})

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self._call("GET", "/screenshot")))

    def console_errors(self):
        """Errors since the last call, failed requests included. A test that expects some takes them with this."""
        entries = self._call("POST", "/se/log", {"type": "browser"})
        return [entry["message"] for entry in entries if entry["level"] == "SEVERE"]

    def _until(self, script, selector, text, what=""):
        return self.wait_for(lambda: self.run(_UNTIL % script, selector, text), f"{what}{selector} {text}")

    def _call(self, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=90)
        try:
            connection.request(method, self._session + path, None if body is None else json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        if response.status != 200:
            raise BrowserError(value["message"])
        return value


def _capabilities(scratch):
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = [*FLAGS, f"--user-data-dir={scratch / 'profile'}", *(["--no-sandbox"] if as_root else [])]
    binary = next(filter(None, map(shutil.which, BROWSER_NAMES)))
    return {"goog:chromeOptions": {"binary": binary, "args": flags}, "goog:loggingPrefs": {"browser": "SEVERE"}}
