"""Flags at known places with known scores, so that no test depends on the model's weights."""

from uuid import uuid4

from django.urls import reverse

from catalog_review.catalog.models import Unit
from catalog_review.flagging.analysis.flags import places_of, reconcile
from catalog_review.flagging.analysis.models import Flag, Origin
from catalog_review.flagging.analysis.texts import field_texts
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.rewording import Change, revise_fields
from classifiers.contract import Span

FINDINGS = [
    ("Mrs Tom Ashby", "Omission", "husbands-name", 0.95, ""),
    ("his wife", "Omission", "unnamed-person", 0.8, ""),
    ("his wife", "Stereotype", "defined-by-relation", 0.75, ""),
    ("chairman", "Generalization", "gendered-job-title", 0.6, "chair"),
    ("Miss Orr", "Omission", "title-and-surname", 0.5, ""),
]


def raise_flags():
    """Do as classification does, with a classifier that knows five things."""
    texts = field_texts(Unit.objects.values("pk"))
    found = {
        text.field_id: [
            Span(code, start, end, f"“{words}” asks for a look.", kind, score, suggestion)
            for words, code, kind, score, suggestion in FINDINGS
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
