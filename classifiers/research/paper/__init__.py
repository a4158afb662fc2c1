"""The baseline and the three cascades of Havens et al., kept as the comparison."""

from typing import NamedTuple

from classifiers.codes import LINGUISTIC_CODES, NAME_CODES, OCCUPATION
from classifiers.corpus import DESCRIPTION_CODES


class Stages(NamedTuple):
    """Whether a recipe has the Linguistic, and the Person Name and Occupation, Classifier."""

    linguistic: bool
    names: bool

    @property
    def codes(self) -> tuple[str, ...]:
        names = (*NAME_CODES, OCCUPATION) * self.names
        return (*LINGUISTIC_CODES * self.linguistic, *names, *DESCRIPTION_CODES)


STAGES = {
    "baseline": Stages(False, False),
    "cascade1": Stages(True, True),
    "cascade2": Stages(True, False),
    "cascade3": Stages(False, True),
}
