"""A fictional ArchivesSpace that enforces the API's documented rules, and its EAD export."""

import json
import re
import secrets
from urllib.parse import parse_qs

from .loopback import Loopback, Response

PASSWORD = "marbled endpapers 1740"
RESOURCE = "/repositories/2/resources/7"
LETTER = "/repositories/2/archival_objects/70"
DIARY = "/repositories/2/archival_objects/71"
NAMESAKE = "/repositories/2/archival_objects/99"

EXPORT = f"""<ead><eadheader><eadid/></eadheader><archdesc level="collection">
<did><unitid>MS.12</unitid><unittitle>Reid papers</unittitle>
<origination><persname>Reid, Mrs</persname></origination></did>
<bioghist id="aspace_bio"><head>Life</head><p>His wife read <title>Emma</title> &amp; "Persuasion".
</p><p>She wove.</p><chronlist><chronitem><date>1901</date>
<eventgrp><event>Became chairman</event></eventgrp></chronitem></chronlist></bioghist>
<dsc><c id="aspace_ref1"><did><unittitle>Letter from Mrs John Reid</unittitle></did>
<scopecontent><p>Gossip &amp; news</p></scopecontent></c>
<c id="aspace_ref2"><did><unittitle>Diary of a spinster</unittitle>
<unitid type="aspace_uri">{DIARY}</unitid></did></c></dsc></archdesc></ead>"""


def _text(content, publish=True):
    return {"jsonmodel_type": "note_text", "content": content, "publish": publish}


def _note(type, persistent_id, *subnotes):
    return {
        "jsonmodel_type": "note_multipart",
        "type": type,
        "persistent_id": persistent_id,
        "publish": True,
        "subnotes": list(subnotes),
    }


def _component(ref_id, title, *notes, resource=RESOURCE):
    return {"ref_id": ref_id, "title": title, "notes": list(notes), "resource": {"ref": resource}}


def _records():
    biography = _note(
        "bioghist",
        "bio",
        _text("His wife read <title>Emma</title> & “Persuasion”.\n\nShe wove."),
        _text("Staff only", publish=False),
        {
            "jsonmodel_type": "note_chronology",
            "items": [{"event_date": "1901", "events": ["Became chairman"]}],
        },
    )
    scope = _note("scopecontent", "made-there", _text("Gossip & news"))
    records = {
        RESOURCE: {"id_0": "MS", "id_1": "12", "title": "Reid papers", "notes": [biography]},
        NAMESAKE: _component(
            "ref1", "Letter from Mrs John Reid", resource="/repositories/2/resources/8"
        ),
        LETTER: _component("ref1", "Letter from Mrs John Reid", scope),
        DIARY: _component("aspace_ref2", "Diary of a spinster"),
    }
    for uri, record in records.items():
        record.update(uri=uri, lock_version=3, instances=[{"instance_type": "mixed_materials"}])
    return records


def _json(value, status=200):
    return Response(json.dumps(value), status)


class AspaceServer(Loopback):
    def __init__(self):
        super().__init__()
        self.records = _records()
        self.sessions = set()
        self.saved = []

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
            return _json(self.records[request.path])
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

    def _save(self, uri, record):
        if record.get("lock_version") != self.records[uri]["lock_version"]:
            return _json({"error": "The record has been modified since you fetched it."}, 409)
        for note in record.get("notes", ()):
            if note["jsonmodel_type"] == "note_singlepart":
                contents = note["content"]
            else:
                contents = [part.get("content", "list") for part in note["subnotes"]]
            if not isinstance(contents, list) or not all(0 < len(c) <= 65_000 for c in contents):
                return _json({"error": {"notes": ["Content is invalid"]}}, 400)
        # The record is replaced whole, so whatever was left out is gone.
        self.records[uri] = record | {"lock_version": record["lock_version"] + 1}
        self.saved.append(uri)
        return _json({"status": "Updated", "uri": uri, "lock_version": record["lock_version"] + 1})
