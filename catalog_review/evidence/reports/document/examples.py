"""Choose the report's examples from public, unrestricted wording."""

from dataclasses import dataclass
from os.path import commonprefix

from catalog_review.core.text.excerpts import Excerpt, excerpt
from catalog_review.evidence.reports.counts.measures import (
    ANY,
    NO_KIND,
    STANDINGS,
    Family,
    Standing,
)
from catalog_review.evidence.reports.dashboard.columns import commonest
from catalog_review.evidence.reports.dashboard.phrases import quotable_flags
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.models import PENDING, UPHELD, Flag, Origin, Status

KINDS_SHOWN = 4
# Their flags point at words that make little sense out of context.
KINDS_LEFT_OUT = (NO_KIND, "weighted-words")
REACH = 90


@dataclass(frozen=True)
class ReportExample:
    flag: Flag
    standing: str
    wording: Excerpt
    now: Excerpt | None

    @property
    def fonds(self) -> str:
        return str(self.flag.fonds)


def examples_of(scope: Scope) -> list[ReportExample]:
    """One of each of the commonest kinds: confirmed flags first, then machine flags."""
    flags = quotable_flags(scope).select_related("revision", "field__current", "fonds")
    choices = {
        Standing.CONFIRMED: [
            flags.filter(status=Status.REVISED),
            flags.filter(status__in=UPHELD),
        ],
        Standing.MACHINE: [flags.filter(status__in=PENDING, current=True, origin=Origin.MODEL)],
    }
    found, passed = [], set(KINDS_LEFT_OUT)
    for standing, candidates in choices.items():
        kinds = commonest(scope.counts, Family.KIND.of(standing, ANY))
        for kind in [kind for kind in kinds if kind not in passed][:KINDS_SHOWN]:
            best = (some.filter(kind=kind).order_by("-score", "pk").first() for some in candidates)
            if flag := next(filter(None, best), None):
                wording = excerpt(flag.revision.text, flag.places[0], REACH)
                label = STANDINGS[standing].removesuffix("s")
                passed.add(kind)
                found.append(ReportExample(flag, label, wording, _revised(flag)))
    return found


def _revised(flag: Flag) -> Excerpt | None:
    """The part of the current wording that differs from the flagged one."""
    old, new = flag.revision.text, flag.field.current.text
    if flag.status != Status.REVISED or old == new:
        return None
    start = new.rfind(" ", 0, len(commonprefix([old, new]))) + 1
    same_end = commonprefix([old[start:][::-1], new[start:][::-1]])
    end = len(new) - same_end.rfind(" ") - 1
    return excerpt(new, (start, end), REACH)
