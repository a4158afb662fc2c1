from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.rewording import Change, revise_fields
from tests.factories import field_with


def flags_on(text):
    ids = list(
        Flag.objects.filter(field=field_with(text), current=True).values_list("pk", flat=True)
    )
    assert ids, f"“{text}” has no flag"
    return ids


def judge(text, verdict, author, **details):
    return decide(flags_on(text), verdict, Act(author, "A private note", **details))


def reword(old, new, author):
    field = field_with(old)
    return revise_fields([Change(field.pk, field.current_id, new)], Act(author, "Names her"))
