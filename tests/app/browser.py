"""Opens a page in headless Chromium, over the DevTools protocol on a pair of pipes."""

import base64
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
         "--disable-features=BackForwardCache",  # so that Back loads the page anew
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
PATIENCE_SECONDS = 180
KEYS = {"Tab": (9, ""), "Enter": (13, "\r"), "Space": (32, " ")}
COLOURED_PIXELS = """visibleCharts().map(({canvas}) => {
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
            self._call("Emulation.setFocusEmulationEnabled", enabled=True)
            self.resize(1280)
            self._load("Page.navigate", url=self._address)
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

    def resize(self, width: int, height: int = 900) -> None:
        self._call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                   deviceScaleFactor=1, mobile=False)
        self._settle()

    def press(self, key: str) -> None:
        """Tab, Enter or Space."""
        number, text = KEYS[key]
        for kind in ("keyDown", "keyUp"):
            self._call("Input.dispatchKeyEvent", type=kind, code=key, windowsVirtualKeyCode=number,
                       key=" " if key == "Space" else key, text=text)

    def point_at(self, chart: str, series: int, index: int, click: bool = False) -> None:
        """Moves the mouse onto a bar or a point."""
        self.evaluate(f"byId('{chart}').scrollIntoView({{block: 'center'}})")
        self._settle()
        place = self.evaluate(f"""((box, {{x, y}}) => ({{x: box.left + x, y: box.top + y}}))(
            byId('{chart}').getBoundingClientRect(),
            Chart.getChart('{chart}').getDatasetMeta({series}).data[{index}].getCenterPoint())""")
        self._call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        for kind in ("mousePressed", "mouseReleased") if click else ():
            self._call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)
        self._settle()

    def leave_and_go_back(self) -> None:
        history = self._call("Page.getNavigationHistory")
        self._load("Page.navigate", url="data:text/plain,elsewhere")
        self._load("Page.navigateToHistoryEntry",
                   entryId=history["entries"][history["currentIndex"]]["id"])

    def saved(self, chart: str, what: str) -> tuple[str, bytes]:
        """The name and the content of the file that "Save CSV" or "Save picture" gives."""
        folder = Path(self._profile.name, "saved")
        self._call("Browser.setDownloadBehavior", behavior="allowAndName", eventsEnabled=True,
                   downloadPath=str(folder))
        seen = len(self._events)
        self.evaluate(f"""[...byId('{chart}').closest('figure').querySelectorAll('.save button')]
            .find((button) => button.textContent === 'Save {what}').click()""")
        file = self._await("Browser.downloadWillBegin", seen)
        self._await("Browser.downloadProgress", seen, state="completed")
        return file["suggestedFilename"], (folder / file["guid"]).read_bytes()

    def printed(self, landscape: bool = False) -> bytes:
        """A PDF of A4 sheets."""
        reply = self._call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69,
                           landscape=landscape)
        return base64.b64decode(reply["data"])

    def printed_text(self) -> str:
        """What lies within the sheets, the text of charts included, with single spaces."""
        if not shutil.which("pdftotext"):
            skip("no pdftotext on the PATH, so printed pages are not read")
        text = subprocess.run(["pdftotext", "-raw", "-", "-"], input=self.printed(), check=True,
                              capture_output=True).stdout
        return " ".join(text.decode().split())

    def screenshot(self) -> bytes:
        """A PNG of the window."""
        return base64.b64decode(self._call("Page.captureScreenshot")["data"])

    def coloured_pixels(self) -> list[int]:
        """For each visible canvas. Axes and text are grey, so these are the data."""
        return list(self.evaluate(COLOURED_PIXELS))

    def complaints(self) -> list[str]:
        """Console messages, uncaught exceptions, and requests for anything but the page."""
        self.evaluate("0")
        noisy = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
        requested = [event["params"]["request"]["url"] for event in self._events
                     if event["method"] == "Network.requestWillBeSent"]
        return ([json.dumps(event) for event in self._events if event["method"] in noisy] +
                [url for url in requested if not url.startswith((self._address, "data:"))])

    def _settle(self) -> None:
        """Charts follow the window and the mouse only with the next frames."""
        for _ in range(3):
            self.evaluate("new Promise(requestAnimationFrame)")

    def _load(self, method: str, **params: Any) -> None:
        seen = len(self._events)
        self._call(method, **params)
        self._await("Page.loadEventFired", seen)
        self._settle()

    def _await(self, method: str, seen: int, **wanted: str) -> Any:
        """The parameters of the first such event after the first `seen`."""
        while True:
            for event in self._events[seen:]:
                if event["method"] == method and wanted.items() <= event["params"].items():
                    return event["params"]
            seen = len(self._events)
            self._events.append(self._receive())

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
