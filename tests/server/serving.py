"""A real server on a free loopback port, and a plain client."""

import json
import os
import re
import socket
import sys
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
import uvicorn

from summkit.runtime.environment import environment
from summkit.runtime.plugins import load_plugins


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return found


def light_app(*models, plugin=None, **options):
    """An app whose workers get none of the plugins that other tests have loaded, which would bring torch."""
    from summkit.server import create_app

    load_plugins(plugin or ())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("summkit.runtime.plugins.loaded_modules", set())
        patch.setattr("summkit.runtime.plugins.loaded_files", {str(plugin): plugin.read_bytes()} if plugin else {})
        return create_app(*models, **options)


@contextmanager
def command_serving(folder, *flags):
    """Runs `summkit serve`, and yields its process and its URL. It writes only to `log` and `scratch` in the folder."""
    log, scratch = folder / "log", folder / "scratch"
    scratch.mkdir()
    command = [sys.executable, "-m", "summkit", "serve", "--port", "0", "--workers", "1", *flags]
    places = {"TMPDIR": str(scratch), "SUMMKIT_CACHE": str(scratch)}
    with log.open("w") as file:
        server = psutil.Popen(command, stdout=file, stderr=file, env=os.environ | places)
    try:
        wait_until(lambda: "http://" in log.read_text() or server.poll() is not None)
        found = re.search(r"http://127\.0\.0\.1:\d+", log.read_text())
        assert found, log.read_text()
        yield server, found[0]
    finally:
        with suppress(psutil.NoSuchProcess):
            server.kill()
        server.wait()


@contextmanager
def serving(app, variables=None):
    """Runs the app in a thread, and yields its URL. Its first workers get these environment variables."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none", lifespan="on"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        try:
            with environment(variables or {}):
                thread.start()
                wait_until(lambda: server.started or not thread.is_alive())
            assert server.started
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(60)


def connect(url):
    return HTTPConnection(urlsplit(url).netloc, timeout=120)


def reply_on(connection):
    try:
        reply = connection.getresponse()
        text = reply.read().decode()
    finally:
        connection.close()
    value = json.loads(text) if reply.headers.get_content_type() == "application/json" else None
    return SimpleNamespace(status=reply.status, headers=reply.headers, text=text, json=value)


def call(url, path, body=None, headers=None, method=None):
    connection = connect(url)
    connection.request(method or ("GET" if body is None else "POST"), urlsplit(url).path + path, body, headers or {})
    return reply_on(connection)


def post(url, headers=None, **fields):
    return call(url, "/summarize", json.dumps(fields), {"Content-Type": "application/json", **(headers or {})})


def upload(url, files, headers=None, path="/summarize", **fields):
    """`files` are triples of a field, a file's name and its bytes."""
    boundary = uuid.uuid4().hex
    parts = [(f'name="{field}"; filename="{name}"', content) for field, name, content in files]
    parts += [(f'name="{field}"', str(value).encode()) for field, value in fields.items()]
    start = f"--{boundary}\r\nContent-Disposition: form-data; "
    body = b"".join(f"{start}{about}\r\n\r\n".encode() + content + b"\r\n" for about, content in parts)
    headers = {"Content-Type": f"multipart/form-data; boundary={boundary}", **(headers or {})}
    return call(url, path, body + f"--{boundary}--\r\n".encode(), headers)
