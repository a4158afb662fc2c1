"""A web server on loopback that hands each request to a function."""

import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from django.utils import timezone

from catalog_review.core.jobs.models import Job, State
from catalog_review.core.jobs.runner import run_due


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes


@dataclass
class Response:
    body: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Loopback:
    """Subclasses define answer(request). Returning None drops the connection."""

    def __init__(self):
        self.requests = []
        # Called in place of answer, if set.
        self.intercept = None
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Request(self.command, url.path, parse_qs(url.query), self.headers, body)
                outer.requests.append(request)
                if response := (outer.intercept or outer.answer)(request):
                    self.send_response(response.status)
                    headers = {"Content-Length": len(response.body.encode()), **response.headers}
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(response.body.encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def work():
    """Run the remote jobs that are due, and return the newest."""
    run_due(kind__startswith="remote.")
    return Job.objects.filter(kind__startswith="remote.").order_by("pk").last()


def work_after_waiting():
    Job.objects.filter(state=State.QUEUED).update(due_at=timezone.now())
    return work()
