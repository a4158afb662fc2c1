from catalog_review.catalog.models import Revision
from catalog_review.transfer.remote.archivesspace.pending import changes_by_fonds
from catalog_review.transfer.remote.models import Instance


def outcomes(transfer):
    return list(transfer.entries.order_by("pk").values_list("outcome", flat=True))


def notes(record):
    return [(note["type"], note["subnotes"][0]["content"]) for note in record["notes"]]


def to_send():
    return changes_by_fonds(Instance.current()).total()


def version(text):
    return Revision.objects.filter(text=text).earliest("pk")


def lose_replies_to_saves(aspace):
    def intercept(request):
        saved = len(aspace.saved)
        response = aspace.answer(request)
        return response if len(aspace.saved) == saved else None

    aspace.intercept = intercept
