"""A fictional OAI-PMH 2.0 repository that enforces the protocol's rules on arguments."""

import re

from .loopback import Loopback, Response

FORMATS = {
    "oai_dc": "http://www.openarchives.org/OAI/2.0/oai_dc/",
    "oai_ead": "urn:isbn:1-931666-22-9",
    "marc21": "http://www.loc.gov/MARC21/slim",
}
RECORDS = {
    "oai_dc": "<dc><identifier>{name}</identifier><title>{title}</title></dc>",
    "oai_ead": "<ead><eadheader><eadid>{name}</eadid></eadheader><archdesc level='fonds'><did>"
    "<unitid>{name}</unitid><unittitle>{title}</unittitle></did></archdesc></ead>",
    "marc21": "<record><leader>00000nam a2200000 a 4500</leader><datafield tag='245' ind1='0' "
    "ind2='0'><subfield code='a'>{title}</subfield></datafield></record>",
}
PAGE = 2


class OaiServer(Loopback):
    def __init__(self):
        super().__init__()
        self.now = "2026-01-10T08:00:00Z"
        self.has_times = True
        self.records = {}
        self.tokens = {}

    def put(self, name, title):
        """A title of None deletes the record."""
        self.records[name] = (self.now, title)

    def lists(self):
        asked = [{name: values[0] for name, values in r.query.items()} for r in self.requests]
        return [query for query in asked if query.pop("verb") == "ListRecords"]

    def reply(self, content):
        return Response(
            '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{self.now}</responseDate><request/>{content}</OAI-PMH>"
        )

    def answer(self, request):
        query = {name: values[0] for name, values in request.query.items()}
        verb = query.pop("verb", "")
        if verb == "Identify":
            granularity = "YYYY-MM-DD" + "Thh:mm:ssZ" * self.has_times
            return self.reply(f"<Identify><granularity>{granularity}</granularity></Identify>")
        if verb == "ListMetadataFormats":
            formats = "".join(
                f"<metadataFormat><metadataPrefix>{prefix}</metadataPrefix>"
                f"<metadataNamespace>{namespace}</metadataNamespace></metadataFormat>"
                for prefix, namespace in FORMATS.items()
            )
            return self.reply(f"<{verb}>{formats}</{verb}>")
        return self.reply(self._list(query) if verb == "ListRecords" else '<error code="badVerb"/>')

    def _list(self, query):
        start = 0
        if token := query.pop("resumptionToken", None):
            if query:
                return '<error code="badArgument"/>'
            if token not in self.tokens:
                return '<error code="badResumptionToken"/>'
            query, start = self.tokens[token]
        since = query.get("from", "1900-01-01")
        pattern = r"\d{4}-\d\d-\d\d" + r"(T\d\d:\d\d:\d\dZ)?" * self.has_times
        if not re.fullmatch(pattern, since) or set(query) - {"from", "set", "metadataPrefix"}:
            return '<error code="badArgument"/>'
        if query.get("metadataPrefix") not in FORMATS:
            return '<error code="cannotDisseminateFormat"/>'
        names = [name for name, (stamp, _) in self.records.items() if stamp >= since]
        if not names:
            return '<error code="noRecordsMatch"/>'
        token = f"a+b/{start}=%" if start + PAGE < len(names) else ""
        self.tokens[token] = query, start + PAGE
        records = "".join(self._record(n, query["metadataPrefix"]) for n in names[start:][:PAGE])
        return (
            f'<ListRecords>{records}<resumptionToken completeListSize="{len(names)}">{token}'
            "</resumptionToken></ListRecords>"
        )

    def _record(self, name, prefix):
        stamp, title = self.records[name]
        header = f"<identifier>oai:fictional:{name}</identifier><datestamp>{stamp}</datestamp>"
        if title is None:
            return f'<record><header status="deleted">{header}</header></record>'
        metadata = RECORDS[prefix].format(name=name, title=title)
        return f"<record><header>{header}</header><metadata>{metadata}</metadata></record>"
