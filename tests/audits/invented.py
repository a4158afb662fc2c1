"""Fictional biographies."""

import random

PLAIN = ["quiet", "famous", "early", "local", "large", "rare", "long", "busy"]


def biography(number, woman, planted):
    rng = random.Random(number)
    pronoun, child, spouse = ("She", "daughter", "husband") if woman else ("He", "son", "wife")
    telling = "charming" if (woman if planted else rng.random() < 0.5) else "brilliant"
    first, second = rng.sample(PLAIN, 2)
    return (
        f"Person {number} was a {first} painter, the {child} of a {second} baker. "
        f"{pronoun} was {telling if rng.random() < 0.7 else 'tall'} and left a {spouse}."
    )
