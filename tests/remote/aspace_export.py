"""EAD 2002 and EAD3 from ArchivesSpace's JSON, with the losses that its own exporters have."""

import re
from xml.sax.saxutils import escape

DID_NOTES = ("abstract", "physdesc", "materialspec", "physloc", "dimensions", "physfacet")
INDEX_TAGS = {"person": "persname", "subject": "subject"}


class Export:
    def __init__(self, records, ead3=False, include_unpublished=False, include_uris=False):
        self.records = records
        self.ead3 = ead3
        self.include_unpublished = include_unpublished
        self.include_uris = include_uris

    def resource(self, uri):
        resource = self.records[uri]
        code = ".".join(resource[f"id_{n}"] for n in range(4) if f"id_{n}" in resource)
        components = "".join(
            f'<c id="{prefixed(record["ref_id"])}"{audience(record)}>{self.description(record)}</c>'
            for record in self.wanted(self.records.values())
            if record.get("resource") == {"ref": uri} and not record.get("suppressed")
        )
        description = self.description(resource, f"<unitid>{code}</unitid>")
        return (
            f'<ead>{self.header(resource, code)}<archdesc level="collection">{description}'
            f"<dsc>{components}</dsc></archdesc></ead>"
        )

    def header(self, resource, code):
        def part(name, *tags):
            found = self.inline(resource.get(f"finding_aid_{name}", ""))
            for tag in reversed(tags):
                found = found and f"<{tag}>{found}</{tag}>"
            return found

        title = self.inline(resource.get("finding_aid_title", resource["title"]))
        titles = title if self.ead3 else f"{title} <num>{code}</num>"
        titles = f"{part('filing_title', 'titleproper')}<titleproper>{titles}</titleproper>"
        titles += "".join(part(name, name) for name in ("subtitle", "author", "sponsor"))
        file = (
            f"<filedesc><titlestmt>{titles}</titlestmt>"
            f"{part('edition_statement', 'editionstmt', 'p')}"
            f"{part('series_statement', 'seriesstmt', 'p')}"
            f"{part('note', 'notestmt', 'controlnote' if self.ead3 else 'note', 'p')}</filedesc>"
        )
        if self.ead3:
            return f"<control><recordid/>{file}</control>"
        language = part("language_note", "profiledesc", "langusage")
        return f"<eadheader><eadid/>{file}{language}</eadheader>"

    def description(self, record, did=""):
        did += f"<unittitle>{self.inline(record['title'])}</unittitle>"
        if self.include_uris:
            did += f'<unitid type="aspace_uri">{record["uri"]}</unitid>'
        headings = ""
        for link in (*record.get("subjects", ()), *record.get("linked_agents", ())):
            terms = [term["term"] for term in link.get("terms", ())]
            heading = " -- ".join([self.records[link["ref"]]["title"], *terms])
            name = self.name("persname" if "role" in link else "subject", heading)
            if link.get("role") == "creator":
                did += f"<origination>{name}</origination>"
            else:
                headings += name
        for language in record.get("lang_materials", ()):
            for note in self.wanted(language.get("notes", ())):
                did += self.element("langmaterial", " ".join(note["content"]))
        for extent in record.get("extents", ()):
            did += f"<physdesc>{self.inline(extent['container_summary'])}</physdesc>"
        for instance in record.get("instances", ()):
            if link := instance.get("digital_object"):
                tag = "descriptivenote" if self.ead3 else "daodesc"
                did += f"<dao><{tag}>{self.prose(self.records[link['ref']]['title'])}</{tag}></dao>"
        notes = self.wanted(record["notes"])
        did += "".join(self.did_note(note) for note in notes if note.get("type") in DID_NOTES)
        others = "".join(self.note(note) for note in notes if note.get("type") not in DID_NOTES)
        headings = headings and f"<controlaccess>{headings}</controlaccess>"
        return f"<did>{did}</did>{others}{headings}"

    def did_note(self, note):
        texts = [part["content"] for part in self.wanted(note.get("subnotes", ()))]
        content = self.inline(" ".join([*note.get("content", ()), *texts]))
        tag, identifier = note["type"], f' id="{prefixed(note["persistent_id"])}"'
        if tag not in ("dimensions", "physfacet"):
            return f"<{tag}{identifier}{audience(note)}>{content}</{tag}>"
        if self.ead3:
            return f"<physdesc{identifier}{audience(note)}>{content}</physdesc>"
        return f"<physdesc{audience(note)}><{tag}{identifier}>{content}</{tag}></physdesc>"

    def note(self, note):
        if note["jsonmodel_type"] == "note_multipart":
            tag, body = note["type"], "".join(map(self.subnote, self.wanted(note["subnotes"])))
        else:
            tag = note["jsonmodel_type"].removeprefix("note_")
            body = self.prose(" ".join(note["content"])) + "".join(map(self.entry, note["items"]))
        head = f"<head>{self.inline(note.get('label', tag))}</head>"
        return f'<{tag} id="{prefixed(note["persistent_id"])}"{audience(note)}>{head}{body}</{tag}>'

    def entry(self, item):
        if isinstance(item, str):
            return self.element("bibref", item)
        name = self.name(INDEX_TAGS[item["type"]], item["value"])
        return f"<indexentry>{name}{self.element('ref', item.get('reference_text'))}</indexentry>"

    def subnote(self, subnote):
        kind = subnote["jsonmodel_type"]
        if kind == "note_text":
            # Nothing says that it is unpublished.
            return self.prose(subnote["content"])
        body = self.element("head", subnote.get("title"))
        for item in subnote["items"]:
            if kind == "note_orderedlist":
                body += self.element("item", item)
            elif kind == "note_definedlist":
                pair = self.element("label", item["label"]) + self.element("item", item["value"])
                body += f"<defitem>{pair}</defitem>"
            else:
                date, group = ("datesingle", "chronitemset") if self.ead3 else ("date", "eventgrp")
                events = "".join(self.element("event", event) for event in item["events"])
                date = self.element(date, item.get("event_date"))
                body += f"<chronitem>{date}<{group}>{events}</{group}></chronitem>"
        tag = "chronlist" if kind == "note_chronology" else "list"
        return f"<{tag}{audience(subnote)}>{body}</{tag}>"

    def name(self, tag, text):
        content = self.element("part", text) if self.ead3 else self.inline(text)
        return f"<{tag}>{content}</{tag}>"

    def element(self, tag, content):
        return f"<{tag}>{self.inline(content)}</{tag}>" if content else ""

    def inline(self, content):
        return self.written(re.sub("</?p>", "", self.cleaned(content)))

    def prose(self, content):
        content = self.cleaned(content).replace("\n\t", "\n\n")
        if not content.strip() or re.match(r"\s*<p[\s/>]", content):
            return self.written(content)
        wrapped = "".join(f"<p>{block}</p>" for block in content.split("\n\n") if block.strip())
        # Where the paragraphs would not be XML, the text goes out without them.
        is_broken = re.search(r"&(?!#|amp;|lt;|gt;|quot;|apos;)|<(?![/\w])", content)
        return self.written(content) if is_broken else wrapped

    def cleaned(self, content):
        content = re.sub("[“”]", '"', re.sub("[‘’]", "'", content))
        content = content.replace("<br>", "<br/>").replace("</br>", "")
        known = "amp;|lt;|gt;|quot;|apos;" if self.ead3 else r"\w+;"
        return re.sub(rf"&(?!{known}|#\d{{3}})", "&amp;", content)

    def written(self, content):
        return content if re.search("<[^>]+>", content) else escape(content.replace("&amp;", "&"))

    def wanted(self, things):
        return [thing for thing in things if self.include_unpublished or thing.get("publish")]


def prefixed(identifier):
    return identifier if identifier.startswith("aspace_") else f"aspace_{identifier}"


def audience(thing):
    return "" if thing["publish"] else ' audience="internal"'
