"""A fictional ArchivesSpace, which checks, stores and exports records as the real one does."""

import copy
import json
import re
import secrets
from urllib.parse import parse_qs

from .aspace_export import Export
from .loopback import Loopback, Response

PASSWORD = "marbled endpapers 1740"
RESOURCE = "/repositories/2/resources/7"
LETTER = "/repositories/2/archival_objects/70"
DIARY = "/repositories/2/archival_objects/71"
NAMESAKE = "/repositories/2/archival_objects/99"
AGENT = "/agents/people/5"

SINGLE_PART_TYPES = ("abstract", "physdesc", "materialspec", "physloc", "physfacet")
LONGEST = {"title": 8192, "event_date": 255}
REQUIRED = {"note_text": "content", "note_singlepart": "content", "note_multipart": "type"}


def text(content, publish=True):
    return {"jsonmodel_type": "note_text", "content": content, "publish": publish}


def listing(kind, *items, publish=True):
    return {"jsonmodel_type": f"note_{kind}", "items": list(items), "publish": publish}


def chronology(*entries, publish=True):
    items = ({"event_date": date, "events": events} for date, *events in entries)
    return listing("chronology", *items, publish=publish)


def note(type, *parts, publish=True, **more):
    """Its parts are strings, or for a multipart note subnotes."""
    if type in ("bibliography", "index"):
        made = {"jsonmodel_type": f"note_{type}", "content": list(parts)}
    elif type in SINGLE_PART_TYPES:
        made = {"jsonmodel_type": "note_singlepart", "type": type, "content": list(parts)}
    else:
        subnotes = [text(part) if isinstance(part, str) else part for part in parts]
        made = {"jsonmodel_type": "note_multipart", "type": type, "subnotes": subnotes}
    return made | {"persistent_id": type, "publish": publish, **more}


def _component(ref_id, title, *notes, resource=RESOURCE):
    return {"ref_id": ref_id, "title": title, "notes": list(notes), "resource": {"ref": resource}}


def _records():
    biography = note(
        "bioghist",
        "His wife read <title>Emma</title> & “Persuasion”.\n\nShe wove.",
        text("Staff only", publish=False),
        chronology(["1901", "Became chairman"]),
    )
    records = {
        RESOURCE: {
            "id_0": "MS",
            "id_1": "12",
            "title": "Reid papers",
            "notes": [biography],
            "linked_agents": [{"role": "creator", "ref": AGENT}],
        },
        NAMESAKE: _component(
            "ref1", "Letter from Mrs John Reid", resource="/repositories/2/resources/8"
        ),
        LETTER: _component(
            "ref1", "Letter from Mrs John Reid", note("scopecontent", "Gossip & news")
        ),
        DIARY: _component("aspace_ref2", "Diary of a spinster"),
    }
    for uri, record in records.items():
        record.update(uri=uri, lock_version=3, publish=True)
        record["instances"] = [{"instance_type": "mixed_materials"}]
    return records | {AGENT: {"uri": AGENT, "title": "Reid, Mrs"}}


def faults(value, key=""):
    """What the schemas refuse."""
    if isinstance(value, str):
        return [] if 0 < len(value) <= LONGEST.get(key, 65_000) else [key]
    if isinstance(value, list):
        return [fault for item in value for fault in faults(item, key)]
    if not isinstance(value, dict):
        return []
    kind = value.get("jsonmodel_type")
    found = [fault for name, item in value.items() for fault in faults(item, name)]
    if kind in REQUIRED and not value.get(REQUIRED[kind]):
        found.append(REQUIRED[kind])
    if kind == "note_multipart" and value["type"] in (*SINGLE_PART_TYPES, "bibliography", "index"):
        found.append("type")
    return found


def _json(value, status=200):
    return Response(json.dumps(value), status)


class AspaceServer(Loopback):
    def __init__(self):
        super().__init__()
        self.records = _records()
        self.sessions = set()
        self.saved = []

    def export(self, **options):
        return Export(self.records, **options).resource(RESOURCE)

    def answer(self, request):
        token = request.headers.get("X-ArchivesSpace-Session")
        if request.method == "POST" and request.path.startswith("/users/"):
            given = request.path, parse_qs(request.body.decode()).get("password")
            if given != ("/users/ann/login", [PASSWORD]):
                return _json({"error": "Login failed"}, 403)
            self.sessions.add(token := secrets.token_hex())
            return _json({"session": token})
        if not token:
            return _json({"error": "Access denied"}, 403)
        if token not in self.sessions:
            return _json({"code": "SESSION_GONE", "error": f"No session found for {token}"}, 412)
        if request.path == "/logout":
            self.sessions.remove(token)
            return _json({"status": "session_logged_out"})
        if request.path == "/repositories":
            return _json([{"uri": "/repositories/2"}, {"uri": "/repositories/3"}])
        if found := re.fullmatch(r"(/repositories/\d+)/find_by_id/(\w+)", request.path):
            return _json({found[2]: self._find(f"{found[1]}/{found[2]}/", request.query)})
        if request.path not in self.records:
            return _json({"error": "Not found"}, 404)
        if request.method == "GET":
            return _json(self._resolved(request.path, request.query.get("resolve[]", ())))
        return self._save(request.path, json.loads(request.body))

    def _find(self, prefix, query):
        identifiers = [json.loads(value) for value in query.get("identifier[]", ())]
        return [
            {"ref": uri} | ({"_resolved": record} if "resolve[]" in query else {})
            for uri, record in self.records.items()
            if uri.startswith(prefix)
            and (
                record.get("ref_id") in query.get("ref_id[]", ())
                or [value for key, value in record.items() if key.startswith("id_")] in identifiers
            )
        ]

    def _resolved(self, uri, names):
        record = copy.deepcopy(self.records[uri])
        links = [link for name in names for link in record.get(name, ())]
        links += [one[name] for one in record.get("instances", ()) for name in names if name in one]
        for link in links:
            link["_resolved"] = self.records[link["ref"]]
        return record

    def _save(self, uri, record):
        if self.records[uri].get("suppressed"):
            return _json({"error": "A record that has been suppressed is read-only."}, 409)
        if record.get("lock_version") != self.records[uri]["lock_version"]:
            return _json({"error": "The record has been modified since you fetched it."}, 409)
        if found := faults(record):
            return _json({"error": dict.fromkeys(found, "is invalid")}, 400)
        for stored in record["notes"]:
            stored.setdefault("persistent_id", secrets.token_hex(16))
            for part in (stored, *stored.get("subnotes", ())):
                part.setdefault("publish", False)
        # The record is replaced whole, so whatever was left out is gone.
        self.records[uri] = record | {"lock_version": record["lock_version"] + 1}
        self.saved.append(uri)
        return _json({"status": "Updated", "uri": uri, "lock_version": record["lock_version"] + 1})
