"""Fictional finding aids, and the way through import and export."""

import io
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from catalog_review.catalog.models import Unit
from catalog_review.catalog.revisions import revise
from catalog_review.core.jobs.runner import run_due
from catalog_review.transfer.exchange.exporting.sources import export_sources
from catalog_review.transfer.exchange.importing.intake import import_files
from catalog_review.transfer.exchange.importing.outcome import report_of
from tests.factories import field_with


@dataclass
class C:
    title: str
    children: list = field(default_factory=list)
    scope: str = ""
    id: str = ""
    code: str = ""
    more: str = ""

    def xml(self, tag="c"):
        code = f"<unitid>{self.code}</unitid>" if self.code else ""
        scope = f"<scopecontent><p>{escape(self.scope)}</p></scopecontent>" if self.scope else ""
        below = "".join((C(c) if isinstance(c, str) else c).xml() for c in self.children)
        if tag == "archdesc":
            below = f"<dsc>{below}</dsc>"
        identifier = f' id="{self.id}"' if self.id else ""
        did = f"<did>{code}<unittitle>{escape(self.title)}</unittitle></did>"
        return f'<{tag} level="file"{identifier}>{did}{scope}{self.more}{below}</{tag}>'


def ead(*children, title="Oake papers", code="MS 41", eadid="ms41", **details):
    header = (
        f"<eadheader><eadid>{eadid}</eadid><filedesc><titlestmt><titleproper>{title}"
        "</titleproper></titlestmt></filedesc></eadheader>"
    )
    return f"<ead>{header}{C(title, list(children), code=code, **details).xml('archdesc')}</ead>"


def queue(content, name="oake.xml", **options):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return import_files([(name, stream)], **options)


def load(content, name="oake.xml", **options):
    """Import without classifying, and return the report."""
    upload = queue(content, name, **options)
    run_due(kind="exchange.import")
    assert upload.imports.first().job.state == "done", upload.imports.first().job.error
    return report_of(upload)


def changed(report):
    names = ("created", "updated", "withdrawn", "conflicts")
    return {name: report[name] for name in names if report[name]}


def rewrite(old, new, author):
    found = field_with(old) if isinstance(old, str) else old
    return revise(found, new, author=author, reason="Names her", based_on=found.current_id)


def exported(folder):
    folder.mkdir(exist_ok=True)
    results = [result for _, result in export_sources(folder)]
    assert all(result.path for result in results), [result.messages for result in results]
    return {result.path.name: result.path.read_bytes() for result in results}


def tree(parent=None):
    """The live catalogue as nested titles. Checks each path on the way."""
    shape = []
    for unit in Unit.objects.filter(parent=parent, withdrawn=False).order_by("position", "pk"):
        assert unit.path == f"{parent.path if parent else ''}{unit.pk:08x}"
        below = tree(unit)
        shape.append((unit.title, below) if below else unit.title)
    return shape
