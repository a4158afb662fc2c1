"""Flags at known places with known scores, so that no test depends on the model's weights."""

from uuid import uuid4

from django.urls import reverse

from catalog_review.catalog.models import Unit
from catalog_review.flagging.analysis.flags import places_of, reconcile
from catalog_review.flagging.analysis.models import Flag, Origin
from catalog_review.flagging.analysis.texts import field_texts
from catalog_review.flagging.review.filters import queue_url
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.rewording import Change, revise_fields
from classifiers.contract import Span

FINDINGS = [
    ("Mrs Tom Ashby", "Omission", "husbands-name", 0.95, "", "high"),
    ("his wife", "Omission", "unnamed-person", 0.8, "", "high"),
    ("his wife", "Stereotype", "defined-by-relation", 0.75, "", "low"),
    ("chairman", "Generalization", "gendered-job-title", 0.6, "chair", "medium"),
    ("Miss Orr", "Omission", "title-and-surname", 0.5, "", "medium"),
]
# Found only where a test asks for them.
MORE_FINDINGS = [
    *FINDINGS,
    ("knighted", "Stereotype", "honours", 0.99, "", "low"),
    ("wife of the chairman", "Stereotype", "defined-by-relation", 0.7, "", "low"),
]


def raise_flags(findings=FINDINGS):
    """Do as classification does, with a classifier that knows a few things."""
    texts = field_texts(Unit.objects.values_list("pk", flat=True))
    found = {
        text.field_id: [
            Span(
                code,
                start,
                end,
                f"“{words}” asks for a look.",
                kind,
                score,
                suggestion,
                (),
                priority,
            )
            for words, code, kind, score, suggestion, priority in findings
            for start, end in places_of(words, text.text)
        ]
        for text in texts
    }
    reconcile(Origin.MODEL, texts, found, "test")


def flag_on(words, code=None):
    flags = Flag.objects.filter(matched__iexact=words).order_by("pk")
    return (flags.filter(code=code) if code else flags).first()


def statuses(words):
    flags = Flag.objects.filter(matched__iexact=words).order_by("pk")
    return list(flags.values_list("status", flat=True))


def reword(field, text, author, reason="Her own name is known", flags=()):
    field.refresh_from_db()
    action = revise_fields([Change(field.pk, field.current_id, text, flags)], Act(author, reason))
    field.refresh_from_db()
    return action


def page_of(flag):
    return f"{reverse('review:field', args=[flag.field_id])}?flag={flag.pk}"


def form_for(flag, **values):
    """What the review page sends."""
    carried = {"flag": flag.pk, "seen": flag.status, "based_on": flag.field.current_id}
    return {"token": uuid4(), **carried, **values}


def listed(client, **filters):
    """The words that lead each row of the queue."""
    return [row["flag"].matched for row in client.get(queue_url(**filters)).context["rows"]]
