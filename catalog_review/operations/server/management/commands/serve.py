import gc
import signal
import socket
import subprocess
import sys
import threading
import time
import webbrowser
from importlib import import_module
from typing import Any

import waitress
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.wsgi import get_wsgi_application

from catalog_review.core.accounts.models import User
from catalog_review.core.accounts.team import first_account_link

USUAL_PORTS = range(8000, 8020)


class Command(BaseCommand):
    help = "Serve the application with its worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, help="default: the first free port from 8000")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--no-browser", action="store_true", help="do not open the browser")

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        application = _loaded_application()
        listener = _listen(host, port)
        proxy: dict[str, Any] = {}
        if settings.BEHIND_HTTPS_PROXY:
            headers = "x-forwarded-for x-forwarded-proto"
            proxy = {"trusted_proxy": "*", "trusted_proxy_headers": headers}
        server = waitress.create_server(
            application,
            sockets=[listener],
            threads=8,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
            **proxy,
        )
        if not settings.REDIS_URL:
            threading.Thread(target=_keep_worker_running, daemon=True).start()

        url = settings.PUBLIC_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.stdout.write(f"Catalog Review is running at {url}/ (Ctrl+C stops it).")
        self.stdout.write(f"Its data folder is {settings.DATA_DIR}")
        if not User.objects.exists():
            url += first_account_link()
            self.stdout.write(f"Create the first account with this one-time link:\n{url}")
        self.stdout.flush()
        if not options["no_browser"]:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        server.run()


def _loaded_application() -> WSGIHandler:
    application = get_wsgi_application()
    # Django would leave the import of every view to the first visitor.
    import_module(settings.ROOT_URLCONF)
    # What is loaded by now stays for good. Each full collection would hold up a page to walk it.
    gc.collect()
    gc.freeze()
    # Commands collect seldom and at length. A page is better off with many short pauses.
    gc.set_threshold(10_000)
    return application


def _listen(host: str, port: int | None) -> socket.socket:
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server((host, candidate))
        except (OSError, OverflowError) as error:
            cause = error
    raise CommandError(f"Cannot listen on port {candidate}: {cause}. Choose another with --port.")


def _keep_worker_running() -> None:
    """The worker is a process, because classifying in a thread would slow every page."""
    command = [sys.executable, "-m", "catalog_review", "worker", "--until-input-closes"]
    while True:
        worker = subprocess.Popen(command, stdin=subprocess.PIPE)
        worker.wait()
        time.sleep(1)
