"""Fictional agents and subjects, with the rules by which ArchivesSpace saves them."""

TERM_TYPES = {"topical", "geographic", "genre_form", "temporal", "uniform_title", "occupation"}
AGENT_NOTES = {"note_bioghist", "note_general_context", "note_legal_status", "note_mandate"}
SOURCES = {"subject": {"aat", "lcsh", "local", "mesh"}, "name": {"local", "naf", "nad", "ulan"}}


def person(primary_name, rest_of_name=None, notes=(), publish=True, **more):
    name = {"jsonmodel_type": "name_person", "name_order": "inverted", "source": "local"}
    name |= {"primary_name": primary_name, "authorized": True, "is_display_name": True}
    name |= {"sort_name_auto_generate": True, **more}
    name |= {"rest_of_name": rest_of_name} if rest_of_name else {}
    return derived({"names": [name], "notes": list(notes), "publish": publish, "lock_version": 0})


def subject(*terms, source="lcsh", **more):
    """A term is its words, or its words and type."""
    pairs = ((term, "topical") if isinstance(term, str) else term for term in terms)
    vocabulary = {"vocabulary": "/vocabularies/1"}
    made = [{"term": words, "term_type": kind, **vocabulary} for words, kind in pairs]
    return derived({"terms": made, "source": source, "lock_version": 0, **vocabulary, **more})


def derived(record):
    """Set the read-only properties, whatever was sent for them."""
    if "terms" in record:
        record["title"] = " -- ".join(term["term"] for term in record["terms"])
    if "names" in record:
        for name in record["names"]:
            for form in (name, *name.get("parallel_names", ())):
                if form.get("sort_name_auto_generate", True):
                    form["sort_name"] = _sort_name(form, record)
        record["display_name"] = dict(next(n for n in record["names"] if n.get("is_display_name")))
        record["title"] = record["display_name"]["sort_name"]
    return record


def _sort_name(name, agent):
    words = [name["primary_name"], *filter(None, [name.get("rest_of_name")])]
    text = ", ".join(words) if name["name_order"] == "inverted" else " ".join(reversed(words))
    for key in ("prefix", "suffix", "title", "number", "fuller_form", "dates", "qualifier"):
        if key in name:
            text += f" ({name[key]})" if key in ("fuller_form", "qualifier") else f", {name[key]}"
    for date in () if "dates" in name else agent.get("dates_of_existence", [])[:1]:
        text += f" ({date['structured_date_single']['date_expression']})"
    return text


def shared_faults(record):
    found = []
    if "terms" in record:
        found += ["source"] * (record.get("source") not in SOURCES["subject"])
        found += ["vocabulary"] * any("vocabulary" not in one for one in (record, *record["terms"]))
        found += ["term_type"] * any(
            one.get("term_type") not in TERM_TYPES for one in record["terms"]
        )
    for name in record.get("names", ()):
        found += ["source"] * (name.get("source", "local") not in SOURCES["name"])
        found += [key for key in ("primary_name", "name_order") if key not in name]
    if "names" in record:
        found += ["notes"] * any(n["jsonmodel_type"] not in AGENT_NOTES for n in record["notes"])
    return found


def identity(record):
    """What no two subjects, or two agents, may have alike."""
    if "names" in record:
        return record["title"], record["notes"]
    terms = [(term["term"], term["term_type"]) for term in record.get("terms", ())]
    return terms and (record.get("source"), terms)
