"""Every run of words in fetched JSON is read, hidden if need be, and sent back to its place."""

import copy

import pytest

from catalog_review.catalog.models import Field, Fonds, Revision, Unit
from catalog_review.catalog.visibility import visible_revisions
from catalog_review.transfer.exchange.models import ExportPolicy
from catalog_review.transfer.remote.models import FetchedRecord, TransferItem
from tests.exchange.helpers import load, rewrite

from .aspace_full import fill
from .aspace_server import AGENT, LETTER, RESOURCE
from .helpers import to_send

pytestmark = pytest.mark.one_database
# The fetch's result names these as left out: contact details, an account's name, and the notes on
# digital objects and containers.
NOT_FETCHED = {
    *("Hush, her niece", "Annie Reid"),
    *("Shows her maiden name", "Her stamp", "Hush, the lid is torn"),
}


def strings(value, place=()):
    """Each by the keys that lead to it."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings(item, (*place, key))
    elif isinstance(value, str):
        yield place, value


def test_all_prose_is_read_and_goes_back_to_its_place(aspace, fetch, archivist, preview, send):
    fill(aspace)
    ExportPolicy.objects.create(keep_earlier_wording=True)
    fetch()
    read = [*Revision.objects.values_list("text"), *Unit.objects.values_list("dates")]
    prose = {text for _, text in strings(aspace.records) if " " in text or text.istitle()}
    unread = {text for text in prose if not any(text in found for (found,) in read)}
    assert unread == NOT_FETCHED | {"Fictional archive", "Closed repository"}
    assert not FetchedRecord.objects.filter(content__contains="niece").exists()

    before = dict(strings(copy.deepcopy(aspace.records)))
    fields = Field.objects.exclude(element__in=("creator", "subject", "extent"))
    for field in fields.exclude(current__text__in=("Scanned envelope", "Orde, Annie")):
        rewrite(field, f"{field.current.text} anew", archivist)
    for fonds in Fonds.objects.all():
        send(preview(fonds))
    assert set(TransferItem.objects.values_list("outcome", flat=True)) == {"sent"}
    after = dict(strings(aspace.records))
    changed = [place for place in before if after.get(place) != before[place]]
    misplaced = [place for place in changed if after.get(place) != f"{before[place]} anew"]
    assert [place for place in misplaced if "names" not in place] == []
    assert len(changed) >= TransferItem.objects.count()
    quoted = (text for uri in (RESOURCE, LETTER) for text in aspace.records[uri]["notes"][-1:])
    assert "hush" not in str(list(quoted)).lower()
    count = Field.objects.count()
    assert (fetch()["conflicts"], to_send(), Field.objects.count()) == (0, 0, count)
    assert aspace.records[AGENT]["agent_contacts"]


def test_no_version_of_unpublished_text_is_public_after_an_export_that_showed_it(
    aspace, fetch, volunteer
):
    def leaks():
        return visible_revisions(volunteer).filter(text__icontains="hush").exists()

    fill(aspace)
    load(aspace.export(include_unpublished=True), "reid.xml")
    assert leaks()
    assert fetch()["continued"] == 1
    assert not leaks()
