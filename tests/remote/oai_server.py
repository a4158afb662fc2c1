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
    deleted_record = "persistent"
    host = "fictional.example:archive"

    def __init__(self):
        super().__init__()
        self.now = "2026-01-10T08:00:00Z"
        self.has_times = True
        self.records = {}
        self.tokens = {}

    def put(self, name, title):
        """A title of None deletes the record."""
        self.records[name] = (self.now, title)

    def asked(self, verb):
        asked = [{name: values[0] for name, values in r.query.items()} for r in self.requests]
        return [query for query in asked if query.pop("verb") == verb]

    def lists(self):
        return self.asked("ListRecords")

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
            return self.reply(
                f"<Identify><deletedRecord>{self.deleted_record}</deletedRecord>"
                f"<granularity>{granularity}</granularity></Identify>"
            )
        if verb == "ListMetadataFormats":
            formats = "".join(
                f"<metadataFormat><metadataPrefix>{prefix}</metadataPrefix>"
                f"<metadataNamespace>{namespace}</metadataNamespace></metadataFormat>"
                for prefix, namespace in FORMATS.items()
            )
            return self.reply(f"<{verb}>{formats}</{verb}>")
        if verb == "GetRecord":
            return self.reply(self._get(**query))
        if verb in ("ListRecords", "ListIdentifiers"):
            return self.reply(self._list(verb, query))
        return self.reply('<error code="badVerb"/>')

    def names(self, prefix):
        return list(self.records)

    def page_size(self, verb, prefix):
        return PAGE

    def header(self, name):
        stamp, title = self.records[name]
        status = ' status="deleted"' if title is None else ""
        return (
            f"<header{status}><identifier>oai:{self.host}_{name}</identifier>"
            f"<datestamp>{stamp}</datestamp></header>"
        )

    def metadata(self, name, prefix):
        return RECORDS[prefix].format(name=name, title=self.records[name][1])

    def record(self, name, prefix):
        if self.records[name][1] is None:
            return f"<record>{self.header(name)}</record>"
        metadata = self.metadata(name, prefix)
        return f"<record>{self.header(name)}<metadata>{metadata}</metadata></record>"

    def _get(self, identifier, metadataPrefix):
        name = identifier.rpartition("_")[2]
        if name not in self.records:
            return '<error code="idDoesNotExist"/>'
        record = self.record(name, metadataPrefix)
        return record if record.startswith("<error") else f"<GetRecord>{record}</GetRecord>"

    def _list(self, verb, query):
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
        if (prefix := query.get("metadataPrefix")) not in FORMATS:
            return '<error code="cannotDisseminateFormat"/>'
        names = [name for name in self.names(prefix) if self.records[name][0] >= since]
        end = start + self.page_size(verb, prefix)
        if not names[start:end]:
            return '<error code="noRecordsMatch"/>'
        token = f"a+b/{start}=%" if end < len(names) else ""
        self.tokens[token] = query, end
        items = "".join(
            self.record(name, prefix) if verb == "ListRecords" else self.header(name)
            for name in names[start:end]
        )
        return (
            f'<{verb}>{items}<resumptionToken completeListSize="{len(names)}">{token}'
            f"</resumptionToken></{verb}>"
        )
