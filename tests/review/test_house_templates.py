import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from catalog_review.core.errors import Refused
from catalog_review.flagging.review.house_templates import (
    ALL,
    TemplateBook,
    save_templates,
    shipped,
    templates_for,
)
from catalog_review.flagging.review.models import HouseTemplates, Purpose
from tests.review.support import flag_on, page_of

JOBS = "kind:gendered-job-title"


def save(scope, author, **texts):
    return save_templates(scope, texts, author=author, based_on=TemplateBook().version(scope))


def test_the_narrowest_scope_comes_first_with_the_words_filled_in(papers, manager):
    save(JOBS, manager, reason=["Not “{ Words }”,\n {date}.", " "])
    save("topic:Gender", manager, reason=[])
    save(ALL, manager, reason=["House style."])

    assert templates_for(Purpose.REASON, flag_on("chairman")) == [
        f"Not “chairman”, {timezone.localdate():%B %Y}.",
        "House style.",
    ]
    assert templates_for(Purpose.REASON, flag_on("his wife"))[0] == "Adds the person's own name."


@pytest.mark.parametrize("purpose", Purpose)
def test_with_no_flag_nothing_is_left_to_fill_in(db, purpose):
    offered = templates_for(purpose, name="Fictional Name")
    assert offered and not any("{" in text for text in offered)


def test_what_ships_passes_the_checks_and_is_not_stored(manager):
    assert not any(save(scope, manager, **texts) for scope, texts in shipped().items())
    assert save(JOBS, manager, context=["Ours."])
    assert save(JOBS, manager)
    assert not HouseTemplates.objects.exists()


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ({"context": ["See {word}."]}, "{word} cannot be filled in"),
        ({"processing": ["See {words}."]}, "Only {date} and {name}"),
        ({"warning": ["x" * 2001]}, "2,000 characters"),
        ({"reason": list("abcdefghijklm")}, "at most 12"),
    ],
)
def test_a_template_that_cannot_be_used_is_refused(manager, texts, cause):
    with pytest.raises(Refused, match=cause):
        save(ALL, manager, **texts)


def test_only_a_manager_saves_templates(archivist):
    with pytest.raises(PermissionDenied):
        save(ALL, archivist, reason=["Mine."])


def test_a_manager_s_templates_reach_the_review_page_and_survive_a_colleague(
    papers, client_as, manager, volunteer
):
    client, address = client_as(manager), f"{reverse('review:edit_templates')}?scope={JOBS}"
    form = {"based_on": client.get(address).context["version"], "reason": ["<b>{words}</b>", ""]}
    save(JOBS, manager, reason=["Theirs."])

    refused = client.post(address, form)
    assert refused.status_code == 400
    assert "Theirs." in refused.text and "{words}&lt;/b&gt;</textarea>" in refused.text
    form["based_on"] = refused.context["version"]
    assert "are saved" in client.post(address, form, follow=True).text
    assert "nothing changed" in client.post(address, form, follow=True).text
    page = client_as(volunteer).get(page_of(flag_on("chairman"))).text
    assert 'autocomplete="off" value="&lt;b&gt;chairman&lt;/b&gt;"' in page

    client.post(address, {"based_on": TemplateBook().version(JOBS), "restore": ""})
    assert not HouseTemplates.objects.exists()


def test_every_shipped_scope_can_be_edited(db):
    editable = {scope for group in TemplateBook().scopes().values() for scope in group}
    assert editable >= set(shipped())
