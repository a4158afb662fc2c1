"""A model of a fictional archive, and random steps that a team takes on it through the pages.

Every text holds a word of its own, so the model can say who may read which without asking the
product. It knows only the catalogue's files and what each person was told had been saved.
"""

import copy
import itertools
import random
import string
from dataclasses import dataclass, field
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog_review.catalog.models import Field, Revision, Source, Unit
from catalog_review.core.accounts.models import Role
from catalog_review.flagging.analysis.active_model import (
    activate,
    active_version,
    shipped_classifier,
)
from catalog_review.flagging.analysis.models import Flag, ModelVersion
from catalog_review.flagging.review.models import Action, Proposal
from catalog_review.transfer.exchange.models import Conflict, Import
from classifiers.contract import Prediction
from tests.factories import run_jobs

ELEMENTS = ("title", "scope")
HIDING = ("Draft", "Ébauche", "Not yet", "")


@dataclass
class Record:
    """What the catalogue system has."""

    code: str
    texts: dict[str, str]
    status: str = "Published"


@dataclass
class Model:
    records: dict[str, Record] = field(default_factory=dict)
    earlier_records: dict[str, Record] | None = None
    for_staff: bool = False
    # By word, the record and element in which it was written.
    homes: dict[str, tuple[str, str]] = field(default_factory=dict)
    # Words of the source that it has taken down, or has never published.
    not_public: set[str] = field(default_factory=set)
    team_words: set[str] = field(default_factory=set)
    restricted: set[str] = field(default_factory=set)
    # What people were told had been saved.
    revisions: list[tuple[str, str, str]] = field(default_factory=list)
    standing: dict[tuple[str, str], str] = field(default_factory=dict)
    verdicts: dict[int, str] = field(default_factory=dict)
    proposals: dict[int, str] = field(default_factory=dict)

    def is_public(self, code):
        record = self.records.get(code)
        return bool(record and record.status == "Published" and not self.for_staff)

    def hidden_from(self, role):
        if role == Role.MANAGER:
            return set()
        if role == Role.ARCHIVIST:
            return set(self.restricted)
        in_private = {word for word, (code, _) in self.homes.items() if not self.is_public(code)}
        return self.restricted | self.team_words | self.not_public | in_private


def as_csv(records):
    rows = ["legacyId,parentId,identifier,title,scopeAndContent,publicationStatus"]
    rows.append("1,,FIC,Fictional papers,,Published")
    for number, record in ((int(code[1:]) + 2, record) for code, record in records.items()):
        title, scope = (record.texts.get(element, "") for element in ELEMENTS)
        rows.append(f"{number},1,{record.code},{title},{scope},{record.status}")
    return "fictional.csv", "\n".join(rows)


def as_ead(records):
    def component(record):
        scope = record.texts.get("scope")
        note = f"<scopecontent><p>{scope}</p></scopecontent>" if scope else ""
        audience = "" if record.status == "Published" else ' audience="internal"'
        did = f"<unitid>{record.code}</unitid><unittitle>{record.texts['title']}</unittitle>"
        return f"<c{audience}><did>{did}</did>{note}</c>"

    components = "".join(map(component, records.values()))
    return "fictional.xml", (
        "<ead><eadheader><eadid>FIC-7</eadid></eadheader><archdesc><did><unitid>FIC 7</unitid>"
        f"<unittitle>Fictional papers</unittitle></did><dsc>{components}"
        "</dsc></archdesc></ead>"
    )


def words_in(text):
    return {word for word in text.split() if word.startswith("Zq")}


class FickleClassifier:
    """The shipped model, or while it is blind one that has unlearnt everything."""

    is_blind = False

    @property
    def version(self):
        return active_version()

    def classify(self, descriptions):
        if self.is_blind:
            return [Prediction(()) for _ in descriptions]
        return shipped_classifier().classify(descriptions)


