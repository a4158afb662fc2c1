"""A fictional AtoM, whose OAI-PMH departs from the protocol as the real one does."""

from datetime import datetime, timedelta

from .oai_server import OaiServer


class AtomServer(OaiServer):
    deleted_record = "no"

    def __init__(self):
        super().__init__()
        self.parents = {}
        # The fonds whose EAD is not in the cache.
        self.uncached = set()

    def put(self, name, title, parent=None):
        """Only the record's own date moves, and a deleted one leaves no trace."""
        if title is None:
            del self.records[name]
        else:
            super().put(name, title)
            self.parents.setdefault(name, parent)
        later = datetime.fromisoformat(self.now) + timedelta(minutes=1)
        self.now = f"{later:%Y-%m-%dT%H:%M:%SZ}"

    def names(self, prefix):
        listed = [name for name in self.records if prefix != "oai_ead" or not self.parents[name]]
        return sorted(listed, key=lambda name: self.records[name][0])

    def page_size(self, verb, prefix):
        return 1 if (verb, prefix) == ("ListRecords", "oai_ead") else 2

    def header(self, name):
        fonds = f"<setSpec>oai:{self.host}_{self.parents[name] or name}</setSpec>"
        return super().header(name).replace("</header>", f"{fonds}</header>")

    def metadata(self, name, prefix):
        components = "".join(
            f"<c><did><unittitle>{title}</unittitle></did></c>"
            for below, (_, title) in self.records.items()
            if self.parents[below] == name
        )
        metadata = super().metadata(name, prefix)
        return metadata.replace("</archdesc>", f"<dsc>{components}</dsc></archdesc>")

    def record(self, name, prefix):
        if prefix == "oai_ead" and name in self.uncached:
            return f'<error code="cannotDisseminateFormat">No EAD for item {name}.</error>'
        return super().record(name, prefix)
