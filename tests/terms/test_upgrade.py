"""A starter list that a manager worked on under the second release, opened in this one."""

import json

import pytest

from tests.backups.test_backups import SECOND_RELEASE, rewritten


def worked_on(name, content):
    if name not in ("terms.term.jsonl", "analysis.flag.jsonl"):
        return content
    rows = [row for line in content.splitlines() for row in json.loads(line)]
    if name == "terms.term.jsonl":
        next(row for row in rows if row[1] == "gypsy")[1] = "our own word"
        next(row for row in rows if row[1] == "coloured people")[4] = "Our own reason."
    else:
        flag = next(row for row in rows if row[1] == "term")
        flag[2], flag[5] = "Term: Race and ethnicity", "Illegal  aliens"
    return json.dumps(rows).encode() + b"\n"


@pytest.mark.one_database
def test_unedited_terms_are_renewed_and_a_manager_s_changes_stand(install, tmp_path):
    installation = install()
    installation.run("restore", rewritten(SECOND_RELEASE, tmp_path / "earlier.zip", worked_on))
    installation.run("migrate")
    rows = installation.rows("SELECT wording, explanation, suggestion, category FROM terms_term")
    terms = {wording: rest for wording, *rest in rows}

    assert terms["negro"][1] == "Black person"
    assert terms["coloured people"][0] == "Our own reason."
    assert "prominent" in terms
    assert terms.keys().isdisjoint(["gypsy", "coloureds", "orientals"])
    moved = installation.ask("SELECT code FROM analysis_flag WHERE matched = 'Illegal  aliens'")
    assert moved == f"Term: {terms['illegal alien'][2]}" == "Term: Incarceration and migration"