class Team:
    def __init__(self, seed, clients, classifier):
        self.classifier = classifier
        self.random = random.Random(seed)
        self.spell = as_ead if seed % 2 else as_csv
        self.clients = clients
        self.model = Model()
        self.codes = (f"R{number}" for number in itertools.count())
        letters = itertools.product(string.ascii_lowercase, repeat=2)
        self.words = (f"Zq{first}{second}wick" for first, second in letters)
        self.send({record.code: record for record in (self.new_record() for _ in range(4))})

    def step(self):
        steps = {
            self.change_the_source: 5,
            self.change_what_we_revised: 3,
            self.take_up_revisions: 2,
            self.undo_the_import: 2,
            self.revise: 5,
            self.decide: 3,
            self.flag: 1,
            self.propose: 2,
            self.approve: 2,
            self.undo: 2,
            self.resolve: 2,
            self.restrict: 3,
            self.learn: 1,
            self.say_who_it_is_for: 1,
        }
        (chosen,) = self.random.choices(list(steps), list(steps.values()))
        chosen()
        run_jobs()
        return chosen.__name__

    # The source

    def new_text(self, code, element):
        word = next(self.words)
        self.model.homes[word] = code, element
        return f"Letter from Mrs John {word}"

    def new_record(self):
        code = next(self.codes)
        status = self.random.choice(("Published",) * 8 + HIDING)
        return Record(code, {element: self.new_text(code, element) for element in ELEMENTS}, status)

    def change_the_source(self):
        records = copy.deepcopy(self.model.records)
        for _ in range(self.random.randint(1, 3)):
            record = self.random.choice(list(records.values()))
            change = self.random.choice(("reword", "reword", "publish", "hide", "cut", "go", "new"))
            if change == "reword":
                element = self.random.choice(ELEMENTS)
                record.texts[element] = self.new_text(record.code, element)
            if change in ("publish", "reword"):
                record.status = "Published"
            elif change == "hide":
                record.status = self.random.choice(HIDING)
            elif change == "cut":
                record.texts.pop("scope", None)
            elif change == "go" and len(records) > 2:
                del records[record.code]
            elif change == "new":
                new = self.new_record()
                records[new.code] = new
        self.send(records)

    def change_what_we_revised(self):
        records = copy.deepcopy(self.model.records)
        if found := self.any_of(self.fields().filter(current__author__isnull=False)):
            texts = records[found.unit.reference_code].texts
            added_to = texts.get(found.element, "Cards") + " and cards"
            reworded = self.new_text(found.unit.reference_code, found.element)
            texts[found.element] = self.random.choice((added_to, reworded))
            self.send(records)

    def take_up_revisions(self):
        records = copy.deepcopy(self.model.records)
        for found in self.fields().filter(conflict=None, current__author__isnull=False):
            records[found.unit.reference_code].texts[found.element] = found.current.text
        self.send(records, by_us=True)

    def send(self, records, by_us=False):
        if records == self.model.records:
            return
        name, content = self.spell(records)
        source = Source.objects.first()
        address = reverse("exchange:upload") + (f"?replaces={source.pk}" if source else "")
        staff = self.clients[Role.ARCHIVIST]
        staff.post(address, {"files": SimpleUploadedFile(name, content.encode())})
        run_jobs()
        if asking := Import.objects.filter(state="asking").first():
            staff.post(reverse("exchange:question", args=[asking.pk]), {"answer": "version"})
            run_jobs()
        assert Import.objects.latest("pk").state == "done"
        if Import.objects.latest("pk").lists_changes or not source:
            self.source_is_now(records, by_us)

    def undo_the_import(self):
        if item := Import.objects.exclude(earlier_file=None).first():
            self.post(Role.ARCHIVIST, "exchange:undo", item.pk)
            self.source_is_now(self.model.earlier_records)

    def source_is_now(self, records, by_us=False):
        model = self.model

        def texts(of):
            return {(r.code, e): text for r in of.values() for e, text in r.texts.items()}

        before, after = texts(model.records), texts(records)
        for place, text in before.items():
            if after.get(place) == text:
                continue
            written_here = {w for *at, t in model.revisions if (*at,) == place for w in words_in(t)}
            gone = words_in(text) - words_in(after.get(place, ""))
            # A file that only lacks our revision has taken nothing down.
            if not (by_us and model.is_public(place[0])) and not words_in(text) & written_here:
                model.not_public |= gone
            model.standing.pop(place, None)
        for text in after.values():
            model.not_public -= words_in(text)
        model.earlier_records, model.records = model.records, records

    # The team

    def post(self, role, name, *arguments, **values):
        """Whether the person was told that it had been saved."""
        address = reverse(name, args=arguments)
        status = self.clients[role].post(address, {"token": uuid4(), **values}).status_code
        assert status in (302, 400, 403, 404, 409), (name, status)
        return status == 302

    def staff(self):
        return self.random.choice((Role.ARCHIVIST, Role.MANAGER))

    def team_note(self):
        self.model.team_words.add(word := next(self.words))
        return f"Ask {word}"

    def fields(self):
        live = Field.objects.filter(withdrawn=False, unit__withdrawn=False, element__in=ELEMENTS)
        return live.exclude(unit__parent=None).select_related("unit", "current").order_by("pk")

    def any_of(self, rows):
        rows = list(rows)
        return self.random.choice(rows) if rows else None

    def other_wording(self, found):
        """Either the name is replaced, or a fuller one is put beside it."""
        text = self.new_text(found.unit.reference_code, found.element)
        if self.random.random() < 0.5:
            return f"{found.current.text} or Ann {text.split()[-1]}"
        return text

    def was_revised(self, found):
        """A person has chosen this wording, whatever the source did with its words."""
        found = Field.objects.get(pk=found.pk)
        place = found.unit.reference_code, found.element
        self.model.revisions.append((*place, found.current.text))
        self.model.standing[place] = found.current.text
        if not Conflict.objects.filter(field=found).exists():
            self.model.not_public -= words_in(found.current.text)
        elif found.imported and found.current.text == found.imported.text:
            # With the revision undone, the next import has nothing to dispute.
            del self.model.standing[place]
        for pk in found.flags.values_list("pk", flat=True):
            self.model.verdicts.pop(pk, None)

    def revise(self):
        found = self.any_of(self.fields())
        values = {"verdict": "revised", "based_on": found.current_id, "note": "Clearer"}
        text = self.other_wording(found)
        if self.post(self.staff(), "review:decide", found.pk, text=text, **values):
            assert Field.objects.get(pk=found.pk).current.text == text
            self.was_revised(found)

    def decide(self):
        flag = self.any_of(Flag.objects.filter(current=True).order_by("pk"))
        verdict = self.random.choice(("dismissed", "kept", "postponed", "research", "confirmed"))
        if flag:
            values = {"flag": flag.pk, "seen": flag.status, "note": self.team_note()}
            if self.post(self.staff(), "review:decide", flag.field_id, verdict=verdict, **values):
                self.model.verdicts[flag.pk] = verdict

    def flag(self):
        found = self.any_of(self.fields())
        values = {"words": "Letter", "concern": "Other concern|", "note": self.team_note()}
        if self.post(self.staff(), "review:flag", found.pk, **values):
            self.model.verdicts.pop(found.flags.get(code="Other concern").pk, None)

    def propose(self):
        found = self.any_of(self.fields())
        text = self.other_wording(found)
        values = {"text": text, "note": "From the census", "based_on": found.current_id}
        if self.post(Role.VOLUNTEER, "review:propose", found.pk, **values):
            self.model.proposals[Proposal.objects.latest("pk").pk] = text

    def approve(self):
        if proposal := self.any_of(Proposal.objects.filter(state="waiting").order_by("pk")):
            # The page was opened when the proposal was made, perhaps before a colleague's edit.
            values = {"text": proposal.text, "based_on": proposal.based_on_id, "approve": ""}
            if self.post(self.staff(), "review:proposal", proposal.pk, **values):
                self.was_revised(proposal.based_on.field)

    def undo(self):
        action = Action.objects.filter(undoes=None, undone_by=None).order_by("pk").last()
        if not action:
            return
        before = action.field.current_id
        if self.post(self.staff(), "review:undo", batch=action.batch):
            if Field.objects.get(pk=action.field_id).current_id != before:
                self.was_revised(action.field)
            for pk in action.field.flags.values_list("pk", flat=True):
                self.model.verdicts.pop(pk, None)

    def resolve(self):
        if conflict := self.any_of(Conflict.objects.order_by("pk")):
            found, choice = conflict.field, self.random.choice(("ours", "theirs"))
            if words_in(conflict.theirs) & self.model.restricted:
                choice = "ours"
            values = {"choice": choice, "based_on": found.current_id}
            if self.post(self.staff(), "exchange:resolve", conflict.pk, **values):
                self.was_revised(found)
                if choice == "theirs":
                    self.model.standing.pop((found.unit.reference_code, found.element))

    def restrict(self):
        """Every version with one word, where the catalogue no longer shows it."""
        shown = {word for found in self.fields() for word in words_in(found.current.text)}
        stored = {w for text in Revision.objects.values_list("text") for w in words_in(*text)}
        proposed = {word for text in self.model.proposals.values() for word in words_in(text)}
        if word := self.any_of(sorted(stored - shown - proposed - self.model.restricted)):
            for version in Revision.objects.filter(text__contains=word):
                assert self.post(Role.MANAGER, "review:restrict", version.pk)
            self.model.restricted.add(word)

    def learn(self):
        """So few decisions seldom make a new model, so one that flags nothing also takes turns."""
        self.post(Role.ARCHIVIST, "learning:learn")
        run_jobs()
        self.classifier.is_blind = not self.classifier.is_blind
        base = shipped_classifier().version
        activate(ModelVersion.objects.create(version=next(self.words), base_version=base))

    def say_who_it_is_for(self):
        audience = "public" if self.model.for_staff else "staff"
        fonds = Unit.objects.get(parent=None).fonds
        assert self.post(self.staff(), "exchange:fonds_publicity", fonds.pk, audience=audience)
        self.model.for_staff = not self.model.for_staff
