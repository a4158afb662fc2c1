"""All that is known of each language, as data in a folder of its own."""

from pathlib import Path

from classifiers.engine.language import Language

ENGLISH = Language(Path(__file__).with_name("en"))
