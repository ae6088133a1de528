"""Opens the page in headless Chromium: `drive.py FOLDER PNG`. Fails on any console error, or if nothing was hit."""

import base64
import functools
import http.server
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

TICKS = 120
PATIENCE_SECONDS = 900
FLAGS = [
    "--headless",
    # Chromium does not start as root with its sandbox.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
    "--remote-debugging-pipe",
    "--disable-background-networking",
    "--disable-gpu-watchdog",
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-webgpu-adapter=swiftshader",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
]


# The browser checks each shader as its module is made. SwiftShader then takes minutes to turn them all into machine code,
# so unless asked for all, a pipeline is made only when it is first used.
LAZY_PIPELINES = """
const create = GPUDevice.prototype.createComputePipeline, set = GPUComputePassEncoder.prototype.setPipeline;
GPUDevice.prototype.createComputePipeline = function (descriptor) {
  let made;
  return { made: () => (made ??= create.call(this, descriptor)) };
};
GPUComputePassEncoder.prototype.setPipeline = function (pipeline) { set.call(this, pipeline.made()); };
"""


# Notes what is asked of the browser's adapters, and counts the buffers and textures that are made and destroyed.
WATCH_REQUESTS = """
window.watched = { requests: [], made: 0, destroyed: 0 };
const watch = (type, method, note) => {
  const original = type.prototype[method];
  type.prototype[method] = function (...all) { note(...all); return original.apply(this, all); };
};
watch(GPU, "requestAdapter", (options) => watched.requests.push(options));
for (const method of ["createBuffer", "createTexture"]) watch(GPUDevice, method, () => watched.made++);
for (const type of [GPUBuffer, GPUTexture]) watch(type, "destroy", () => watched.destroyed++);
"""
# What the page's one world and its renderer may hold at the end. They make several in each frame.
MOST_LIVE_RESOURCES = 250


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


class Browser:
    """The DevTools protocol, over a pipe."""

    def __init__(self, profile: str) -> None:
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null', "sh", f"--user-data-dir={profile}", *FLAGS]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.unread = b""
        self.errors: list[str] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method: str, **params: Any) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                self.unread += os.read(self.process.stdout.fileno(), 1 << 20) or sys.exit("Chromium has closed")
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if "id" in message:
                return message["result"]
            self.note(message["method"], message["params"])

    def note(self, event: str, params: dict[str, Any]) -> None:
        # WebGPU's own errors reach the console as warnings.
        entry = params.get("entry", {})
        is_logged = entry.get("level") == "error" or (entry.get("level"), entry.get("source")) == ("warning", "rendering")
        if is_logged or event == "Runtime.exceptionThrown" or params.get("type") == "error":
            self.errors.append(entry.get("text") or json.dumps(params))

    def value(self, expression: str) -> Any:
        return self.call("Runtime.evaluate", expression=expression)["result"].get("value")


def check_requests(watched: dict[str, Any]) -> None:
    requests, live = watched["requests"], watched["made"] - watched["destroyed"]
    if not any(options.get("powerPreference") == "high-performance" for options in requests):
        sys.exit(f"`AdapterChoice::Fastest` did not ask for high performance: {requests}")
    print(f"Of {watched['made']} buffers and textures, {live} have not been destroyed.")
    if live > MOST_LIVE_RESOURCES:
        sys.exit("Too many are left to JavaScript's collector.")


def main(folder: str, png: str, *flags: str) -> None:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser, deadline = Browser(profile), time.monotonic() + PATIENCE_SECONDS
        try:
            browser.call("Log.enable")
            browser.call("Runtime.enable")
            browser.call("Page.enable")
            browser.call("Page.addScriptToEvaluateOnNewDocument", source=WATCH_REQUESTS)
            if "--all" not in flags:
                browser.call("Page.addScriptToEvaluateOnNewDocument", source=LAZY_PIPELINES)
            browser.call("Emulation.setDeviceMetricsOverride", width=800, height=460, deviceScaleFactor=1, mobile=False)
            browser.call("Page.navigate", url=f"http://127.0.0.1:{server.server_port}/?check")
            while not browser.errors and int(browser.value("document.body?.dataset.tick") or 0) < TICKS:
                if time.monotonic() > deadline:
                    sys.exit(f"the page did not reach tick {TICKS}")
                time.sleep(0.5)
            Path(png).write_bytes(base64.b64decode(browser.call("Page.captureScreenshot")["data"]))
            shown = browser.value("document.querySelector('p').textContent")
            watched = json.loads(browser.value("JSON.stringify(watched)"))
        finally:
            browser.process.terminate()
    if browser.errors:
        sys.exit("\n".join(error[:1500] for error in browser.errors[:8]))
    check_requests(watched)
    print(f"The page shows {shown} after {TICKS} ticks: {png}")
    sys.exit(int(shown.split()[0]) < 100)


if __name__ == "__main__":
    main(*sys.argv[1:])
