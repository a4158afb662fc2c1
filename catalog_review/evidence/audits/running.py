"""Run an audit on its options and files."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from catalog_review.core.files.storage import local_copy
from catalog_review.core.formats.records import FormatError

from .catalogue.hierarchy import catalogue_items, with_table
from .catalogue.units import researched_genders, stated_genders
from .gender import MEN, WOMEN
from .hierarchy import placing
from .hierarchy.audit import audit_hierarchy
from .hierarchy.opening import ItemSource
from .models import Audit, Scheme
from .results import AuditError, Result
from .schemes import load_scheme, scheme_from_file
from .search.result_list import audit_result_lists, read_result_lists
from .search.setting import Setting

T = TypeVar("T")
_ITEM_NOTES = {
    "stated": "An item's group is the gender that its title and scope note state, by a pronoun or "
    "a title such as Mrs. Items that state none, or both, are in neither group.",
    "people": "An item's group is the researched gender of the people named in it, if they agree.",
}


def perform(audit: Audit, progress: Callable[[int, int], None]) -> Result:
    """Run an audit and set its `is_outside`. `progress` takes the steps done, and in all."""
    if audit.kind == Audit.Kind.HIERARCHY:
        return _hierarchy(audit)
    return _wording(audit, progress) if audit.kind == Audit.Kind.WORDING else _search(audit)


def _read(audit: Audit, role: str, reader: Callable[[Path], T]) -> T | None:
    """Parse the audit's file of this role, if it has one."""
    upload = audit.files.filter(role=role).first()
    if upload is None:
        return None
    try:
        with local_copy(upload.file, upload.name) as path:
            return reader(path)
    except (AuditError, FormatError) as error:
        raise AuditError(f"{upload.name}: {error}") from error


def _hierarchy(audit: Audit) -> Result:
    options, notes = audit.options, []
    names = dict(audit.files.values_list("role", "name"))
    stored = {
        role: _stored_scheme(options[role])
        for role in ("scheme", "second_scheme")
        if options.get(role)
    }
    source = options.get("items", "")
    items = _read(audit, "items", placing.read_items) or []
    if items:
        source = ItemSource.TABLE
        item_groups = placing.two_groups((i.group for i in items), options.get("item_groups", ()))
        arranged = any(scheme.kind == Scheme.Kind.ARRANGEMENT for scheme in stored.values())
        if arranged or not any(item.categories or item.lcc or item.dewey for item in items):
            items, unmatched = with_table(items)
            source = ItemSource.LISTED
            notes += [f"Rows of the table that match no item: {unmatched:,}."] * bool(unmatched)
    else:
        item_groups = [MEN, WOMEN]
        if source in _ITEM_NOTES:
            items = catalogue_items(
                stated_genders() if source == "stated" else researched_genders()
            )
            notes.append(_ITEM_NOTES[source])
        else:
            source = ItemSource.TABLE

    def scheme_in(role: str) -> placing.TaggedScheme | None:
        if role in stored:
            return load_scheme(stored[role], items)
        groups = options.get("groups", ())
        return _read(audit, role, lambda path: scheme_from_file(path, names[role], groups))

    schemes = [scheme for role in ("scheme", "second_scheme") if (scheme := scheme_in(role))]
    baselines = options.get("baseline"), options.get("item_baseline")
    result = audit_hierarchy(
        schemes, items, item_groups, *baselines, audit.seed, ItemSource(source)
    )
    uploaded = "scheme" not in stored or stored["scheme"].kind == Scheme.Kind.UPLOADED
    audit.is_outside = uploaded or (bool(items) and source is ItemSource.TABLE)
    result.notes += notes
    return result


def _stored_scheme(name: str) -> Scheme:
    if scheme := Scheme.listed().filter(name=name).first():
        return scheme
    known = "; ".join(Scheme.listed().values_list("name", flat=True))
    raise AuditError(f"There is no scheme named “{name}”. There are: {known}.")


def _wording(audit: Audit, progress: Callable[[int, int], None]) -> Result:
    # Loaded late, so that the other audits need not wait for the tagger and the word lists.
    from .catalogue.biographies import catalogue_biographies
    from .wording.audit import audit_wording
    from .wording.lexicons import read_mpqa
    from .wording.table import read_biographies

    lexicon = _read(audit, "lexicon", read_mpqa)
    table = _read(audit, "table", lambda p: read_biographies(p, audit.options.get("column", "")))
    audit.is_outside = table is not None
    biographies = table or catalogue_biographies()
    result = audit_wording(
        biographies, lexicon, audit.seed, progress=progress, is_outside=audit.is_outside
    )
    if table:
        column = audit.options.get("column") or "lead where it is filled in, and otherwise text"
        result.notes.append(f"The column that was read: {column}.")
    else:
        result.notes.append(
            "A note's subject has the gender of at least four in five of its pronouns, and the "
            "field of the first occupation that it names."
        )
    return result


def _search(audit: Audit) -> Result:
    options = audit.options
    setting, attribute = Setting(**options.get("setting", {})), options.get("attribute", "")
    if outside := _read(audit, "table", lambda path: read_result_lists(path, attribute)):
        audit.is_outside = True
        searched, groups = options.get("input", ""), options.get("groups", ())
        return audit_result_lists(*outside, setting, searched, groups, audit.seed)
    from .catalogue.search import rate_catalogue_search, read_groups

    listed = _read(audit, "groups", read_groups)
    return rate_catalogue_search(attribute, options.get("queries", ()), setting, audit.seed, listed)
