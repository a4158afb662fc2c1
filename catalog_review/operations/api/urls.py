from typing import Any

from django.urls import path

from catalog_review.core.accounts.access import public
from catalog_review.operations.api import views
from catalog_review.operations.api.endpoints import api

_calls: Any = api.urls
for _call in _calls[0]:
    # A token, not a session, is what admits a call.
    public(_call.callback)

app_name = "api"
urlpatterns = [
    path("", views.reference_page, name="reference"),
    path("openapi.json", views.openapi, name="openapi"),
    path("tokens/", views.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", views.revoke, name="revoke"),
    path("v1/", _calls),
]
