"""A starter list that a manager worked on under the second release, opened in this one."""

import hashlib
import json

import pytest

from catalog_review.operations.backups.layout import MANIFEST, member_name
from tests.backups.test_backups import SECOND_RELEASE, rewritten, tables_in


def worked_on(path):
    tables = tables_in(SECOND_RELEASE)
    terms = {row[1]: row for row in tables["terms.term"]}
    terms["gypsy"][1] = "our own word"
    terms["coloured people"][4] = "Our own reason."
    flag = next(row for row in tables["analysis.flag"] if row[1] == "term")
    flag[2], flag[5] = "Term: Race and ethnicity", "Illegal  aliens"
    changed = {
        label: json.dumps(tables[label]).encode() for label in ("terms.term", "analysis.flag")
    }

    def change(name, content):
        if name != MANIFEST:
            return {member_name(label): new for label, new in changed.items()}.get(name, content)
        manifest = json.loads(content)
        for label, new in changed.items():
            manifest["tables"][label]["sha256"] = hashlib.sha256(new).hexdigest()
        return json.dumps(manifest)

    return rewritten(SECOND_RELEASE, path, change)


@pytest.mark.one_database
def test_unedited_terms_are_renewed_and_a_manager_s_changes_stand(install, tmp_path):
    installation = install()
    installation.run("restore", worked_on(tmp_path / "earlier.zip"))
    installation.run("migrate")
    rows = installation.rows("SELECT wording, explanation, suggestion, category FROM terms_term")
    terms = {wording: rest for wording, *rest in rows}

    assert terms["negro"][1] == "Black person"
    assert terms["coloured people"][0] == "Our own reason."
    assert "prominent" in terms
    assert terms.keys().isdisjoint(["gypsy", "coloureds", "orientals"])
    moved = installation.ask("SELECT code FROM analysis_flag WHERE matched = 'Illegal  aliens'")
    assert moved == f"Term: {terms['illegal alien'][2]}" == "Term: Incarceration and migration"
