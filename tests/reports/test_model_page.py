import json

from django.urls import reverse

from catalog_review.flagging.review.decisions import add_flag, decide
from catalog_review.flagging.review.ledger import Act
from classifiers import store
from classifiers.corpus import Row
from classifiers.research.evaluation import summarise
from tests.factories import field_with
from tests.reports.helpers import judge


def test_the_page_gives_the_record_here_and_in_tests(
    fonds, archivist, client_as, tmp_path, monkeypatch
):
    omission = frozenset({"Omission"})
    rows = [Row(str(n), "A", "Title", "", omission if n < 5 else frozenset()) for n in range(9)]
    predicted = {row.id: omission if row.id in "0128" else frozenset() for row in rows}
    (tmp_path / store.EVALUATION).write_text(json.dumps({"fonds": summarise(rows, predicted)}))
    monkeypatch.setattr(store, "SHIPPED", tmp_path)
    judge("Letter from Mrs John Hale", "confirmed", archivist)
    judge("Card from Mrs John Hale", "dismissed", archivist)
    missed = add_flag(field_with("Minutes"), "Minutes", "Omission", author=archivist).flag
    decide([missed.pk], "confirmed", Act(archivist))

    client, address = client_as(archivist), reverse("reports:model")
    assert "it found about 6." in client.get(address).text
    assert "Omission,3,1,2," in client.get(address, {"csv": "tests-fonds"}).text
    assert "Omission,1,1,1," in client.get(address, {"csv": "decisions-by-code"}).text
