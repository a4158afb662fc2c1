"""Request and response schemas."""

from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar
from uuid import UUID, uuid4

from ninja import Field, Schema

from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.review.models import Voice
from classifiers.contract import Priority
from classifiers.topics import topic_of

Row = TypeVar("Row")
Id = Annotated[int, Field(ge=0, le=2**62)]

MOST_TEXTS = 1000
MOST_CHARACTERS = 1_000_000
LONGEST_PAGE = 500


class Paging(Schema):
    after: Id = Field(0, description="`next` from the previous page.")
    limit: int = Field(100, ge=1, le=LONGEST_PAGE, description="How many to give.")


class Page(Schema, Generic[Row]):
    items: list[Row]
    next: int | None = Field(description="Pass it as `after`. Null on the last page.")


class FlagFilters(Paging):
    project: Id | None = Field(None, description="Only its fonds and topics.")
    topic: str | None = Field(None, description="Gender, or a category of terms such as Slavery.")
    fonds: Id | None = None
    unit: Id | None = Field(None, description="This unit and all below it.")
    q: str | None = Field(None, description="Only in units that this search finds.")
    code: str | None = None
    kind: str | None = None
    element: str | None = None
    status: str = Field("open", description="A status, or pending, decided, upheld or all.")
    priority: Literal["high", "medium", "low", "queued", "all"] = Field(
        "all", description="One priority, or queued for high and medium."
    )
    origin: Literal["model", "term", "person"] | None = None
    written_from: int | None = Field(None, description="The earliest year of the wording.")
    written_to: int | None = None


class TextIn(Schema):
    text: str = Field(max_length=MOST_CHARACTERS)
    field: str = Field(
        "", max_length=1000, description="The ISAD(G) element. Default: Scope and Contents."
    )
    language: str = Field("", max_length=60, description="The language of description, if known.")


class ClassifyIn(Schema):
    descriptions: list[TextIn] = Field(max_length=MOST_TEXTS)


class SpanOut(Schema):
    code: str
    start: int = Field(description="Offsets count Unicode code points.")
    end: int
    reason: str
    kind: str
    score: float
    priority: Priority = Field(description="From its rule or term, without house policy.")
    suggestion: str
    evidence: list[tuple[int, int]]


class PredictionOut(Schema):
    codes: list[str]
    scores: dict[str, float]
    spans: list[SpanOut]
    assessed: bool = Field(description="False for text that the models cannot read.")


class ImportOut(Schema):
    id: int
    stage: Literal["importing", "classifying", "finished"]
    units: int
    created: int
    updated: int
    unchanged: int
    withdrawn: int
    conflicts: int
    files: list[dict[str, Any]] = Field(description="Each file's state, counts and messages.")
    problems: list[str] = Field(description="Why work stopped short, or what it waits to be told.")


class FondsOut(Schema):
    id: int
    title: str
    reference_code: str
    unit_id: int | None = Field(description="The unit that describes the whole, if there is one.")
    withdrawn: bool


class ProjectOut(Schema):
    id: int
    name: str
    has_every_fonds: bool
    fonds_ids: list[int] = Field(description="Empty if it has every fonds.")
    topics: list[str] = Field(description="Empty if it covers every topic.")

    @staticmethod
    def resolve_fonds_ids(project: Any) -> list[int]:
        return [] if project.has_every_fonds else [fonds.pk for fonds in project.visible_fonds]


class FieldOut(Schema):
    id: int
    element: str
    label: str
    text: str = Field(alias="current.text")
    revision_id: int = Field(alias="current_id", description="Send it as `based_on` to revise.")
    internal: bool


class UnitOut(Schema):
    id: int
    fonds_id: int
    parent_id: int | None
    title: str
    reference_code: str
    level: str
    dates: str
    material_languages: list[str]
    description_language: str
    internal: bool
    draft: bool
    withdrawn: bool
    fields: list[FieldOut] = Field(alias="visible_fields")


class RevisionOut(Schema):
    id: int = Field(alias="revision.pk")
    sequence: int
    text: str = Field(alias="revision.text")
    inherited: bool = Field(alias="revision.inherited")
    author: str | None = Field(None, alias="revision.author.name")
    reason: str = Field(description="Blank if there is an earlier version that you may not see.")
    recorded_at: datetime = Field(alias="revision.recorded_at")
    written_year: int | None = Field(alias="revision.written_year")


class FlagOut(Schema):
    id: int
    fonds_id: int
    unit_id: int
    field_id: int
    revision_id: int
    element: str
    origin: str
    code: str
    topic: str
    kind: str
    matched: str
    places: list[tuple[int, int]] = Field(description="Start and end in that revision's text.")
    reason: str
    suggestion: str
    score: float
    priority: Priority = Field(description="As in the queue: after house policy, by phrase.")
    base_priority: Priority = Field(description="What its rule, its term or local learning gave.")
    status: Status
    current: bool = Field(description="False once the words are gone or no longer flagged.")

    @staticmethod
    def resolve_topic(flag: Flag) -> str:
        return topic_of(flag.code)


class DecisionOut(Schema):
    id: int
    verdict: Status
    author: str = Field(alias="author.name")
    decided_at: datetime
    note: str
    voice: str
    undo: bool
    supersedes_id: int | None
    batch: UUID


class ActIn(Schema):
    voice: Voice | None = Field(None, description="Whose words they are.")
    batch: UUID = Field(
        default_factory=uuid4, description="A new UUID of your own makes the call safe to repeat."
    )


class DecisionIn(ActIn):
    flags: list[Id] = Field(min_length=1)
    verdict: Status = Field(description="Any status but revised, which comes of a revision.")
    note: str = Field("", description="The reason. Needed for kept.")
    text: str = Field("", description="For context and warned: the note that readers will see.")
    colleague: str = Field("", pattern=r"^[^\x00]*$", description="For referred: a username.")
    expected: list[Status] = Field(
        [Status.OPEN], description="Flags that have any other status by now are left alone."
    )


class RevisionIn(ActIn):
    text: str
    reason: str
    based_on: Id = Field(description="The revision that you read. If it is stale, you get 409.")


class ActionOut(Schema):
    batch: UUID = Field(description="Names the action, for undoing it.")
    flag_count: int
    revision_count: int
    skipped: int
