"""A real server on a free loopback port, and a plain client."""

import json
import socket
import threading
import time
import uuid
from contextlib import contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import uvicorn


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return found


@contextmanager
def serving(app):
    """Runs the app in a thread, and yields its URL."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none", lifespan="on"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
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


def upload(url, files, headers=None, **fields):
    """`files` are triples of a field, a file's name and its bytes."""
    boundary = uuid.uuid4().hex
    parts = [(f'name="{field}"; filename="{name}"', content) for field, name, content in files]
    parts += [(f'name="{field}"', str(value).encode()) for field, value in fields.items()]
    start = f"--{boundary}\r\nContent-Disposition: form-data; "
    body = b"".join(f"{start}{about}\r\n\r\n".encode() + content + b"\r\n" for about, content in parts)
    headers = {"Content-Type": f"multipart/form-data; boundary={boundary}", **(headers or {})}
    return call(url, "/summarize", body + f"--{boundary}--\r\n".encode(), headers)
