"""A stand-in for an AtoM site: its CSV importer, with the rules that can damage a catalogue."""

import csv
import io
import re
import shlex
from copy import deepcopy

STATUSES = {
    "en": {"published": True, "draft": False},
    "fr": {"publié": True, "ébauche": False},
}
APPENDED = ("generalNote", "archivistNote", "subjectAccessPoints", "nameAccessPoints")
# What a record has once, whatever the number of its translations.
UNTRANSLATED = ("identifier", "parentId", "repository", "slug")
SETTINGS = ("legacyId", "culture", "publicationStatus", *UNTRANSLATED)


class AtomSite:
    """Starts with the records of one of AtoM's own CSV exports."""

    def __init__(self, export):
        self.header = next(csv.reader(io.StringIO(export)))
        self.records = {}
        for row in csv.DictReader(io.StringIO(export, newline="")):
            culture = row["culture"]
            record = self.records.setdefault(
                row["legacyId"],
                {name: row[name] for name in UNTRANSLATED}
                | {"source": culture, "texts": {}, "notes": {name: [] for name in APPENDED}},
            )
            self._write(record, row)
        self.index = deepcopy(self.records)
        self.skipped = 0

    def run(self, command, content):
        options = dict(word.partition("=")[::2] for word in shlex.split(command))
        assert options["--update"] == "match-and-update" and "--skip-unmatched" in options
        for row in csv.DictReader(io.StringIO(content.decode(), newline="")):
            row["culture"] = row.get("culture") or "en"
            key = row["legacyId"] if "--roundtrip" in options else self._top_hit(row)
            if key in self.records and options.get("--limit") in (None, self._fonds(key)["slug"]):
                self._write(self.records[key], row)
            else:
                self.skipped += 1
        if "--index" in options:
            self.index = deepcopy(self.records)

    def text(self, key, column, culture="en"):
        return self.records[key]["texts"][culture].get(column, "")

    def export(self):
        out = io.StringIO()
        writer = csv.DictWriter(out, self.header)
        writer.writeheader()
        for key, record in self.records.items():
            for culture, texts in record["texts"].items():
                [status] = (
                    w for w, is_on in STATUSES[culture].items() if is_on == record["public"]
                )
                notes = {
                    name: "|".join(note[culture] for note in notes if culture in note)
                    for name, notes in record["notes"].items()
                }
                own = {name: record[name] for name in UNTRANSLATED}
                settings = {
                    "legacyId": key,
                    "culture": culture,
                    "publicationStatus": status.title(),
                }
                writer.writerow(texts | notes | own | settings)
        return out.getvalue()

    def _write(self, record, row):
        culture = row["culture"]
        # A missing or unknown status means the site's default, Draft.
        record["public"] = STATUSES[culture].get(row.get("publicationStatus", "").lower(), False)
        texts = record["texts"].setdefault(culture, {})
        for name, cell in row.items():
            if not (cell := cell.strip()):
                continue
            if name in UNTRANSLATED:
                record[name] = cell
            elif name in APPENDED:
                notes = record["notes"][name]
                for number, text in enumerate(cell.split("|")):
                    if culture != record["source"] and number < len(notes):
                        notes[number][culture] = text
                    else:
                        notes.append({culture: text})
            elif name not in SETTINGS:
                texts[name] = "* " + cell.replace("|", "\n* ") if "|" in cell else cell

    def _top_hit(self, row):
        """Any word of the identifier will do. The least likely hit stands for the top one."""
        wanted = set(re.findall(r"\w+", row.get("identifier", "")))
        hits = [
            key
            for key, record in self.index.items()
            if wanted.intersection(re.findall(r"\w+", record["identifier"]))
            and record["texts"].get(row["culture"], {}).get("title") == row.get("title")
            and self._fonds(key)["repository"] == row.get("repository")
        ]
        return hits[-1] if hits else None

    def _fonds(self, key):
        record = self.records[key]
        return self._fonds(record["parentId"]) if record["parentId"] else record
