"""The API as a whole, and how its failures read."""

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI

from catalog_review.api import reading, writing
from catalog_review.api.tokens import TokenAuth
from catalog_review.catalog.revisions import EditConflict
from catalog_review.errors import Refused
from catalog_review.formats.records import FormatError
from catalog_review.jobs.run import TryLater
from catalog_review.review.decisions import DecisionConflict

STATUS_OF: dict[type[Exception], int] = {
    EditConflict: 409,
    DecisionConflict: 409,
    writing.BatchReused: 409,
    PermissionDenied: 403,
    RequestDataTooBig: 413,
    Refused: 400,
    FormatError: 400,
    TryLater: 503,
}

# The usual Swagger page needs inline styles, so views.reference shows the description instead.
api = NinjaAPI(
    title="Catalog Review",
    version="1",
    auth=TokenAuth(),
    docs_url=None,
    openapi_url=None,
    urls_namespace="api-v1",
)
api.add_router("", reading.router)
api.add_router("", writing.router)


def _explain(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    body: dict[str, object] = {"detail": str(error)}
    if isinstance(error, EditConflict):
        body["current"] = {"revision_id": error.current.pk, "text": error.current.text}
    status = next(status for kind, status in STATUS_OF.items() if isinstance(error, kind))
    return JsonResponse(body, status=status)


for _kind in STATUS_OF:
    api.add_exception_handler(_kind, _explain)
