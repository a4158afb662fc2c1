"""Turn Django's own error responses on API addresses into JSON."""

import json

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin


class JsonErrorMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        failed_call = request.path.startswith("/api/v1/") and response.status_code >= 400
        if failed_call and "json" not in response["Content-Type"]:
            response.content = json.dumps({"detail": response.reason_phrase})
            response["Content-Type"] = "application/json"
            response["Content-Length"] = len(response.content)
        return response
