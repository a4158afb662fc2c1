"""Every example in the rule files, and what adding to those files does."""

import json
import shutil

import pytest
from django.urls import reverse
from django.utils.html import escape

from classifiers import store
from classifiers.contract import Description, ModelError
from classifiers.engine.language import Language
from classifiers.kinds import KINDS
from classifiers.languages import ENGLISH
from classifiers.models.cascade import Cascade
from tests.installation import ROOT

FLAGS = [(rule, example) for rule in ENGLISH.rules.values() for example in rule.flags]
LEAVES = [(kind, example) for kind in KINDS.values() for example in kind.leaves]
EXAMPLES = [Description(example.text, example.field) for _, example in FLAGS + LEAVES]

NEW_KIND = """
label = "A woman marked out in her work"
codes = ["Stereotype"]
leaves = ["Letter from a typist."]

[rules.lady-worker]
patterns = '"lady|woman" occupation'
always = ["Stereotype"]
traits = ["word"]
reasons.Stereotype = "“{words}” treats a woman in this work as an exception."
flags = ["Letter from a [lady typist]."]
"""


def named(value):
    return getattr(value, "text", None) or getattr(value, "name", None) or value.slug


def matches(model, example):
    """Each match's rule and characters."""
    tagged = model.tag([Description(example.text, example.field)])
    [parse] = tagged.parses
    return [(m.rule, tagged.batch.offsets(parse.text, m.first, m.stop)) for m in parse.matches]


@pytest.mark.parametrize(("rule", "example"), FLAGS, ids=named)
def test_a_rule_matches_the_words_of_its_example(model, spans, rule, example):
    place = len(example.before), len(example.before + example.words)
    assert (rule, place) in matches(model, example)
    for code in rule.always:
        assert spans(example.text, code, field=example.field)[example.words].kind == rule.kind


@pytest.mark.parametrize(("kind", "example"), LEAVES, ids=named)
def test_a_kind_leaves_its_counter_examples(model, kind, example):
    assert [
        rule for rule, _ in matches(model, example) if rule in kind.rules and rule.reasons
    ] == []
    [prediction] = model.classify([Description(example.text, example.field)])
    assert prediction.assessed and kind.slug not in {span.kind for span in prediction.spans}


def test_every_rule_with_patterns_and_every_kind_has_examples():
    assert [name for name, rule in ENGLISH.rules.items() if not rule.flags] == ["weighted-words"]
    assert all(kind.leaves for kind in KINDS.values())


def test_every_weight_belongs_to_a_rule(model):
    assert set(model.svms.rule_weights) <= set(ENGLISH.rules)


@pytest.mark.parametrize("kind", KINDS.values(), ids=named)
def test_a_kinds_page_shows_its_examples(client_as, volunteer, kind):
    page = client_as(volunteer).get(reverse("guidelines:page", args=[kind.slug])).text
    for example in (one for rule in kind.rules if rule.reasons for one in rule.flags):
        assert f"{escape(example.before)}<mark>{escape(example.words)}</mark>" in page
    assert all(escape(example.text) in page for example in kind.leaves)


@pytest.fixture
def english(tmp_path):
    return shutil.copytree(ROOT / "classifiers/languages/en", tmp_path / "en")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_a_rule_that_never_fires_changes_the_version_and_no_prediction(model, english):
    unused = """[rules.aardvark]
patterns = '"aardvark"'
always = ["Omission"]
traits = ["word"]
reasons.Omission = "“{words}” is an aardvark."

[rules."""
    edit(english / "rules/husbands-name.toml", "[rules.", unused)
    changed = Cascade.load(store.SHIPPED, Language(english))
    assert next(iter(changed.language.rules)) == "aardvark"
    assert changed.version != model.version
    assert changed.classify(EXAMPLES) == model.classify(EXAMPLES)
    # A local model's weights go by these ids, so it is not disturbed either.
    for old, new in zip(model.examine(EXAMPLES), changed.examine(EXAMPLES), strict=True):
        assert old.features.tolist() == new.features.tolist()
    assert changed.classify([Description("An aardvark.")])[0].codes == ["Omission"]


@pytest.mark.parametrize(
    ("file", "old", "new", "is_same"),
    [
        ("words/forenames.toml", "aaron", "aaron abelard", False),
        ("rules/honours.toml", "measures a man", "weighs a man", False),
        ("rules/honours.toml", "[words]\n", "# A comment.\r\n[words]\r\n", True),
    ],
)
def test_the_version_follows_words_and_reasons_but_not_comments(
    model, english, file, old, new, is_same
):
    edit(english / file, old, new)
    assert (Cascade.load(store.SHIPPED, Language(english)).version == model.version) == is_same


