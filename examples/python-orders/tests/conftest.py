"""Starts `cdk-safe-queues serve` once for all the tests, and resets it before each."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

PROJECT = Path(__file__).parent.parent
SERVE = "serve template.yaml --handlers --format json --port 0 --speed 0"


class ControlApi:
    def __init__(self, url):
        self.url = url
        self.opener = build_opener(ProxyHandler({}))

    def post(self, call, **fields):
        return self.open(call, json.dumps(fields).encode())

    def get(self, call, **fields):
        return self.open(f"{call}?{urlencode(fields)}", None)

    def open(self, path, body):
        try:
            return json.load(self.opener.open(f"{self.url}/{path}", body))
        except HTTPError as refusal:
            pytest.fail(json.load(refusal)["error"])


@pytest.fixture(scope="session")
def server():
    # npx would not pass the signal to stop on to the server, so the program is started directly.
    folders = [str(PROJECT / "node_modules" / ".bin"), os.environ["PATH"]]
    program = shutil.which("cdk-safe-queues", path=os.pathsep.join(folders))
    assert program, "Install cdk-safe-queues with npm, in this project or globally."
    process = subprocess.Popen([program, *SERVE.split()], cwd=PROJECT, stdout=subprocess.PIPE, text=True)
    first_line = process.stdout.readline()
    assert first_line, "serve did not start. Its error is in the captured stderr."
    ready = json.loads(first_line)
    threading.Thread(target=process.stdout.read, daemon=True).start()
    yield ControlApi(ready["control"])
    process.terminate()
    process.wait()


@pytest.fixture
def aws(server):
    server.post("reset")
    return server
