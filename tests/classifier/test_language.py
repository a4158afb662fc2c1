from xml.etree import ElementTree

import pytest
from classifiers.language import is_english

from classifiers.codes import BIAS_CODES
from classifiers.contract import Description, Prediction

FLAGGED = "Letter from Mrs John Tarbet to the chairman."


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
    ],
)
def test_english_titles_are_kept(text):
    assert is_english(Description(text, "Title"))


@pytest.mark.parametrize(
    "name", ["bnf", "pas-de-calais-latin1", "niod", "amsterdam", "bundesarchiv", "yadvashem-hebrew"]
)
def test_real_finding_aids_are_quiet_with_no_language_declared(model, shared, name):
    tree = ElementTree.parse(shared / "catalogues" / "ead2002" / f"{name}.xml")
    descriptions = [
        Description(" ".join("".join(element.itertext()).split()), field)
        for tag, field in (("unittitle", "Title"), ("scopecontent", "Scope and Contents"))
        for element in tree.iterfind(f".//{{*}}{tag}")
    ]
    assert descriptions
    spans = [span for prediction in model.classify(descriptions) for span in prediction.spans]
    assert [span for span in spans if span.code in BIAS_CODES] == []
