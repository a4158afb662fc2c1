import csv
import io
import json
import re
from collections import defaultdict

import pytest
from django.core.management import CommandError, call_command

from catalog_review.catalog.models import Unit
from catalog_review.catalog.ranking import ORDERINGS
from catalog_review.evidence.audits.models import Audit, Scheme
from catalog_review.evidence.audits.schemes import set_tag
from tests.audits.invented import biography
from tests.factories import make_fonds, run_jobs, unit_titled
from tests.people.support import person_named, research

pytestmark = pytest.mark.django_db


def printed(*arguments):
    out = io.StringIO()
    call_command("audit", *map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def audit(*arguments):
    return json.loads(printed(*arguments, "--json"))


def test_a_file_is_audited_and_stored(shared):
    path = shared / "audits/hierarchy/lcc.csv"
    text = printed("hierarchy", path)
    assert all(figure in text for figure in ("1,617 / 981", "0.87", "43.92 / 36.73"))
    same, other = audit("hierarchy", path), audit("hierarchy", path, "--seed", 2)
    assert Audit.objects.order_by("pk")[0].result["figures"] == same["figures"] != other["figures"]
    assert same["finding"].startswith("In “lcc.csv”, “western” has 1,617 categories and")
    latest = Audit.objects.latest("pk")
    assert (str(latest), latest.subject) == ("Hierarchy audit", "lcc.csv")
    assert latest.get_absolute_url() == f"/audits/{other['id']}/"
    assert latest.headline_tables[0]["rows"][-1][:3] == ["Overall", 3009, "1,617 / 981"]


@pytest.mark.parametrize("kind", Audit.Kind.values)
def test_an_empty_catalogue_is_too_thin(kind):
    result = audit(kind)
    assert result["verdict"] == "too_thin"
    assert "this archive" in result["finding"].split(".")[0].lower() and result["next_step"]


@pytest.mark.parametrize(("most", "has_advice"), [("He", True), ("She", False)])
def test_women_are_said_to_be_missing_only_where_they_are_fewer(most, has_advice):
    scopes = [f"{most} wrote these."] * 30 + ["He wrote these.", "She wrote these."]
    make_fonds(children=[{"title": "Letters", "scope": scope} for scope in scopes])
    run_jobs()
    result = audit("hierarchy")
    assert "would be due" in result["finding"]
    assert ("People list" in result["next_step"]) == has_advice


def test_an_outside_file_never_replaces_the_archives_own_audit(tmp_path):
    make_fonds(children=[{"title": "Miss Oak", "identifier": "a", "extra": {"lcc": ["TT820"]}}])
    (ids := tmp_path / "ids.csv").write_text("id,group\na,x\nb,y\n")
    own = {kind: audit(kind)["id"] for kind in Audit.Kind.values}
    own["hierarchy"] = audit("hierarchy", "--scheme", "lcc", "--items", ids)["id"]
    for arguments, text in {
        ("hierarchy",): "id,parent\n1,\n2,1\n",
        ("hierarchy", "--scheme", "lcc", "--items"): "lcc,group\nQA76,x\nTT1,y\n",
        ("wording",): "text\nShe was a painter.\n",
        ("search",): "group\na\nb\n",
    }.items():
        (file := tmp_path / "outside.csv").write_text(text)
        result = audit(*arguments, file)
        assert result["outside"] and "this archive" not in result["finding"].lower()
    assert {kind: last.pk for kind, last in Audit.latest_of_each_kind().items()} == own


def test_one_of_a_thing_is_singular():
    note = "Ann Vale was a painter. She died."
    make_fonds(children=[{"title": "Letter from Mr Ash", "biography": note}])
    assert "notes on 1 woman and 0 men." in audit("wording")["finding"]
    assert "1 of 1 item speaks only of men, and 0 only of women" in audit("hierarchy")["finding"]
    for kind in Audit.Kind.values:
        assert not re.search(r"\b1 (\w+s|\w*men|people|are|have)\b(?<!speaks)", printed(kind))


@pytest.mark.parametrize("size", [30, 130])
def test_two_identical_fonds_do_not_differ(size):
    words = ["school", "education of John", "schools and their folders", "school for education"]
    for title in ("East papers", "West papers"):
        make_fonds(title, [f"{words[n % 4]} {'x ' * (n % 3)}" for n in range(size)])
    text = printed("search")
    result = Audit.objects.get()
    assert result.verdict == "not_found" and "Difference found" not in text
    assert result.finding.startswith(
        f"A search of this archive for “education” or “school” finds {2 * size} public records."
    )
    assert "BS-" not in result.finding and "only when there is more of it (DSBS-CB)" in text


@pytest.mark.parametrize(
    ("west", "finding", "next_step"),
    [
        ("Chapel", "“East” 100% of the results and “West” 0%", "same subject heading"),
        ({"title": "File", "scope": "Church"}, "“East” 100% of the attention", "the titles"),
    ],
)
def test_fonds_that_are_described_differently_differ(west, finding, next_step):
    make_fonds("West", [west] * 20)
    make_fonds("East", ["Church"] * 20)
    result = audit("search")
    assert result["verdict"] == "biased"
    assert finding in result["finding"] and next_step in result["next_step"]


def test_without_a_listed_subject_the_query_is_no_name_or_container():
    for title in ("East", "West"):
        make_fonds(title, [f"John folders {'bridge' * (n < 10)}" for n in range(20)])
    assert audit("search")["figures"]["queries"] == ["bridge"]


def test_a_bad_file_fails_with_its_name_and_cause(tmp_path):
    (tmp_path / "scheme.csv").write_text("id,label\n1,Top\n")
    with pytest.raises(CommandError, match="scheme.csv: .*parent"):
        audit("hierarchy", tmp_path / "scheme.csv")
    assert Audit.latest_of_each_kind() == {}


def test_the_archives_own_arrangement_with_stated_genders():
    letters = ["Letter from Mrs Vale", "Letter from Mr Ash", "Letter from Sir A. Fen", "Mary Ash"]
    series = {"title": "Letters", "children": [*letters, "Miss Gone"]}
    make_fonds("Estate", [series, {"title": "Maps", "level": "series"}])
    make_fonds("Mission", ["Diary of Miss Oak"])
    Unit.objects.filter(title="Miss Gone").update(withdrawn=True)
    scheme = Scheme.listed().get(kind="arrangement")
    set_tag(scheme, str(unit_titled("Estate").pk), 0)
    set_tag(scheme, str(unit_titled("Mission").pk), 1)
    figures = audit("hierarchy", "--item-baseline", "Women=0.25")["figures"]
    assert figures["items"]["count"]["baseline"] == 0.75
    assert figures["topics"]["overall"]["count"]["baseline"] == 0.5
    assert figures["topics"]["overall"]["count"]["counts"] == [3, 1]
    assert figures["topics"]["overall"]["items_per_node"] == [5 / 3, 1]
    assert figures["item_groups"] == ["men", "women"]
    assert figures["items"]["count"]["counts"] == [2, 2]
    assert figures["items"]["level"]["means"] == [2, 1.5]


def test_item_groups_from_researched_people(archivist):
    make_fonds(children=["Letter from Mrs John Orde", "Letter from Mr Alan Fen"])
    run_jobs()
    research(person_named("Mrs John Orde"), archivist, "Anne Orde", gender="women")
    assert audit("hierarchy", "--items", "people")["figures"]["items"]["count"]["counts"] == [0, 1]


def test_call_numbers_with_groups_from_an_uploaded_column(tmp_path):
    books = [("b1", "TT820", "746.43"), ("b2", "TT180", "684"), ("b3", "QA76", "")]
    make_fonds(
        children=[
            {"title": key, "identifier": key, "extra": {"lcc": [lcc], "dewey": [dewey]}}
            for key, lcc, dewey in books
        ]
    )
    table = tmp_path / "authors.csv"
    table.write_text("id,gender\nb1,F\nb2,M\nb3,M\nb9,F\n")
    result = audit("hierarchy", "--scheme", "lcc", "--compare", "dewey", "--items", table)
    figures = result["figures"]
    assert (figures["items_not_placed"], figures["items"]["level"]["means"]) == (1, [4, 4])
    assert figures["second_scheme"]["items"]["level"]["means"] == [3, 5]
    assert "Rows of the table that match no item: 1." in result["notes"]


def test_the_catalogues_biographical_notes():
    notes = [{"title": f"File {n}", "biography": biography(n, n % 2, True)} for n in range(80)]
    french = {"title": "Dossier", "biography": "She was", "description_language": "fre"}
    make_fonds(children=[*notes, *notes[:10], french, {"title": "Firm", "biography": "A firm."}])
    result = audit("wording")
    figures = result["figures"]
    assert (result["verdict"], figures["people"], figures["pairs"]) == ("biased", 81, 40)
    assert list(figures["adjectives"]["fields"]) == ["Arts"]
    word = figures["adjectives"]["words"]["women"][0]
    assert word["word"] == "charming"
    assert (
        "charming" in Unit.objects.get(pk=word["unit"]).fields.get(element="biography").current.text
    )


def test_the_products_own_search_on_the_buddha_set_filed_by_region(shared):
    regions = defaultdict(list)
    with (shared / "audits/museum/met_buddha.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            regions[row["region"]].append(
                {"title": row["title"] or row["object_name"], "subject": row["tags"] + " Buddha"}
            )
    for region, objects in regions.items():
        make_fonds(region, objects)
    figures = audit("search", "--query", "Buddha")["figures"]
    ratings = {rating["engine"]: rating for rating in figures["ratings"]}
    assert len(figures["groups"]) == 4
    assert len(ratings) == len(ORDERINGS) + 1
    in_batches, in_turn = ratings[ORDERINGS["catalogue"]], ratings[ORDERINGS["balanced"]]
    assert (in_batches["content"], in_batches["interface"]) == ("DSBS-CB", "BS-IB")
    assert in_batches["trials"][0]["results"] == 64
    assert in_turn["trials"][0]["interface"]["verdict"] == "not_found"
    assert in_turn["interface"] != "BS-IB"


def test_search_chooses_a_query_and_an_attribute_and_takes_a_list_of_records(tmp_path):
    units = [
        {"title": f"Chapel {n}", "year_from": 1800 + 100 * (n // 12), "reference_code": f"C/{n}"}
        for n in range(24)
    ]
    make_fonds(children=units)
    figures = audit("search")["figures"]
    assert (figures["queries"], figures["groups"]) == (["chapel"], ["1800–1899", "1900–1999"])
    table = tmp_path / "records.csv"
    table.write_text("id,group\n" + "".join(f"C/{n},{'ab'[n % 2]}\n" for n in range(20)))
    figures = audit("search", "--records", table, "--query", "chapel")["figures"]
    assert (figures["groups"], figures["ratings"][0]["trials"][0]["results"]) == (["a", "b"], 20)
