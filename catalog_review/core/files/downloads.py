"""Send a file or a sheet to the browser."""

import tempfile
from typing import IO

from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse

from catalog_review.core.formats import spreadsheet


def sheet_download(request: HttpRequest, stem: str, sheet: spreadsheet.Sheet) -> HttpResponseBase:
    """CSV, unless the address has format=xlsx."""
    if request.GET.get("format") == "xlsx":
        file = spare_file()
        spreadsheet.write(file, "xlsx", [sheet])
        return attachment(file, f"{stem}.xlsx", spreadsheet.CONTENT_TYPES["xlsx"])
    return StreamingHttpResponse(
        spreadsheet.csv_chunks(sheet),
        content_type=spreadsheet.CONTENT_TYPES["csv"],
        headers={"Content-Disposition": f'attachment; filename="{stem}.csv"'},
    )


def spare_file() -> IO[bytes]:
    """The response closes it, which deletes it."""
    return tempfile.TemporaryFile()


def attachment(file: IO[bytes], name: str, content_type: str) -> FileResponse:
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)
