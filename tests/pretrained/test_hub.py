"""Downloading and checking a model's files, against a made-up hub on this computer."""

import hashlib
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from safetensors.numpy import save

from nnlib import pretrained
from nnlib.pretrained import _hub

FILE = save({"table": np.arange(3, dtype=np.float32)})
TINY = _hub.Model("a" * 40, 7, "by us", {"model.safetensors": hashlib.sha256(FILE).hexdigest()})
PROGRAM = f"""
from nnlib.pretrained._hub import MODELS, Model, model_folder, read_arrays
MODELS["made-up/tiny"] = {TINY!r}
print(read_arrays(model_folder("made-up/tiny"), float))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, dict(self.headers)))
        self.send_response(self.server.status)
        for name, value in ("X-Repo-Commit", "a" * 40), ("ETag", '"abc"'), ("Content-Length", len(FILE)):
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(FILE)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.status = [], 200
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_HOME": str(tmp_path), "HF_TOKEN": "hf_secret", "no_proxy": "127.0.0.1"}
        environment["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        command = [sys.executable, "-c", PROGRAM]
        server.load = lambda: subprocess.run(command, env=environment, capture_output=True, text=True)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_download_is_announced_sends_nothing_of_the_users_and_happens_once(hub, tmp_path):
    assert hub.load().stdout.splitlines() == [
        "Downloading made-up/tiny (7 MB), by us. This is needed only once.",
        "{'table': array([0., 1., 2.])}",
    ]
    assert {path for path, _ in hub.requests} == {f"/made-up/tiny/resolve/{'a' * 40}/model.safetensors"}
    assert "hf_secret" not in str(hub.requests)

    hub.requests.clear()
    assert (hub.load().stdout, hub.requests) == ("{'table': array([0., 1., 2.])}\n", [])

    # A damaged copy is refused, and the cure that the error names works.
    (cached,) = [path.resolve() for path in tmp_path.rglob("model.safetensors")]
    cached.chmod(0o600)
    cached.write_bytes(FILE[:-1])
    assert f"its SHA-256 differs. Delete {cached}, and run this again." in hub.load().stderr
    cached.unlink()
    assert "array([0., 1., 2.])" in hub.load().stdout


def test_a_failed_download_says_what_to_do(hub):
    hub.status = 403
    error = hub.load().stderr.splitlines()[-1]
    assert error.startswith("ConnectionError: made-up/tiny could not be downloaded. Check your connection")
    assert "Save model.safetensors from https://huggingface.co/made-up/tiny/tree/aaaa" in error


def test_a_named_folder_is_checked_and_needs_no_hub(tmp_path, monkeypatch):
    monkeypatch.setitem(_hub.MODELS, "made-up/tiny", TINY)
    monkeypatch.delattr(_hub, "_downloaded")
    with pytest.raises(ValueError, match="there is no model.safetensors in .* pass its name as `folder=`"):
        pretrained.model_folder("made-up/tiny", tmp_path)
    (tmp_path / "model.safetensors").write_bytes(FILE + b" ")
    with pytest.raises(ValueError, match="SHA-256 differs. Save model.safetensors from"):
        pretrained.model_folder("made-up/tiny", tmp_path)
    (tmp_path / "model.safetensors").write_bytes(FILE)
    assert pretrained.model_folder("made-up/tiny", str(tmp_path)) == tmp_path
