import csv
import io
import re
from uuid import uuid4

from tests.programs import wait_until

UNITS = 1700
COMPARED = ("reference", "field", "code", "matched", "reason", "score")


def flags_of(sheet, number):
    rows = csv.DictReader(io.StringIO(sheet.lstrip("\ufeff")))
    own = (row for row in rows if row["reference"].split("/")[0] == f"FIC{number}")
    return sorted(tuple(row[name] for name in COMPARED) for row in own)


class Team:
    """A manager at work on a running installation, who remembers what it acknowledged."""

    def __init__(self, installation):
        self.session = installation.first_account()
        page = self.session.post("/api/tokens/", {"name": "A test"}).text
        token = re.search(r'id="secret"[^>]*value="([^"]+)"', page)[1]
        self.session.http.headers["Authorization"] = f"Bearer {token}"
        self.decided, self.revised = [], []
        self.session.post("/exchange/sample/")
        self.wait_for(1)
        # One flag of each description, since revising it may change its other flags.
        by_field = {flag["field_id"]: flag for flag in self.read("flags?fonds=1")["items"]}
        self.sample_flags = list(by_field.values())

    def read(self, path):
        return self.session.get(f"/api/v1/{path}").json()

    def upload(self, path):
        with path.open("rb") as file:
            return self.session.post("/api/v1/imports", files={"files": file}).json()["id"]

    def wait_for(self, upload):
        def finished():
            report = self.read(f"imports/{upload}")
            return report["stage"] == "finished" and report

        return wait_until(finished, 240, "the import", pause=0.3)

    def decide_and_revise(self):
        flag = self.sample_flags.pop()
        self.session.post("/api/v1/decisions", json={"flags": [flag["id"]], "verdict": "confirmed"})
        self.decided.append(flag["id"])
        last = self.read(f"fields/{flag['field_id']}/history")[-1]
        change = {"text": f"{last['text']} {uuid4()}", "reason": "Why", "based_on": last["id"]}
        self.session.post(f"/api/v1/fields/{flag['field_id']}/revisions", json=change)
        self.revised.append((flag["field_id"], change["text"]))

    def assert_whole(self, upload, number, undisturbed):
        report = self.wait_for(upload)
        assert (report["created"], report["files"][0]["state"]) == (UNITS, "done")
        sheet = self.session.get("/exchange/flags/?status=all").content.decode()
        assert flags_of(sheet, number) == undisturbed(number)
        for flag in self.decided:
            assert self.read(f"flags/{flag}/decisions")[0]["verdict"] == "confirmed"
        for field, text in self.revised:
            assert text in [version["text"] for version in self.read(f"fields/{field}/history")]
