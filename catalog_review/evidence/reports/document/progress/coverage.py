"""What a progress report covers: a period, and a project or the whole catalogue."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.dateformat import format as format_date

from catalog_review.catalog.models import Fonds
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.projects.scope import in_project_fonds, project_codes


@dataclass(frozen=True)
class Coverage:
    project: Project | None = None
    # Both days are included.
    first_day: date | None = None
    last_day: date | None = None
    # In place of the project's collections.
    fonds: Fonds | None = None

    @property
    def start(self) -> datetime | None:
        return _midnight(self.first_day) if self.first_day else None

    @property
    def end(self) -> datetime | None:
        return _midnight(self.last_day + timedelta(1)) if self.last_day else None

    @property
    def period(self) -> str:
        last = format_date(self.last_day or timezone.localdate(), "j F Y")
        if self.first_day is None:
            return f"Up to {last}"
        first = format_date(self.first_day, "j F Y")
        return first if first == last else f"{first} to {last}"

    @property
    def parameters(self) -> dict[str, str]:
        asked = {
            "project": self.project and self.project.pk,
            "start": self.first_day,
            "end": self.last_day,
        }
        return {name: str(value) for name, value in asked.items() if value}

    def includes(self, day: date) -> bool:
        return (self.first_day or date.min) <= day <= (self.last_day or date.max)

    def during(self, column: str) -> Q:
        bounds = {f"{column}__gte": self.start, f"{column}__lt": self.end}
        return Q(**{lookup: moment for lookup, moment in bounds.items() if moment})

    def in_fonds(self, column: str) -> Q:
        if self.fonds:
            return Q(**{column: self.fonds.pk})
        return in_project_fonds(self.project, column) if self.project else Q()

    def on_topic(self, unit: str) -> Q:
        """The unit in this column has, or once had, a flag on one of the project's topics."""
        codes = self.project and project_codes(self.project)
        if not codes:
            return Q()
        return Q(Exists(Flag.objects.filter(unit=OuterRef(unit), code__in=codes)))


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def recent_periods(today: date) -> dict[str, tuple[date | None, date | None]]:
    """The first and last day of the periods that people usually report on."""
    month, year = today.replace(day=1), today.replace(month=1, day=1)
    quarter = month.replace(month=(month.month - 1) // 3 * 3 + 1)
    eve_of_month, eve_of_quarter, eve_of_year = (d - timedelta(1) for d in (month, quarter, year))
    return {
        "All so far": (None, None),
        "This month": (month, None),
        "Last month": (eve_of_month.replace(day=1), eve_of_month),
        "Last quarter": (date(eve_of_quarter.year, eve_of_quarter.month - 2, 1), eve_of_quarter),
        "Last year": (date(eve_of_year.year, 1, 1), eve_of_year),
    }
