import csv
import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.analysis.models import Analysis
from catalog_review.flagging.terms.models import TermList
from classifiers.contract import ModelError


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def classified(path, *options):
    return [json.loads(line) for line in run("classify", path, *options).splitlines()]


@pytest.fixture
def corpus_file(fictional_corpus, tmp_path):
    path = tmp_path / "corpus.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["ID", "Fonds", "Text", "Codes", "Paper fold", "Fonds fold"])
        for r in fictional_corpus.rows:
            writer.writerow([r.id, r.fonds, r.text, ";".join(r.codes), r.paper_fold, r.fonds_fold])
    return path


def test_classify_writes_a_line_a_row_with_offsets_and_stores_nothing(db, tmp_path):
    text = "  Letters – from Mrs John Smith,\nin a box"
    path = tmp_path / "rows.csv"
    path.write_bytes(f'id,text\nb,"{text}"\na,\nc,Minutes\n'.encode())
    letter, empty, minutes = classified(path)
    assert [letter["id"], empty["id"], minutes["id"]] == ["b", "a", "c"]
    span = next(span for span in letter["spans"] if span["code"] == "Omission")
    assert text[span["start"] : span["end"]] == "Mrs John Smith"
    assert span["reason"] and 0 < letter["scores"]["Omission"] <= 1
    assert empty["codes"] == minutes["codes"] == []
    assert not Analysis.objects.exists()


def test_classify_reads_a_table_as_a_spreadsheet_saves_it(db, tmp_path):
    clean, saved = tmp_path / "clean.csv", tmp_path / "saved.csv"
    clean.write_text("id,field,text\n1,Title,Mrs John Smith\n")
    saved.write_bytes(b"Box list;;\r\n\r\nID;Field;Text\r\n1;TITLE;Mrs John Smith\r\n;;\r\n")
    assert classified(saved) == classified(clean)


def test_classify_judges_a_partial_name_by_the_other_rows_of_its_fonds(db, tmp_path):
    rows = [
        "fonds,text",
        *(f"{f},Letter from Mr Gow" for f in ("A", "B", "")),
        "A,John Gow's diary",
    ]
    (tmp_path / "rows.csv").write_text("\n".join([*rows, ",John Gow's will"]))
    spans = [line["spans"] for line in classified(tmp_path / "rows.csv")[:3]]
    flags = [span for own in spans for span in own if span["code"] == "Omission"]
    assert [flag["priority"] for flag in flags] == ["low", "medium", "medium"]
    assert "name_key" not in flags[0]


def test_classify_offers_names_and_drops_works_from_the_rows_of_one_fonds(db, tmp_path):
    mentions = [
        "Letter from Mrs John Orde",
        "Letters to his wife",
        "Letter from Tarbet about rents",
    ]
    rows = [
        *(f"{fonds},Title,{text}" for fonds in "BA" for text in ["Papers", *mentions]),
        'A,Creator,"Orde, John, 1840-1910"',
        "A,bioghist,In 1870 he married Edith Garrow.",
        "A,Access Point,Tarbet (Scotland)",
        ',,"Mrs Hugh Gow wrote this. Ida Pim, wife of Hugh Gow, kept it."',
    ]
    (tmp_path / "rows.csv").write_text("\n".join(["fonds,field,text", *rows]))
    lines = classified(tmp_path / "rows.csv")
    offers = [[s["suggestion"] for s in one["spans"] if s["code"] == "Omission"] for one in lines]
    assert offers[1:4] == [[""], [""], [""]]
    assert offers[5:8] == [["Edith Garrow (Mrs John Orde)"], ["his wife [Edith Garrow]"], []]
    assert "Omission" in lines[3]["codes"] and "Omission" not in lines[7]["codes"]
    assert offers[-1][0] == "Ida Pim (Mrs Hugh Gow)"


def test_classify_reports_listed_terms(db, tmp_path):
    terms = TermList.objects.create(name="Fictional list").terms
    terms.create(wording="quillwork", category="Fictional category")
    (tmp_path / "rows.csv").write_text("text\nSome quillwork\n")
    [line] = classified(tmp_path / "rows.csv")
    assert line["codes"] == ["Term: Fictional category"]
    assert [(span["start"], span["end"]) for span in line["spans"]] == [(5, 14)]


def test_classify_names_a_missing_column(db, tmp_path):
    (tmp_path / "rows.csv").write_text("id,wording\n1,Minutes\n")
    with pytest.raises(FormatError, match="no column named 'text'"):
        classified(tmp_path / "rows.csv")


def test_a_trained_model_can_classify(db, corpus_file, tmp_path):
    run("train", corpus_file, "--out", tmp_path / "model", "--recipe", "baseline")
    lines = classified(corpus_file, "--model", tmp_path / "model")
    assert [line["codes"] for line in lines[:3]] == [["Omission"], ["Stereotype"], []]


def test_evaluate_prints_scores_and_writes_every_prediction(corpus_file, tmp_path):
    out = tmp_path / "predictions.csv"
    options = ["--folds", "fonds", "--recipe", "baseline", "--predictions", out]
    printed = run("evaluate", corpus_file, *options, "--record", tmp_path)
    assert "Omission 1.000 1.000 1.000 8 0 0" in " ".join(printed.split())
    lines = out.read_text().splitlines()
    assert (lines[:4], len(lines)) == (["id,codes", "0,Omission", "1,Stereotype", "2,"], 41)
    recorded = json.loads((tmp_path / "evaluation.json").read_text())
    assert recorded["fonds"]["codes"]["Stereotype"]["correct"] == 8


def test_evaluate_also_scores_the_rules_without_the_trained_stages(corpus_file, tmp_path):
    printed = run("evaluate", corpus_file, "--folds", "fonds", "--record", tmp_path)
    assert "== Rules alone" in printed and "== Rules and CRF, no SVM" in printed
    recorded = json.loads((tmp_path / "evaluation.json").read_text())["fonds"]["ablations"]
    for name in ("rules", "rules_and_crf"):
        assert recorded[name]["codes"]["Omission"]["correct"] == 8


def test_evaluate_keeps_earlier_predictions_when_writing_fails(corpus_file, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("No space left on device")

    out = tmp_path / "predictions.csv"
    out.write_text("earlier")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        run(
            "evaluate",
            corpus_file,
            "--folds",
            "fonds",
            "--recipe",
            "baseline",
            "--predictions",
            out,
        )
    assert out.read_text() == "earlier"


def test_evaluate_with_learning_predicts_only_the_rows_not_asked_about(corpus_file, tmp_path):
    out = tmp_path / "predictions.csv"
    options = ["--learn", 2, "--fonds", "Abernet", "--json", "--predictions", out]
    assert json.loads(run("evaluate", corpus_file, *options))["descriptions"] == 3
    ids = [row["id"] for row in csv.DictReader(out.read_text().splitlines())]
    assert len(ids) == 3 and set(ids) < set("01234")


def test_evaluate_refuses_before_it_trains(corpus_file):
    with pytest.raises(CommandError, match="a file of its own"):
        run("evaluate", corpus_file, "--folds", "paper", "--predictions", corpus_file)
    with pytest.raises(ModelError, match="no fonds named Coll-146"):
        run("evaluate", corpus_file, "--learn", 10)
