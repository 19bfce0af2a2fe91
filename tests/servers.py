"""HTTP servers on loopback, for stand-ins."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@contextmanager
def serving(answer):
    """Yields the URL. `answer(request)` gives a status, a body and headers, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if (answered := answer(self)) is None:
                return
            status, body, headers = answered
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

        do_GET = do_HEAD = do_POST = respond

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None  # A client that has timed out is gone.
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def use_as_hub(url, monkeypatch):
    """Point the Hub's client at a stand-in, with its cache in the folder `hub`."""
    import huggingface_hub

    constants, real = huggingface_hub.constants, huggingface_hub.constants.ENDPOINT
    # The libraries keep clients for good. Each must ask the stand-in now, and the real Hub again afterwards.
    endpoint = property(lambda _: url, lambda client, _: vars(client).update(endpoint=real))
    monkeypatch.setattr(huggingface_hub.HfApi, "endpoint", endpoint, raising=False)
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
    settings = {"ENDPOINT": url, "HUGGINGFACE_CO_URL_TEMPLATE": template, "HF_HUB_CACHE": str(Path("hub").absolute())}
    for name, value in (settings | {"HF_HUB_OFFLINE": False}).items():
        monkeypatch.setattr(constants, name, value)
