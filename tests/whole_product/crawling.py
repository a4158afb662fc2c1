"""Follows every link that a person is shown."""

import io
import zipfile
from collections import Counter, deque
from dataclasses import dataclass
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

from django.urls import resolve
from lxml import html

# Pages of one view with the same parameters are alike. These many of each are opened.
VISITS = 2
# Links carry these along, so each would double the pages. Review pages with one are alike.
SCOPES = {"project", "topic", "q"}


@dataclass
class Page:
    address: str
    view: str
    status: int
    is_html: bool
    text: str


def crawl(client, starts=("/",), visits=VISITS, by_parameters=True):
    waiting, seen, opened = deque(starts), set(starts), Counter()
    while waiting:
        address = waiting.popleft()
        parts = urlsplit(address)
        view = resolve(parts.path).view_name
        names = set(parse_qs(parts.query) if by_parameters else ())
        kind = (view, *sorted(view.startswith("review:") and names & SCOPES or names))
        opened[kind] += 1
        if opened[kind] > visits:
            continue
        response = client.get(address)
        is_html = response.status_code == 200 and "html" in response["Content-Type"]
        page = Page(address, view, response.status_code, is_html, _text_of(response))
        yield page
        links = html.fromstring(page.text).xpath("//a/@href") if is_html else []
        for link in [*links, response.get("Location", "")]:
            target = urldefrag(urljoin(address, link)).url
            if target.startswith("/") and target not in seen:
                seen.add(target)
                waiting.append(target)


def _text_of(response):
    """A spreadsheet or a zip is unpacked, so that nothing hides in it."""
    content = response.getvalue()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="replace")
