"""The pages that come with the package, as Markdown files in pages/."""

from functools import cache
from pathlib import Path

from django.utils.text import slugify

from classifiers.codes import BIAS_CODES, CODES
from classifiers.engine.rules import Example
from classifiers.kinds import KINDS
from classifiers.topics import TERM_PREFIX, TERM_TOPICS, topic_of

FOLDER = Path(__file__).parent / "pages"

SECTIONS = {
    "Start here": ("start", "codes"),
    "Using your judgement": (
        "researching-a-name",
        "creators-own-words",
        "self-description",
        "trans-and-gender-diverse-people",
        "communities-that-disagree",
    ),
    "Codes that ask for a decision": tuple(map(slugify, BIAS_CODES)),
    "Kinds of flag": (*KINDS, "term-lists", "other-concern"),
    "Topics of harmful terms": tuple(TERM_TOPICS),
    "Codes that give context": tuple(slugify(code) for code in CODES if code not in BIAS_CODES),
}


@cache
def sources() -> dict[str, str]:
    """Each page's Markdown by slug, in reading order."""
    slugs = (slug for section in SECTIONS.values() for slug in section)
    return {slug: (FOLDER / f"{slug}.md").read_text(encoding="utf-8").strip() for slug in slugs}


def rule_examples(slug: str) -> dict[str, list[Example]]:
    """The examples in a kind's rule file, by what becomes of them. Other pages have none."""
    if not (kind := KINDS.get(slug)):
        return {}
    always = [example for rule in kind.rules if rule.always for example in rule.flags]
    weighed = [one for rule in kind.rules if rule.reasons and not rule.always for one in rule.flags]
    groups = {
        "Always flagged": always,
        "Flagged or not, as the rest of the description weighs": list(dict.fromkeys(weighed)),
        "Not this kind of flag": list(kind.leaves),
    }
    return {heading: examples for heading, examples in groups.items() if examples}


def title_and_body(source: str) -> tuple[str, str]:
    heading, _, body = source.partition("\n\n")
    return heading.removeprefix("# "), body


def source_of(title: str, body: str) -> str:
    return f"# {title}\n\n{body}"


def slug_for(code: str, kind: str) -> str:
    """The page that explains a flag."""
    if kind in KINDS:
        return kind
    if code in CODES:
        return slugify(code)
    if topic_of(code) in TERM_TOPICS.values():
        return slugify(topic_of(code))
    return "term-lists" if code.startswith(TERM_PREFIX) else "other-concern"
