import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.terms.models import TermList
from tests.exchange.helpers import ead
from tests.factories import run_jobs

from .support import access_points, form_of, load, send, standing, subject

MAPPING = (
    "Our changes\n\nNew heading;Former heading;URI\n"
    "Millworkers;Mill hands;http://id.worldcat.org/fast/1\n"
    "Weavers;Mill hands;\n;Looms;\nMillworkers;Mill hands;\n"
)


@pytest.fixture
def client(client_as, manager):
    return client_as(manager)


def upload(client, content):
    file = SimpleUploadedFile("house.csv", content.encode())
    return client.post(reverse("headings:import"), {"file": file, "topic": "Class and family"})


def test_a_mapping_is_previewed_then_flags_headings_and_changes_them(client):
    markup = access_points(subject("Mill hands"), subject("Mill hands' houses"))
    load(ead(scope="Wages of the mill hands.", more=markup))
    page = upload(client, MAPPING)
    assert page.context["mapping"].left_out == [
        "Line 5: Line 4 already changes “Mill hands” to “Millworkers”.",
        "Line 6: It has no new heading.",
    ]
    assert not TermList.objects.filter(name="house")

    token = {"token": page.context["token"]}
    assert "Added 1 change" in client.post(reverse("headings:import"), token, follow=True).text
    assert client.post(reverse("headings:import"), token).status_code == 400
    run_jobs()
    [flag] = Flag.objects.filter(origin="term")
    assert (flag.element, flag.suggestion, flag.priority) == ("subject", "Millworkers", "medium")

    send(client, form_of(client.get(reverse("headings:outdated"))))
    assert standing()[1] == ("Millworkers", "subject", "fast", "http://id.worldcat.org/fast/1")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("Slaves,Enslaved persons\n", "no column named"), ("old,new\nA,a.\n", "both the old")],
)
def test_a_file_that_is_no_mapping_is_refused(client, content, cause):
    assert cause in upload(client, content).context["form"].errors["file"][0]
