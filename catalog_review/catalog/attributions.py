"""Which vocabulary each heading is from. A source or URI belongs to the words, not to the field."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from catalog_review.catalog.models import Attribution
from catalog_review.core.database import batched, id_list, insert_rows
from catalog_review.core.formats.headings import LOCAL, Authority, key_of, source_code


class Attributed(NamedTuple):
    authority: Authority
    # The latest version that has these words and an attribution, if any has.
    revision_id: int | None


def attribute(by_revision: Mapping[int, Authority]) -> None:
    columns = Authority._fields
    insert_rows(
        Attribution,
        ("revision", *columns),
        [(revision_id, *authority) for revision_id, authority in by_revision.items()],
        "(revision_id) DO UPDATE SET " + ", ".join(f"{c} = excluded.{c}" for c in columns),
    )


def authorities_of(texts: Mapping[int, str]) -> dict[int, Attributed]:
    """What holds for each field, by id, when it has this text."""
    known = defaultdict(list)
    for field_ids in batched(texts, 2000):
        rows = Attribution.objects.filter(revision__field__in=id_list(field_ids)).values_list(
            "revision__field",
            "revision__sequence",
            "revision",
            "revision__text",
            *Authority._fields,
        )
        for field_id, _, revision_id, text, *authority in sorted(rows, reverse=True):
            known[field_id].append((text, Attributed(Authority(*authority), revision_id)))
    return {pk: _for_words(texts[pk], versions) for pk, versions in known.items()}


def _for_words(text: str, versions: list[tuple[str, Attributed]]) -> Attributed:
    for words, attributed in versions:
        if words == text or key_of(words) == key_of(text):
            return attributed
    latest = versions[0][1].authority
    source = latest.source if source_code(latest.source) == LOCAL else ""
    return Attributed(Authority(latest.type, source), None)
