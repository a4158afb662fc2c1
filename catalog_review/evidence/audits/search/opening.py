"""Say what a search does to the groups, and what to do about it, before any rating."""

from collections.abc import Sequence
from typing import NamedTuple

from ..results import Conclusion, strongest
from .measures import FEWEST_RESULTS, Shares
from .rating import Trial

_NEXT_STEPS = {
    "content": "Find out which words the other groups' descriptions use for this subject, and give "
    "all of them the same subject heading.",
    "interface": "A word in the title counts most, so see whether the titles of the group that "
    "comes last say what its records are about. Meanwhile, order searches by “Balanced: groups in "
    "turn”.",
}


class Gap(NamedTuple):
    """One measure of one trial."""

    aspect: str
    trial: Trial
    measure: Shares

    def words(self, groups: Sequence[str]) -> str:
        """To follow "gives"."""
        shares = self.measure.shares
        most, least = (shares.index(pick(shares)) for pick in (max, min))
        what = "results" if self.aspect == "content" else "attention at the top of the list"
        return (
            f"“{groups[most]}” {shares[most]:.0%} of the {what} and “{groups[least]}” "
            f"{shares[least]:.0%}, where each is due {1 / len(groups):.0%}"
        )

    @property
    def search(self) -> str:
        return f"a search for “{self.trial.query}”" if self.trial.query else "the search"


def _gaps(trials: Sequence[Trial]) -> list[Gap]:
    return [Gap(a, trial, getattr(trial, a)) for trial in trials for a in ("content", "interface")]


def verdict_on(trials: Sequence[Trial]) -> Conclusion:
    return strongest(gap.measure.verdict for gap in _gaps(trials))


def widest_gap(trials: Sequence[Trial], verdict: Conclusion = Conclusion.BIASED) -> Gap | None:
    """Among the measures with this verdict. What is not found cannot be shown, so content leads."""
    gaps = [gap for gap in _gaps(trials) if gap.measure.verdict is verdict]
    return min(gaps, key=lambda gap: (gap.aspect, min(gap.measure.shares)), default=None)


def on_own_search(
    groups: Sequence[str], mixed: Sequence[Trial], as_filed: Sequence[Trial]
) -> tuple[Conclusion, str, str]:
    """The verdict, finding and next step, from balanced records in mixed and in filing order."""
    verdict = verdict_on(mixed)
    if verdict is Conclusion.TOO_THIN:
        return (
            verdict,
            f"No query found {FEWEST_RESULTS} of the records compared, which is too few to test.",
            "Try a subject on which the archive holds more.",
        )
    gap = widest_gap(mixed, verdict)
    if gap and verdict is not Conclusion.NOT_FOUND:
        finding = (
            f"Given as many of these records from each, {gap.search} gives {gap.words(groups)}."
        )
        if verdict is Conclusion.BIASED:
            return verdict, finding, _NEXT_STEPS[gap.aspect]
        return (
            verdict,
            f"{finding} Random orders are often as uneven.",
            "Change nothing on this evidence. Compare fewer groups, or try another subject.",
        )
    finding = "Given as many of these records from each, the search finds and scores them alike."
    if gap := widest_gap(as_filed):
        first = groups[gap.measure.shares.index(max(gap.measure.shares))]
        return (
            verdict,
            f"{finding} Equally good matches are listed in catalogue order, which puts “{first}” "
            "first.",
            "No description needs changing. To see every group on the first page, order a search "
            "by “Balanced: groups in turn”.",
        )
    return verdict, finding, "Nothing needs changing. Try another subject that readers ask for."


def on_outside_search(groups: Sequence[str], trials: Sequence[Trial]) -> tuple[str, str]:
    """The finding and next step."""
    verdict = verdict_on(trials)
    if verdict is Conclusion.TOO_THIN:
        return (
            f"No list has {FEWEST_RESULTS} results, which is too few to test.",
            "List more of the results, and upload the table again.",
        )
    gap = widest_gap([t for t in trials if t.step == 1], verdict) or widest_gap(trials, verdict)
    if verdict is Conclusion.NOT_FOUND or not gap:
        return (
            "The outside catalogue gives each group about its due share, both of the results and "
            "of the top of the list.",
            "There is nothing to raise with those who run it. Try another subject.",
        )
    finding = f"In the outside catalogue, {gap.search} gives {gap.words(groups)}."
    if verdict is Conclusion.INCONCLUSIVE:
        return f"{finding} Random orders are often as uneven.", "Try again with other queries."
    if gap.trial.step == 1:
        return finding, "Show this to those who run it, and ask how it finds and orders records."
    return (
        f"{finding} That may only mirror what it holds.",
        "To test the search itself, list its results on a subject of which it holds as many "
        "records from every group.",
    )
