"""What was just done, carried to the next page so that it can offer the undo."""

from dataclasses import dataclass

from django.http import HttpRequest

from catalog_review.flagging.review.models import Action

KEY = "review_receipt"


@dataclass(frozen=True)
class Receipt:
    action: Action | None
    # Where an undo leads.
    back: str
    # The name of a draft in the browser that has now been saved.
    draft: str = ""


def remember(request: HttpRequest, action: Action | None, back: str = "") -> None:
    request.session[KEY] = [action and action.pk, back, request.POST.get("draft", "")[:100]]


def collect(request: HttpRequest) -> Receipt | None:
    if KEY not in request.session:
        return None
    action_id, back, draft = request.session.pop(KEY)
    return Receipt(Action.objects.filter(pk=action_id).first(), back, draft)
