"""A fictional ArchivesSpace, which checks, stores and exports records as the real one does."""

import copy
import json
import re
import secrets
import time
from urllib.parse import parse_qs

from .aspace_export import Export
from .aspace_shared import derived, identity, person, shared_faults
from .loopback import Loopback, Response

PASSWORD = "marbled endpapers 1740"
RESOURCE = "/repositories/2/resources/7"
LETTER = "/repositories/2/archival_objects/70"
DIARY = "/repositories/2/archival_objects/71"
NAMESAKE = "/repositories/2/archival_objects/99"
AGENT = "/agents/people/5"
NOT_FOR_STAFF = ("/delete-feed", "/search")
# The account has no permission in this one.
CLOSED = "/repositories/3"
LISTS = re.compile(
    r"/repositories/\d+/(resources|archival_objects|top_containers|digital_objects)"
    r"|/agents/(people|families|corporate_entities|software)|/subjects"
)

SINGLE_PART_TYPES = ("abstract", "physdesc", "materialspec", "physloc", "physfacet")
LONGEST = {"title": 8192, **dict.fromkeys(("event_date", "sort_name", "term"), 255)}
REQUIRED = {"note_text": "content", "note_singlepart": "content", "note_multipart": "type"}
NEEDED = {"resources": ("id_0", "title", "level"), "archival_objects": ("resource", "level")}
# Every record has these.
BOOKKEEPING = dict.fromkeys(("created_by", "last_modified_by", "display_string"), "Ann Gow") | {
    "repository": {"ref": "/repositories/2"},
    "external_ids": [],
    "suppressed": False,
}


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
    place = {"ref_id": ref_id, "level": "file", "resource": {"ref": resource}}
    return place | {"title": title, "notes": list(notes)}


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
        "/repositories/2/resources/8": {
            "id_0": "MS",
            "id_1": "13",
            "title": "Gow papers",
            "notes": [],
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
        record.setdefault("level", "collection")
        record["instances"] = [{"instance_type": "mixed_materials"}]
    life = {"jsonmodel_type": "note_bioghist", "persistent_id": "life", "publish": True}
    life["subnotes"] = [text("A weaver’s wife")]
    others = {
        AGENT: person("Reid", "Mrs", [life]),
        "/repositories/2": {"name": "Fictional archive", "publish": True},
        CLOSED: {"name": "Closed repository", "publish": True},
    }
    return records | {uri: record | {"uri": uri} for uri, record in others.items()}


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
        self.max_page_size = 250
        # The account's permissions. Every account may read agents and subjects.
        self.sees_suppressed = False
        self.may_save = ("/repositories/2/", "/agents/", "/subjects")
        # Each record's system_mtime, if it is not long ago, and the components from first to last.
        self.changed_at = {}
        self.order = [uri for uri, record in self.records.items() if "resource" in record]

    def put(self, uri, record):
        self.records[uri] = record | {"uri": uri}
        self.changed_at[uri] = time.time()
        if root := record.get("resource"):
            self.changed_at[root["ref"]] = time.time()

    def edit(self, uri, **changes):
        """Only the record's own date moves, and its resource's, which is the least that is sure."""
        merged = self.records[uri] | changes
        self.put(uri, {key: value for key, value in merged.items() if value is not None})

    def add_component(self, number, title, parent=None, publish=True):
        uri = f"/repositories/2/archival_objects/{number}"
        record = _component(f"ref{number}", title) | {"publish": publish, "lock_version": 0}
        self.put(uri, record | ({"parent": {"ref": parent}} if parent else {}))
        self.order.append(uri)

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
        if request.path == "/version":
            return Response("ArchivesSpace (stand-in)")
        if not token or request.path.startswith(f"{CLOSED}/") or request.path in NOT_FOR_STAFF:
            return _json({"error": "Access denied"}, 403)
        if token not in self.sessions:
            return _json({"code": "SESSION_GONE", "error": f"No session found for {token}"}, 412)
        if request.path == "/logout":
            self.sessions.remove(token)
            return _json({"status": "session_logged_out"})
        if request.path == "/repositories":
            return _json([self.records["/repositories/2"], self.records[CLOSED]])
        if request.method == "POST" and not request.path.startswith(self.may_save):
            return _json({"error": "Access denied"}, 403)
        if request.method == "POST" and request.path == "/subjects":
            return self._save(f"/subjects/{100 + len(self.records)}", json.loads(request.body))
        if LISTS.fullmatch(request.path):
            return self._list(request.path, {key: one[0] for key, one in request.query.items()})
        if request.path in ("/repositories/2/search", "/search/subjects"):
            return self._search(request.query)
        if found := re.fullmatch(r"(/repositories/\d+)/find_by_id/(\w+)", request.path):
            return _json({found[2]: self._find(f"{found[1]}/{found[2]}/", request.query)})
        record = self.records.get(request.path)
        if not record or (record.get("suppressed") and not self.sees_suppressed):
            return _json({"error": "Not found"}, 404)
        if request.method == "GET":
            return _json(self._resolved(request.path, request.query.get("resolve[]", ())))
        return self._save(request.path, json.loads(request.body))

    def _list(self, path, query):
        since = int(query.get("modified_since", 0))
        uris = {
            int(uri.rpartition("/")[2]): uri
            for uri, record in self.records.items()
            if uri.rpartition("/")[0] == path
            and self.changed_at.get(uri, 0) >= since
            and (self.sees_suppressed or not record.get("suppressed"))
        }
        if "page" in query:
            size = min(int(query.get("page_size", 10)), self.max_page_size)
            page = sorted(uris)[(int(query["page"]) - 1) * size :][:size]
            return _json({"total": len(uris), "results": [self.records[uris[n]] for n in page]})
        if query.get("all_ids") == "true":
            return _json(sorted(uris))
        numbers = {int(number) for number in query.get("id_set", "").split(",") if number}
        if not 0 < len(numbers) <= self.max_page_size:
            return _json({"error": {"id_set": ["Give page, all_ids or a smaller id_set"]}}, 400)
        positions, counts = {}, {}
        for uri in filter(self.records.get, self.order):
            family = str([self.records[uri].get(key) for key in ("resource", "parent")])
            positions[uri] = counts[family] = counts.get(family, -1) + 1
        return _json([self._listed(uris[n], positions) for n in sorted(numbers & uris.keys())])

    def _listed(self, uri, positions):
        record = above = BOOKKEEPING | self.records[uri]
        record["system_mtime"] = time.ctime(self.changed_at.get(uri, 0))
        if uri in positions:
            record |= {"position": positions[uri], "has_unpublished_ancestor": False}
            while link := above.get("parent") or above.get("resource"):
                above = self.records[link["ref"]]
                record["has_unpublished_ancestor"] |= not above.get("publish")
        return record

    def _search(self, query):
        if "page" not in query:
            return _json({"error": {"page": ["Parameter required"]}}, 400)
        field, _, quoted = query["q"][0].partition(":")
        value, links = (
            json.loads(quoted),
            {"agent_uris": "linked_agents", "subject_uris": "subjects"},
        )
        hits = [
            {"uri": uri, "title": record.get("title")}
            for uri, record in self.records.items()
            if any(link["ref"] == value for link in record.get(links.get(field), ()))
            or (field == "title" and "terms" in record and value in record["title"])
        ]
        return _json({"total_hits": len(hits), "results": hits[: int(query["page_size"][0])]})

    def _find(self, prefix, query):
        """It looks in every repository, and finds suppressed records but does not resolve them."""
        identifiers = [json.loads(value) for value in query.get("identifier[]", ())]
        found = []
        for uri, record in self.records.items():
            code = [value for key, value in record.items() if key.startswith("id_")]
            if record.get("ref_id") in query.get("ref_id[]", ()) or code in identifiers:
                found.append({"ref": prefix + uri.rpartition("/")[2]})
                if "resolve[]" in query and (self.sees_suppressed or not record.get("suppressed")):
                    found[-1]["_resolved"] = record
        return found

    def _resolved(self, uri, names):
        record = copy.deepcopy(self.records[uri])
        links = [link for name in names for link in record.get(name, ())]
        links += [one[name] for one in record.get("instances", ()) for name in names if name in one]
        for link in links:
            link["_resolved"] = self.records[link["ref"]]
        return record

    def _touch_below(self, uri):
        """Saving a record moves the dates of all that is under it."""
        for child, record in self.records.items():
            if (record.get("parent") or record.get("resource")) == {"ref": uri}:
                self.changed_at[child] = time.time()
                self._touch_below(child)

    def _save(self, uri, record):
        before = self.records.get(uri, {})
        if before.get("suppressed"):
            return _json({"error": "A record that has been suppressed is read-only."}, 409)
        if record.get("lock_version") != before.get("lock_version"):
            return _json({"error": "The record has been modified since you fetched it."}, 409)
        found = faults(record) + shared_faults(record)
        found += [key for key in NEEDED.get(uri.split("/")[-2], ()) if key not in record]
        found += [
            "ref" for link in record.get("subjects", ()) if link.get("ref") not in self.records
        ]
        if found:
            return _json({"error": {key: ["is invalid"] for key in found}}, 400)
        for other, twin in self.records.items() if identity(derived(record)) else ():
            if other != uri and identity(twin) == identity(record):
                error = {"title": ["must be unique"], "conflicting_record": [other]}
                return _json({"error": error}, 400)
        for stored in record.get("notes", ()):
            stored.setdefault("persistent_id", secrets.token_hex(16))
            for part in (stored, *stored.get("subnotes", ())):
                part.setdefault("publish", False)
        # The record is replaced whole, so whatever was left out is gone.
        version = before.get("lock_version", -1) + 1
        self.put(uri, record | {"lock_version": version})
        self._touch_below(uri)
        self.saved.append(uri)
        return _json({"status": "Updated", "uri": uri, "lock_version": version})