def test_the_version_follows_the_weights(model, tmp_path):
    changed = Cascade.load(store.SHIPPED, ENGLISH)
    changed.svms.rule_weights["honour"]["Stereotype"] += 0.1
    changed.save(tmp_path / "model")
    assert store.load(tmp_path / "model").version == changed.version != model.version


def test_a_new_kind_needs_only_its_rule_file_and_its_page(install, tmp_path):
    source = tmp_path / "source"
    for folder in ("catalog_review", "classifiers", "templates", "static"):
        shutil.copytree(ROOT / folder, source / folder)
    (source / "classifiers/languages/en/rules/marked-out.toml").write_text(NEW_KIND, "utf-8")
    page = source / "catalog_review/flagging/guidelines/pages/marked-out.md"
    page.write_text("# A woman marked out in her work\n\nName the work alone.\n")
    installation = install("migrate", PYTHONPATH=str(source))
    (installation.folder / "list.csv").write_text(
        "Reference,Title\nA/1,Letter from a lady typist\n"
    )
    installation.run("import_catalog", "list.csv")
    installation.run("export_flags", "--out", "flags.csv")
    assert "treats a woman in this work" in (installation.folder / "flags.csv").read_text("utf-8")
    installation.serve()
    session = installation.first_account()
    guidance = session.get(reverse("guidelines:page", args=["marked-out"])).text
    assert "Name the work alone." in guidance and "<mark>lady typist</mark>" in guidance
    queue = session.get(reverse("review:index"), params={"kind": "marked-out"}).text
    assert "A woman marked out in her work" in queue and "lady typist" in queue


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("occupation'", "ocupation'", "lady-worker: ocupation is not a class"),
        ("occupation'", "(occupation'", r"expected \) but found the end"),
        ("occupation'", "lady-worker'", "leads back to it"),
        ("always", "allways", "marked-out.toml: .*allways"),
        ("label", "lable", "marked-out.toml: the key 'lable'"),
        ('codes = ["Stereotype"]', 'codes = ["Omission"]', "reasons only for the kind's codes"),
        ("lady-worker", "honour", "honour is already defined"),
        ("lady-worker", "wife", "wife is given to more than one"),
        ('["word"]', '["wrod"]', "no trait named wrod"),
        ("[rules.", "[rules..", "marked-out.toml cannot be read"),
    ],
)
def test_a_mistake_in_a_rule_file_is_named(english, old, new, message):
    (english / "rules/marked-out.toml").write_text(NEW_KIND.replace(old, new, 1), "utf-8")
    with pytest.raises(ModelError, match=message):
        Language(english)


# A pattern, and a text with all its matches in brackets.
SYNTAX = [
    ('"tin|oak box"', "a [Tin box], an [oak box], a tin, a box"),
    ('"MA"', "[MA] Ma ma"),
    ('"a" "big"? "box"', "[a box], [a big box], a big big box"),
    ('"a" any{1,2} "box"', "a box; [a tin box]; [a big tin box]; a very big tin box"),
    ('"a" lower_case+ "box"', "[a big tin box], a box"),
    ('"a" lower_case* "box"', "[a box box] lid"),
    ('"tin" OR "oak" "box"', "[tin] box, [oak box], oak"),
    ('"tin" NOT "box"', "tin box, [tin lid] [tin]"),
    ('occupation AND NOT "baker"', "baker, [miller]"),
    ('"a" "big"* ["box"] "lid"', "a big big [box] lid, the box lid, a box"),
    ('edge ["box"]', "[box] box"),
    ('("a" any any) CONTAINING "tin"', "[a tin box], a big box tin"),
    ('"box" WITHIN 2 OF "tin"', "tin or [box] and a big box"),
    ('"box" AND ANYWHERE "tin"', "[box] of many a small tin"),
    ('"box" AND ANYWHERE "pewter"', "box of tin"),
    ('"box" AND FIELD "Title"', "box"),
    ('"box" AND FIELD "Scope and Contents"', "[box]"),
    ('"box" any* "pewter" OR "pewter" any* ["box"]', "box"),
]


@pytest.mark.parametrize(("pattern", "marked"), SYNTAX)
def test_the_syntax_and_that_no_pattern_sees_a_neighbouring_text(english, pattern, marked):
    (english / "trial.toml").write_text(f"[classes]\ntrial = {json.dumps(pattern)}")
    language, source = Language(english), marked.replace("[", "").replace("]", "")
    batch = language.tokenize([Description(text) for text in ("pewter", source, "pewter")])
    for first, stop in reversed(language.find("trial", batch).items()):
        start, end = batch.offsets(batch.texts[1], first, stop)
        source = f"{source[:start]}[{source[start:end]}]{source[end:]}"
    assert source == marked
