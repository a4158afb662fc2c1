"""Send a file under a dated name."""

from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header


def download(content: bytes, content_type: str, stem: str, extension: str) -> HttpResponse:
    name = f"{stem}-{timezone.localdate()}.{extension}"
    disposition = content_disposition_header(True, name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})
