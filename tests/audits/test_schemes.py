import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog_review.core.formats.records import FormatError
from catalog_review.evidence.audits.hierarchy.placing import two_groups
from catalog_review.evidence.audits.hierarchy.schemes import read_scheme
from catalog_review.evidence.audits.hierarchy.tree import Tree
from catalog_review.evidence.audits.results import AuditError

TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .
:craft a skos:Concept ; skos:prefLabel "Artisanat"@fr, "Crafts"@en ; skos:narrower :lace .
:lace a skos:Concept ; skos:prefLabel "Lace"@en ; skos:notation "C1" .
:bobbin a skos:Concept ; skos:prefLabel "Bobbin lace" ; skos:broader :lace, :elsewhere .
"""
RDF_XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:skos="http://www.w3.org/2004/02/skos/core#">
<skos:Concept rdf:about="urn:x:craft"><skos:prefLabel xml:lang="en">Crafts</skos:prefLabel>
  <skos:narrower><skos:Concept rdf:about="urn:x:lace"><skos:prefLabel>Lace</skos:prefLabel>
  <skos:notation>C1</skos:notation></skos:Concept></skos:narrower></skos:Concept>
<rdf:Description rdf:about="urn:x:bobbin"><skos:prefLabel>Bobbin lace</skos:prefLabel>
  <rdf:type rdf:resource="http://www.w3.org/2004/02/skos/core#Concept"/>
  <skos:broader rdf:resource="urn:x:lace"/></rdf:Description></rdf:RDF>"""
UNTYPED = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
:all skos:prefLabel "The scheme" . :set a skos:Collection ; skos:prefLabel "A set" .
:craft skos:topConceptOf :all ; xl:prefLabel [ xl:literalForm "Crafts" ] .
:lace a :Term ; skos:prefLabel "Lace" ; skos:notation "C1" ; skos:broader :craft .
:bobbin <http://www.w3.org/2000/01/rdf-schema#label> "Bobbin lace" ; skos:broader :lace .
"""
ENTITIES = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))
TABLE = "My scheme\n\nID;Parent ID;Name;Notation\n0;NULL;Crafts;\n1;0.0;Lace;C1\n2;1;Bobbin lace;\n"


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.ttl", TURTLE.encode()),
        ("a.rdf", RDF_XML.encode()),
        ("a.ttl", TURTLE.encode("utf-8-sig")),
        ("a.ttl", UNTYPED.encode()),
        ("a.owl", RDF_XML.encode("utf-16")),
        ("a.csv", TABLE.encode("utf-16")),
        ("a.csv.gz", gzip.compress(TABLE.encode(), mtime=0)),
    ],
    ids=["turtle", "xml", "bom", "untyped", "owl", "table", "gzip"],
)
def test_every_format_gives_the_same_tree(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    tree = Tree(read_scheme(tmp_path / name))
    depths = dict(zip((category.name for category in tree.categories), tree.depths, strict=True))
    assert depths == {"Crafts": 0, "C1 Lace": 1, "Bobbin lace": 2}


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", "id,parent\n1,2\n2,1\n", "its own ancestor"),
        ("a.csv", "id,parent\n1,\n1,\n", "Two categories have the id “1”"),
        ("a.csv", "id,parent\n1,\n2,9\n", "“9” of “2” is not in the scheme"),
        ("a.csv", "id,parent\n", "no categories"),
        ("a.csv", "id,parent,start\n1,,maybe\n", "Line 2: “maybe”"),
        ("a.csv", "id,parent\n0,\n" + "".join(f"{n + 1},{n}\n" for n in range(101)), "100 levels"),
        ("a.csv.gz", "id,parent\n", "cannot be unpacked"),
        ("a.rdf", RDF_XML[:200], "not valid SKOS"),
        ("a.rdf", f'<!DOCTYPE r [<!ENTITY a0 "ha">{ENTITIES}]>{RDF_XML}', "past the limit"),
    ],
    ids=range(9),
)
def test_a_broken_scheme_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(AuditError, match=message):
        _ = Tree(read_scheme(tmp_path / name)).paths


def test_a_third_group_is_never_dropped_silently():
    names = ["east", "west", "west", "wset", ""]
    with pytest.raises(AuditError, match="3 groups"):
        two_groups(names)
    assert two_groups(names, ["east", "west"]) == ["east", "west"]


@settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from([(".ttl", TURTLE), (".rdf", RDF_XML), (".csv", TABLE)]), st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path, sample, data):
    suffix, text = sample
    start = data.draw(st.integers(0, len(text)))
    path = tmp_path / f"scheme{suffix}"
    path.write_text(text[:start] + text[start + data.draw(st.integers(1, 600)) :])
    try:
        assert len(Tree(read_scheme(path))) <= 4
    except (AuditError, FormatError) as error:
        assert str(error)
