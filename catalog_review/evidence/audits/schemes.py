"""Stored schemes: uploading them, tagging their branches and loading them for an audit."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.db import transaction

from .catalogue.hierarchy import arrangement, call_numbers
from .hierarchy import placing
from .hierarchy.schemes import read_scheme
from .hierarchy.tree import Category, Tree
from .models import Scheme, Tag
from .results import AuditError
from .tables import MAX_BYTES

LONGEST_KEY = 500


def scheme_from_file(path: Path, name: str, groups: Sequence[str] = ()) -> placing.TaggedScheme:
    """A scheme with the tags that its file gives."""
    categories = read_scheme(path)
    groups = placing.two_groups((category.group for category in categories), groups)
    return placing.TaggedScheme(name, placing.UPLOADED, Tree(categories), groups)


def store_upload(file: File, name: str, groups: Sequence[str] = ()) -> Scheme:
    """Keep an uploaded scheme. Only the tags that start a branch are kept, so they can change."""
    if file.size > MAX_BYTES:
        raise AuditError(f"A scheme may have up to {MAX_BYTES >> 20} MB.")
    with TemporaryDirectory() as folder:
        path = Path(folder, "scheme" + re.sub(r"[^.\w]", "", Path(file.name or "").suffix)[:10])
        with path.open("wb") as copy:
            copy.writelines(file.chunks())
        scheme = scheme_from_file(path, name, groups)
    tree = scheme.tree
    # Reading this refuses a scheme that is too deep now, and not at each later use.
    _ = tree.paths
    if any(len(category.key) > LONGEST_KEY for category in tree.categories):
        raise AuditError(f"A category's id may have up to {LONGEST_KEY} characters.")
    stored = Scheme(name=scheme.name, kind=scheme.kind)
    if len(scheme.groups) == 1:
        stored.first_group, stored.second_group = scheme.groups[0], f"not {scheme.groups[0]}"
    elif scheme.groups:
        stored.first_group, stored.second_group = scheme.groups
    if max(map(len, stored.groups)) > 100:
        raise AuditError("A group's name may have up to 100 characters.")
    stored.categories = [
        [c.key, c.label, list(c.parents), c.code, "", c.topic, c.start] for c in tree.categories
    ]
    tags = scheme.needed_tags()
    with transaction.atomic():
        stored.save()
        Tag.objects.bulk_create(Tag(scheme=stored, key=k, side=side) for k, side in tags.items())
    return stored


def load_scheme(
    stored: Scheme, items: Sequence[placing.Item] | None = None
) -> placing.TaggedScheme:
    """A stored scheme with its tags. A tree of call numbers comes from `items` or the catalogue."""
    if stored.kind == Scheme.Kind.UPLOADED:
        tree = Tree([Category(*row) for row in stored.categories])
    elif stored.kind == Scheme.Kind.ARRANGEMENT:
        tree = arrangement()
    else:
        numbers = [getattr(i, stored.kind) for i in items] if items else call_numbers(stored.kind)
        tree = placing.call_number_tree(stored.kind, numbers)
    for key, side in stored.tags.values_list("key", "side"):
        if key in tree.index:
            group = placing.NO_GROUP if side == Tag.Side.NEITHER else stored.groups[side]
            tree.categories[tree.index[key]].group = group
    return placing.TaggedScheme(stored.name, stored.kind, tree, stored.groups, stored.pk)


def set_tag(scheme: Scheme, key: str, side: int | None) -> None:
    """Tag a branch or, with None, let it inherit again."""
    if side is None:
        scheme.tags.filter(key=key).delete()
    else:
        scheme.tags.update_or_create(key=key, defaults={"side": side})
