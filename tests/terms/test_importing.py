"""The lists written here are fictional."""

import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from catalog_review.core.errors import Refused
from catalog_review.flagging.terms.models import Term, TermList
from catalog_review.flagging.terms.scanning import term_spans
from classifiers.contract import Description

UNCLEAR = "Goed,Fout\nolder woman,crone\nolder person,dotard\n"


@pytest.fixture
def run(db, tmp_path):
    def import_terms(text, *options):
        path, out = tmp_path / "Ours.csv", StringIO()
        path.write_text(text, encoding="utf-8")
        call_command("import_terms", path, *options, stdout=out, stderr=out)
        return out.getvalue()

    return import_terms


def held():
    return sorted(Term.objects.values_list("term_list__name", "term_list__language", "wording"))


def test_the_command_adds_nothing_until_it_is_told_an_unclear_layout(run):
    with pytest.raises(Refused, match=r"(?s)not certain.*--column"):
        run(UNCLEAR)
    with pytest.raises(Refused, match="no column “Bad”"):
        run(UNCLEAR, "--column", "Bad=term")
    told = ("--column", "fout=term", "--column", "1=suggestion")
    assert run(UNCLEAR, *told, "--preview").startswith("crone\tOurs\t\tmedium\tolder woman\t")
    assert not TermList.objects.exists()

    assert "Added 2 terms to “Ours”" in run(UNCLEAR, *told)
    assert "Added 0 terms" in run(UNCLEAR, *told)
    text = "Two dotards and an older woman."
    assert [text[span.start : span.end] for span in term_spans([Description(text)])[0]] == [
        "dotards"
    ]


def test_a_list_never_takes_terms_of_another_language(run):
    run("besje\n", "--language", "nl")
    run("oudje\n")
    counts = json.loads(run("term,language\ncrone,en-GB\nbes,Dutch\nGreisin,de\n", "--json"))
    assert "1 row is in other languages" in run("term,lang\nhag,en\nAlte,de", "--language", "en")
    assert "In Polish, plurals" in run("starucha\n", "--language", "pl", "--list", "Theirs")

    assert (counts["added"], len(counts["lists"])) == (3, 3)
    assert held() == [
        *(("Ours", "nl", word) for word in ("bes", "besje", "oudje")),
        *(("Ours (English)", "en", word) for word in ("crone", "hag")),
        ("Ours (German)", "de", "Greisin"),
        ("Theirs", "pl", "starucha"),
    ]
    with pytest.raises(Refused, match="code of two letters"):
        run("crone\n", "--language", "elvish")


def test_the_page_adds_only_what_it_has_shown(client_as, manager):
    client, address = client_as(manager), reverse("terms:import")
    first = client.post(address, {"file": SimpleUploadedFile("Ours.csv", UNCLEAR.encode())})
    assert "This reading is a guess" in first.text
    corrected = {
        "packed": first.context["packed"],
        "name": "Ours",
        "language": "en",
        "has_headings": "on",
        "column_0": "suggestion",
        "column_1": "term",
    }
    assert "Choose the column" in client.post(address, corrected | {"column_1": "advice"}).text
    assert "Choose it again" in client.post(address, corrected | {"packed": "abc"}).text
    second = client.post(address, corrected | {"add": first.context["shown"]})
    assert [term.wording for term in second.context["terms"]] == ["crone", "dotard"]
    assert not TermList.objects.exists()

    for _ in range(2):
        assert client.post(address, corrected | {"add": second.context["shown"]}).status_code == 302
    assert held() == [("Ours", "en", "crone"), ("Ours", "en", "dotard")]
