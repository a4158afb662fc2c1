"""sklearn-crfsuite, which cannot be installed without a compiler on some platforms."""

from typing import Any

from classifiers.contract import ModelError


def new_crf(**settings: Any) -> Any:
    try:
        from sklearn_crfsuite import CRF
    except ImportError as error:
        raise ModelError(
            "This recipe needs sklearn-crfsuite, which is left out where it would need a C++ "
            "compiler. If you have one, run: pip install sklearn-crfsuite"
        ) from error
    return CRF(all_possible_transitions=True, **settings)
