"""The API's root object and its error responses."""

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI

from catalog_review.catalog.revisions import EditConflict
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.core.jobs.run import TryLater
from catalog_review.flagging.review.decisions import DecisionConflict
from catalog_review.operations.api import actions, queries
from catalog_review.operations.api.tokens import TokenAuth

STATUS_OF: dict[type[Exception], int] = {
    EditConflict: 409,
    DecisionConflict: 409,
    actions.BatchReused: 409,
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
api.add_router("", queries.router)
api.add_router("", actions.router)


def _explain(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    body: dict[str, object] = {"detail": str(error)}
    if isinstance(error, EditConflict):
        body["current"] = {"revision_id": error.current.pk, "text": error.current.text}
    status = next(status for kind, status in STATUS_OF.items() if isinstance(error, kind))
    return JsonResponse(body, status=status)


for _kind in STATUS_OF:
    api.add_exception_handler(_kind, _explain)
