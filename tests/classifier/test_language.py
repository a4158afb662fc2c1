import json
from io import StringIO
from xml.etree import ElementTree

import pytest
from django.core.management import call_command

from catalog_review.flagging.analysis.models import Assessment, Outcome
from catalog_review.flagging.analysis.texts import fonds_languages
from classifiers.contract import Description, Prediction
from classifiers.languages import ENGLISH
from classifiers.languages.detection import FONDS_SAMPLE, is_in_language, language_of_fonds
from tests.factories import make_fonds, run_jobs

FLAGGED = "Letter from Mrs John Tarbet to the chairman."
FRENCH = ["Lettres reçues de sa famille", "Comptes du moulin et des fermes", "Photographies"]


def is_english(description):
    return is_in_language(ENGLISH, description)


@pytest.mark.parametrize("language", ["fre", "nl", "German", "heb", "fr-CA"])
def test_another_declared_language_is_not_assessed(model, language):
    assert model.classify([Description(FLAGGED, language=language)]) == [Prediction(assessed=False)]


@pytest.mark.parametrize("language", ["", "eng", "en-GB", "en_US", "English", "und", "fre; eng"])
def test_english_or_no_language_is_assessed(model, language):
    [prediction] = model.classify([Description(FLAGGED, language=language)])
    assert prediction.assessed
    assert prediction.spans


@pytest.mark.parametrize(
    "text",
    [
        "Briefe seiner Frau",
        "Llythyrau at ei wraig",
        "Tagebuch und Briefe",
        "Plan de la chapelle, coupe et élévation",
        "Lettres de Madame Dupuis à son fils, avec les comptes du moulin.",
        "Brieven van de heer Jansen aan zijn vrouw over het huis.",
        "Briefe von Frau Keller an ihren Sohn, mit einem Foto.",
        "מכתבים ותצלומים של המשפחה",
        "Письма и фотографии",
    ],
)
def test_undeclared_text_in_another_language_is_recognised(text):
    assert not is_english(Description(text))


@pytest.mark.parametrize(
    "text",
    [
        "Correspondence",
        "1914-1918",
        "",
        "Ludwig van Beethoven",
        "Gaulle, Charles de",
        "Los Angeles",
        "Des Moines, Iowa",
        "La Crosse office",
        "MIT",
        "Tarbet et al.",
        "Review of Les Misérables by Mrs Garrow",
        "Café menus",
        "Staff résumé",
        "Meng, Sho-tseng",
        "Müller, Jürgen; Wałęsa, Danuta; Nguyễn, Thị Minh",
        "Cantata: il mio tesoro by Mr Garrow",
        "Staff handbook 职工手册",
    ],
)
def test_english_titles_are_kept(text):
    assert is_english(Description(text, "Title"))


@pytest.mark.parametrize(
    "name", ["bnf", "pas-de-calais-latin1", "niod", "amsterdam", "bundesarchiv", "yadvashem-hebrew"]
)
def test_real_finding_aids_are_not_assessed_with_no_language_declared(model, shared, name):
    tree = ElementTree.parse(shared / "catalogues" / "ead2002" / f"{name}.xml")
    texts = [
        " ".join("".join(element.itertext()).split())
        for tag in ("unittitle", "scopecontent")
        for element in tree.iterfind(f".//{{*}}{tag}")
    ]
    language = language_of_fonds(ENGLISH, texts)
    predictions = model.classify([Description(text, fonds_language=language) for text in texts])
    assert texts and not any(prediction.assessed for prediction in predictions)


def test_a_short_title_takes_the_language_of_its_fonds_and_plain_english_does_not():
    assert language_of_fonds(ENGLISH, FRENCH) == "fr"
    assert language_of_fonds(ENGLISH, [FLAGGED, FRENCH[0], "Minutes of the board"]) == ""
    assert is_english(Description("Photographies"))
    assert not is_english(Description("Photographies", fonds_language="fr"))
    assert is_english(Description(FLAGGED, fonds_language="fr"))


def test_the_catalogue_does_not_call_the_short_titles_of_a_french_fonds_clean(db):
    make_fonds("Famille Orde", FRENCH)
    make_fonds("Orde family papers", [FLAGGED, "Photographies"])
    run_jobs()
    titles = Assessment.objects.filter(revision__text="Photographies")
    assert dict(titles.values_list("field__unit__fonds__title", "analysis__outcome")) == {
        "Famille Orde": Outcome.OTHER_LANGUAGE,
        "Orde family papers": Outcome.ASSESSED,
    }


def test_a_large_fonds_has_the_language_of_its_first_units(db):
    later = [f"Letters from the chair of the board, volume {n}" for n in range(FONDS_SAMPLE)]
    first = [f"{FRENCH[0]}, {n}" for n in range(FONDS_SAMPLE)]
    large, small = make_fonds("Orde", first + later), make_fonds("Gow", later[:3])
    assert fonds_languages([large.pk, small.pk]) == {large.pk: "fr", small.pk: ""}


def test_classify_says_which_rows_are_in_another_language(db, tmp_path):
    rows = [("", "Briefe seiner Frau"), ("", "Llythyrau at ei wraig"), *(("F", t) for t in FRENCH)]
    rows += [("E", FLAGGED), ("E", "Photographies"), ("", "Photographies")]
    path, output = tmp_path / "rows.csv", StringIO()
    path.write_text("fonds,text\n" + "\n".join(map(",".join, rows)), encoding="utf-8")
    call_command("classify", path, stdout=output)
    assessed = [json.loads(line)["assessed"] for line in output.getvalue().splitlines()]
    assert assessed == [False] * 5 + [True] * 3
