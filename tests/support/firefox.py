"""The system's Firefox, driven over WebDriver BiDi, since Playwright drives only its own build."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

_PATIENCE_SECONDS = 60
# Firefox asks nothing of other machines, and could not look up their names.
_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "browser.startup.page": 0,
    "browser.topsites.contile.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


def _until(find, what):
    ends = time.monotonic() + _PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < ends, f"Firefox never showed {what}"
        time.sleep(0.05)
    return found


class Tab:
    """A tab, with a mouse and a keyboard. `errors` are those of its pages' scripts."""

    def __init__(self, socket):
        self._socket, self._sent, self.errors = socket, 0, []
        self._call(
            "session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}}
        )
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def wait_for(self, selector, text=""):
        """The first element that matches and holds `text`, once its page has loaded."""
        script = f"""document.readyState === "complete" &&
            [...document.querySelectorAll({json.dumps(selector)})]
                .find((each) => each.textContent.includes({json.dumps(text)}))"""
        asked = {"expression": script, "target": {"context": self._context}, "awaitPromise": False}

        def find():
            # A page that is being left gives an error, and no result.
            answer = self._ask("script.evaluate", asked)
            return answer.get("result", {}).get("result", {}).get("sharedId")

        return {"sharedId": _until(find, f"{selector} {text}")}

    def click(self, selector, text=""):
        element = self.wait_for(selector, text)
        self._call(
            "script.callFunction",
            functionDeclaration="(element) => element.scrollIntoView({block: 'center'})",
            arguments=[element],
            target={"context": self._context},
            awaitPromise=False,
        )
        origin = {"type": "element", "element": element}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        presses = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [move, *presses])

    def type(self, keys):
        kinds = ("keyDown", "keyUp")
        self._perform("key", [{"type": kind, "value": key} for key in keys for kind in kinds])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])

    def _call(self, method, **params):
        answer = self._ask(method, params)
        assert answer["type"] == "success", answer
        return answer["result"]

    def _ask(self, method, params):
        self._sent += 1
        self._socket.send(json.dumps({"id": self._sent, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(_PATIENCE_SECONDS))).get("id") != self._sent:
            if message["params"].get("level") == "error":
                self.errors.append(message["params"]["text"])
        return message


@contextmanager
def firefox_tab(folder):
    """A tab of a Firefox whose profile is in `folder`. A script's error fails the test."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is missing; install it, as with: apt-get install firefox-esr")
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", folder]
    # Without the second, a released Firefox ignores `services.settings.server`.
    env = os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    log = folder / "log"
    with (
        log.open("w") as out,
        subprocess.Popen(
            [*command, "--remote-debugging-port", "0"], stdout=out, stderr=out, env=env
        ) as firefox,
    ):
        try:
            address = _until(lambda: re.search(r"(ws://\S+)\n", log.read_text()), "its port")[1]
            with connect(f"{address}/session", proxy=None) as socket:
                yield (tab := Tab(socket))
        finally:
            firefox.kill()
    assert not tab.errors
