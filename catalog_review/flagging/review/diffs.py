"""A word diff as HTML."""

from html import escape

from django.utils.safestring import SafeString, mark_safe

from catalog_review.core.text.diff import stretches


def word_diff(old: str, new: str, context: int | None = None) -> SafeString:
    """HTML with <del> and <ins>. `context` keeps only so many characters around each change."""
    parts = stretches(old, new)
    pieces = []
    for index, (removed, added) in enumerate(parts):
        if removed != added:
            pieces += [f"<del>{escape(removed)}</del>"] * bool(removed)
            pieces += [f"<ins>{escape(added)}</ins>"] * bool(added)
        elif context and len(added) > 3 * context:
            head = added[:context].rpartition(" ")[0] if index else ""
            tail = added[-context:].partition(" ")[2] if index < len(parts) - 1 else ""
            pieces.append(escape(f"{head} … {tail}"))
        else:
            pieces.append(escape(added))
    return mark_safe("".join(pieces))
