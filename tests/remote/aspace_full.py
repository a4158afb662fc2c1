"""Fictional records with words in every place that ArchivesSpace's schemas give for them."""

from .aspace_server import AGENT, LETTER, RESOURCE, chronology, listing, note, text
from .aspace_shared import person, subject

SCAN = "/repositories/2/digital_objects/4"
BOX = "/repositories/2/top_containers/1"
TOPIC = "/subjects/1"


def fill(aspace):
    """Whatever is unpublished has the word "hush"."""
    aspace.edit(RESOURCE, **_resource())
    aspace.edit(LETTER, **_component())
    aspace.edit(AGENT, **_agent())
    aspace.put(
        TOPIC, subject("Weavers", source="local", external_documents=[_document("Loom lore")])
    )
    aspace.put(BOX, {"type": "box", "indicator": "4", "internal_note": "Hush, the lid is torn"})
    scan = {"title": "Scanned envelope", "publish": True, "digital_object_id": "scan_4"}
    scan |= {"notes": [_plain("digital_object", "Shows her maiden name", type="summary")]}
    aspace.put(SCAN, scan | {"file_versions": [{"file_uri": "a.tif", "caption": "Her stamp"}]})


def _plain(kind, *content, publish=True, **more):
    return {"jsonmodel_type": f"note_{kind}", "content": list(content), "publish": publish, **more}


def _document(title, publish=True):
    return {"title": title, "location": "https://example.org/1", "publish": publish}


def _resource():
    index = note("index", "Index of correspondents")
    index["items"] = [{"value": "Widow Orde", "type": "person", "reference_text": "See letters"}]
    books = note("bibliography", "Further reading") | {"items": ["Lives of the weavers"]}
    dated = chronology(["Spring 1901", "Moved house"]) | {"title": "Her wanderings"}
    dated["items"][0]["place"] = "Upper Largo"
    defined = listing("definedlist", {"label": "Tweel", "value": "A diagonal weave"})
    access = note("accessrestrict", "Open to readers", text("Hush about the feud", publish=False))
    access["rights_restriction"] = {"local_access_restriction_type": ["RestrictedSpecColl"]}
    language = _plain("langmaterial", "Some pages in Scots", type="langmaterial")
    rights = _plain("rights_statement", "Hush, heirs unknown", publish=False, type="materials")
    return {
        "ead_id": "reid.xml",
        "resource_type": "papers",
        "finding_aid_title": "Guide to the spinster's bequest",
        "finding_aid_subtitle": "With sundry additions",
        "finding_aid_filing_title": "Bequest, Reid",
        "finding_aid_author": "Compiled by Miss Gow",
        "finding_aid_sponsor": "Paid for by the Ladies' Guild",
        "finding_aid_edition_statement": "Second edition",
        "finding_aid_series_statement": "Fife handlists",
        "finding_aid_note": "Based on an older list",
        "finding_aid_language_note": "Written in English",
        "finding_aid_date": "Summer 1988",
        "finding_aid_description_rules": "dacs",
        "finding_aid_status": "in_progress",
        "repository_processing_note": "Hush, ask the donor",
        "dates": [{"expression": "About 1900", "date_type": "single", "label": "creation"}],
        "extents": [{"number": "2", "extent_type": "linear_feet", "container_summary": "Tin box"}],
        "lang_materials": [{"language_and_script": {"language": "eng"}}, {"notes": [language]}],
        "revision_statements": [
            {"date": "2001", "description": "Retyped throughout", "publish": True},
            {"date": "2002", "description": "Hush, names removed", "publish": False},
        ],
        "external_documents": [_document("Family tree"), _document("Hush deed", publish=False)],
        "rights_statements": [{"rights_type": "copyright", "notes": [rights]}],
        "deaccessions": [{"description": "Hush, duplicates", "reason": "Hush, mouldy"}],
        "collection_management": {"processing_plan": "Hush, weed first"},
        "user_defined": {"text_1": "Hush, old maid", "string_2": "hush"},
        "metadata_rights_declarations": [{"descriptive_note": "Free to reuse"}],
        "notes": [
            note("bioghist", "She kept bees", dated, label="The beekeeper"),
            note("arrangement", listing("orderedlist", "Early letters") | {"title": "Bundles"}),
            note("odd", defined, listing("orderedlist", "Hush list", publish=False)),
            note("abstract", "Papers of a weaver"),
            note("physloc", "Hush, bay nine", publish=False),
            note("prefercite", "Cite as the bequest"),
            note("legalstatus", "Private records"),
            *(index, books, access),
        ],
    }


def _component():
    terms = [{"term": "Portraits", "term_type": "genre_form"}]
    link = {"role": "subject", "relator": "rcp", "title": "Her sampler book", "terms": terms}
    return {
        "subjects": [{"ref": TOPIC}],
        "linked_agents": [link | {"ref": AGENT}],
        "instances": [
            {"instance_type": "digital_object", "digital_object": {"ref": SCAN}},
            {"instance_type": "mixed_materials", "sub_container": {"top_container": {"ref": BOX}}},
        ],
    }


def _agent():
    cited = _plain("citation", "Parish register", xlink={"title": "Baptisms online"})
    outline = {"jsonmodel_type": "note_outline", "publish": True}
    outline["levels"] = [{"items": ["Girlhood", {"items": ["Schooling"]}]}]
    life = {"jsonmodel_type": "note_bioghist", "persistent_id": "life", "publish": True}
    life["subnotes"] = [text("A weaver’s wife"), _plain("abstract", "In brief"), cited, outline]
    context = {"jsonmodel_type": "note_general_context", "publish": False}
    agent = person("Reid", "Mrs", [life, context | {"subnotes": [text("Hush, debts")]}])
    [name], [other] = agent["names"], person("Orde", "Widow", qualifier="Midwife")["names"]
    [parallel] = person("Ruadh", "Bean")["names"]
    name["parallel_names"] = [parallel | {"jsonmodel_type": "parallel_name_person"}]
    other |= {"authorized": False, "is_display_name": False}
    typed = other | {"rest_of_name": "Goodwife", "sort_name_auto_generate": False}
    return agent | {
        "names": [name, other, typed | {"sort_name": "Orde, Annie"}],
        "is_user": "Annie Reid",
        "agent_contacts": [{"name": "Hush, her niece", "email": "niece@example.org"}],
        "agent_occupations": [{"notes": [text("Worked as a milliner")], "publish": True}],
        "agent_genders": [{"gender": "not_specified", "notes": [text("Hush guess", False)]}],
        "agent_sources": [{"source_entry": "Census return", "descriptive_note": "Hard to read"}],
        "related_agents": [{"relator": "is_parent_of", "description": "Her only girl"}],
    }
