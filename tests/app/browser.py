"""Opens a page in headless Chromium, over the DevTools protocol on a pair of pipes."""

import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from program import skip

FLAGS = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-quic",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
PATIENCE_SECONDS = 180
COLOURED_PIXELS = """[...document.querySelectorAll('canvas')].map((canvas) => {
  const rgba = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
  let count = 0;
  for (let i = 0; i < rgba.length; i += 4) count += Math.abs(rgba[i] - rgba[i + 2]) > 60;
  return count;
})"""


class Page:
    """Use in a `with` statement. Without Chromium, the test is skipped."""

    def __init__(self, path: Path) -> None:
        self._address = path.resolve().as_uri()
        self._events: list[dict[str, Any]] = []
        self._unread = b""
        self._session: dict[str, str] = {}

    def __enter__(self) -> "Page":
        self._start_browser()
        try:
            target = self._call("Target.createTarget", url="about:blank")
            self._session = self._call("Target.attachToTarget", **target, flatten=True)
            for domain in ("Page", "Runtime", "Log", "Network"):
                self._call(f"{domain}.enable")
            self._call("Emulation.setDeviceMetricsOverride", width=1280, height=900,
                       deviceScaleFactor=1, mobile=False)
            self._call("Page.navigate", url=self._address)
            self.evaluate("document.readyState === 'complete' || "
                          "new Promise((done) => addEventListener('load', () => done(true)))")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._commands)  # which tells Chromium to leave
        try:
            self._browser.wait(PATIENCE_SECONDS)
        finally:
            self._browser.kill()
            os.close(self._replies)
            self._profile.cleanup()

    def evaluate(self, script: str) -> Any:
        reply = self._call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def coloured_pixels(self) -> list[int]:
        """For each canvas. Axes and text are grey, so these are the data."""
        return list(self.evaluate(COLOURED_PIXELS))

    def complaints(self) -> list[str]:
        """Console messages, uncaught exceptions, and requests for anything but the page."""
        self.evaluate("0")
        noisy = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
        requested = [event["params"]["request"]["url"] for event in self._events
                     if event["method"] == "Network.requestWillBeSent"]
        return ([json.dumps(event) for event in self._events if event["method"] in noisy] +
                [url for url in requested if url != self._address and not url.startswith("data:")])

    def _start_browser(self) -> None:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        if not chromium:
            skip("no chromium on the PATH, so pages are not opened")
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        their_commands, self._commands = os.pipe()
        self._replies, their_replies = os.pipe()

        def offer_pipes_as_3_and_4() -> None:
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (their_commands, their_replies)]
            os.dup2(copies[0], 3)
            os.dup2(copies[1], 4)

        # Chromium's sandbox does not start for root.
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        self._browser = subprocess.Popen(
            [chromium, *FLAGS, *sandbox, f"--user-data-dir={self._profile.name}"], close_fds=False,
            preexec_fn=offer_pipes_as_3_and_4, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(their_commands)
        os.close(their_replies)

    def _call(self, method: str, **params: Any) -> Any:
        command = {"id": 1, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(command).encode() + b"\0")
        while "id" not in (message := self._receive()):
            self._events.append(message)
        assert "error" not in message, message
        return message["result"]

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            assert select.select([self._replies], [], [], PATIENCE_SECONDS)[0], "Chromium is silent"
            block = os.read(self._replies, 1 << 20)
            assert block, "Chromium ended early"
            self._unread += block
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
