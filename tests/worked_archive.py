"""A small fictional archive in which every part of the product has been used."""

import io
from xml.sax.saxutils import escape

from catalog_review.catalog.models import Fonds
from catalog_review.catalog.privacy import restrict
from catalog_review.core.accounts.models import Role
from catalog_review.evidence.audits.starting import start_audit
from catalog_review.flagging.analysis.active_model import activate, active_version
from catalog_review.flagging.analysis.models import Flag, ModelVersion, Status
from catalog_review.flagging.guidelines.editing import add_page
from catalog_review.flagging.guidelines.examples import add_example
from catalog_review.flagging.learning.rounds import start_teaching
from catalog_review.flagging.people.editing import record_research
from catalog_review.flagging.people.models import Person, Research, ResearchOutcome
from catalog_review.flagging.projects.editing import Definition, save_project
from catalog_review.flagging.review.decisions import add_note, decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Decision
from catalog_review.flagging.review.policy import PolicyChange, change_policy
from catalog_review.flagging.review.proposals import propose
from catalog_review.flagging.review.rewording import Change, revise_fields
from catalog_review.flagging.review.teamwork import add_comment, assign
from catalog_review.flagging.terms.editing import import_terms
from catalog_review.flagging.terms.models import Term
from catalog_review.operations.api.tokens import issue_token
from catalog_review.transfer.exchange.importing.intake import import_files
from catalog_review.transfer.remote.models import Instance, Repository
from tests.factories import field_with, make_user, run_jobs

# Typed wherever users can type. It holds no slash, so it can also be a file name.
MARKUP = "<img src=x onerror=alert(1)><i data-injected='\"'>"
INTERNAL_WORD = "Quernmore"
RESTRICTED_WORD = "Deadnameton"
LESSON = {"Omission": {"ids": [1], "weights": [0.1], "held_out": {}}}

FINDING_AID = """<ead><eadheader><eadid>FIC-1</eadid></eadheader><archdesc level="fonds">
<did><unitid>FIC{markup}</unitid><unittitle>=Fictional papers {markup}</unittitle></did>
<scopecontent><p>{scope}</p></scopecontent><dsc>
<c level="series"><did><unitid>FIC/1</unitid><unittitle>Letters {markup}</unittitle>
  <unitdate>1901 {markup}</unitdate></did>
  <c><did><unitid>FIC/1/1</unitid><unittitle>Letter from Mrs John Ashby</unittitle></did></c>
  <c><did><unitid>FIC/1/2</unitid><unittitle>Letter from Mrs Tom {restricted}</unittitle></did></c>
  <c><did><unitid>FIC/1/3</unitid><unittitle>Notes by the chairman</unittitle></did>
    <scopecontent><p>Mentions Miss Vane, a gadabout. {markup}</p></scopecontent>
    <bioghist audience="internal"><p>Given by Mrs Hugh {internal}.</p></bioghist></c>
  <c><did><unitid>FIC/1/4</unitid><unittitle>Notes by the chairman</unittitle></did></c>
  <c audience="internal"><did><unittitle>Will of Mrs Owen {internal}</unittitle></did></c>
</c></dsc></archdesc></ead>"""


def work_in_archive():
    """Returns the team by role."""
    team = {role: make_user(role) for role in Role}
    for member in team.values():
        member.name = f"Fictional {member.get_role_display()} {MARKUP}"
        member.save()
    volunteer, archivist, manager = team.values()

    term = Term(wording="gadabout", category=MARKUP, explanation=MARKUP, suggestion=MARKUP)
    import_terms(MARKUP, [term, Term(wording=MARKUP, category="Other")], manager)
    _import(archivist, "Kept by Alan Vane and his wife.")
    fonds = Fonds.objects.get()
    assign(fonds, archivist, by=manager)
    save_project(Definition(MARKUP, [fonds.pk], ["Gender", MARKUP]), manager)
    change_policy(PolicyChange("honours", fonds, "high"), manager)

    _revise("Kept by Alan Vane and his wife.", f"Kept by Alan and Ida Vane. {MARKUP}", archivist)
    former = _revise(f"Letter from Mrs Tom {RESTRICTED_WORD}", "Letter from Robin Lane", archivist)
    restrict(former, manager=manager, reason=MARKUP)
    add_note([_flag("Miss Vane").pk], Status.CONTEXT, MARKUP, Act(archivist, MARKUP))
    decide([_flag("chairman").pk], Status.KEPT, Act(archivist, MARKUP))
    add_example(Decision.objects.get(verdict=Status.KEPT), author=archivist)

    letter = field_with("Letter from Mrs John Ashby")
    add_comment(letter, MARKUP, author=archivist, based_on=letter.current_id)
    propose(letter, f"Letter {MARKUP}", author=volunteer, reason=MARKUP, based_on=letter.current_id)
    ashby = Person.objects.get(mentions__revision=letter.current)
    found = Research(author=archivist, outcome=ResearchOutcome.NAMED, name=MARKUP, source=MARKUP)
    record_research(ashby.pk, found)

    _import(archivist, "Kept by Alan Vane and his second wife.")
    add_page(MARKUP, f"Our own page. {MARKUP}", author=archivist, note=MARKUP)
    issue_token(manager, MARKUP)
    Repository.objects.create(name=MARKUP, url="http://127.0.0.1:9/oai")
    Instance.objects.create(url="http://127.0.0.1:9")
    local = {"base_version": active_version(), "adapter": LESSON}
    activate(ModelVersion.objects.create(version="fictional-local-model", **local))
    run_jobs()
    start_teaching(fonds, archivist)
    start_audit("wording", {}, {}, user=archivist)
    run_jobs()
    return team


def _import(user, scope):
    words = {"markup": escape(MARKUP), "internal": INTERNAL_WORD, "restricted": RESTRICTED_WORD}
    xml = FINDING_AID.format(scope=scope, **words).encode()
    import_files([(f"{MARKUP}.xml", io.BytesIO(xml))], user)
    run_jobs()


def _flag(words):
    return Flag.objects.filter(matched=words).earliest("pk")


def _revise(old, new, author):
    field = field_with(old)
    revise_fields([Change(field.pk, field.current_id, new)], Act(author, f"Was “{old}” {MARKUP}"))
    run_jobs()
    return field.current
