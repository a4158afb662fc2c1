"""Write the findings on wording as text, charts and tables."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from ..gender import MEN, WOMEN
from ..permutation import verdict_of
from ..results import (
    VERDICT_LABELS,
    Bars,
    Cell,
    Conclusion,
    Link,
    ResultChart,
    ResultSection,
    ResultTable,
    and_list,
    decimal,
    p_text,
    percent,
    strongest,
)
from .fitting import FEATURES, Model, PredictiveWord
from .lexicons import POLARITIES, STRENGTHS
from .prediction import FEWEST_PAIRS, Accuracy, GenderPrediction

# Ordinary wording gives about 0.6; words that state the gender give over 0.8.
SUSPICIOUS_ACCURACY = 0.8


def overall(models: Mapping[str, Model]) -> tuple[Conclusion, str, str]:
    """The verdict, the finding from the model that predicted best, and the next step."""
    verdict = strongest(verdict_of(model.prediction.p) for model in models.values())
    features = min(
        models, key=lambda f: (models[f].prediction.p, -models[f].prediction.accuracy.mean)
    )
    model = models[features]
    accuracy, shuffled = model.prediction.accuracy.mean, model.prediction.shuffled.mean
    scores = (
        f"From {FEATURES[features].lower()} alone, a model told a woman's biography from a man's "
        f"{accuracy:.0%} of the time, against {shuffled:.0%} with the genders shuffled."
    )
    if verdict is not Conclusion.BIASED:
        return (
            verdict,
            f"Their wording differs no more than by chance.\n{scores}",
            "Nothing needs changing on this evidence. A small difference could hide, so run the "
            "audit again when there are more biographies.",
        )
    finding = f"The women and the men are described in different words.\n{scores}"
    for gender, words in model.words.items():
        if quoted := [f"“{word.word}”" for word in words[:3]]:
            finding += f" Pointing most to {gender}: {and_list(quoted)}."
    if accuracy > SUSPICIOUS_ACCURACY:
        finding += " That is unusually high: check whether a word below simply states the gender."
    return (
        verdict,
        finding,
        "Read the example of each word in the audit's tables. Ask whether it would be said of "
        "someone of another gender who did the same work, and what it takes the place of.",
    )


def sections(models: Mapping[str, Model]) -> Iterator[ResultSection]:
    """Accuracy first, then the words behind it."""
    yield _accuracy(models)
    if models["adjectives"].fields:
        yield _fields(models)
    for features, model in models.items():
        if any(model.words.values()):
            yield _words(FEATURES[features].lower(), model)
    if any(models["adjectives"].tones.values()):
        yield _tones(models["adjectives"])


def _interval(accuracy: Accuracy) -> str:
    return f"{accuracy.mean:.1%} ({accuracy.low:.1%} to {accuracy.high:.1%})"


def _bars(name: str, accuracies: Sequence[Accuracy]) -> Bars:
    return Bars(name, [own.mean for own in accuracies], [(own.low, own.high) for own in accuracies])


def _scores(prediction: GenderPrediction) -> list[Cell]:
    return [_interval(prediction.accuracy), _interval(prediction.shuffled), p_text(prediction.p)]


def _accuracy(models: Mapping[str, Model]) -> ResultSection:
    predictions = {FEATURES[features]: model.prediction for features, model in models.items()}
    table = ResultTable(
        "Accuracy",
        [
            "Words used",
            "Accuracy",
            "Genders shuffled",
            "p",
            "Vocabulary",
            "Learnt from",
            "Tested on",
        ],
        [[name, *_scores(p), p.vocabulary, p.train, p.test] for name, p in predictions.items()],
        "In brackets: the range of 95% of the repeats. "
        "p is how often a shuffled repeat did as well as the mean real one.",
        headline=True,
    )
    series = [
        _bars("Real genders", [p.accuracy for p in predictions.values()]),
        _bars("Genders shuffled", [p.shuffled for p in predictions.values()]),
    ]
    return ResultSection(
        "Can gender be told from the words alone?",
        "If women and men were described alike, a model could do no better than tossing a coin, "
        "which is right 50% of the time.",
        strongest(verdict_of(p.p) for p in predictions.values()),
        [
            ResultChart(
                "Share of biographies told correctly", "Words used", list(predictions), series
            )
        ],
        [table],
    )


def _fields(models: Mapping[str, Model]) -> ResultSection:
    tables, series = [], []
    for features, model in models.items():
        rows: list[list[Cell]] = []
        for name, own in model.fields.items():
            scores = _scores(own.prediction) if own.prediction else ["–"] * 3
            verdict = verdict_of(own.prediction.p if own.prediction else None)
            rows.append([name, own.pairs, *scores, VERDICT_LABELS[verdict]])
        columns = ["Field", "Pairs", "Accuracy", "Genders shuffled", "p", "Verdict"]
        tables.append(ResultTable(f"{FEATURES[features]}, by field", columns, rows, headline=True))
        tested = {name: own.prediction for name, own in model.fields.items() if own.prediction}
        series.append(_bars(FEATURES[features], [own.accuracy for own in tested.values()]))
    text = (
        f"A model is fitted within each field that has {FEWEST_PAIRS} pairs of a woman and a man. "
        "Small fields vary widely, so read the range as well as the mean."
    )
    charts = [ResultChart("Accuracy by field", "Field", list(tested), series)] if tested else []
    return ResultSection(
        "In which fields of occupation?", text, None, charts, tables, folded=bool(charts)
    )


def _word_row(word: PredictiveWord) -> list[Cell]:
    example = f"{word.example_of}: {word.example}" if word.example_of else word.example
    return [
        Link(word.word, query=word.word) if word.unit else word.word,
        decimal(word.weight),
        percent(word.frequency[WOMEN]),
        percent(word.frequency[MEN]),
        word.polarity or "–",
        word.subjectivity or "–",
        Link(example, unit=word.unit),
    ]


def _words(features: str, model: Model) -> ResultSection:
    columns = ["Word", "Weight", "Women", "Men", "Polarity", "Subjectivity", "Example"]
    note = "Women and Men: the share of their biographies that use the word, matched by occupation."
    tables = [
        ResultTable(
            f"{features.capitalize()} pointing to {gender}", columns, [*map(_word_row, own)], note
        )
        for gender, own in model.words.items()
    ]
    topics = [
        [topic.capitalize(), gender, ", ".join(words)]
        for gender, own in model.topics.items()
        for topic, words in own.items()
    ]
    tables.append(ResultTable(f"Topics of the {features}", ["Topic", "Points to", "Words"], topics))
    tables.append(
        ResultTable(
            f"{features.capitalize()} that go together",
            ["Word", "Other word", "Correlation"],
            [[first, second, decimal(r)] for first, second, r in model.correlations],
            "A word can get its weight from a word that it usually comes with.",
        )
    )
    top = [word for own in model.words.values() for word in own[:5]]
    series = [Bars(gender, [word.frequency[gender] for word in top]) for gender in (WOMEN, MEN)]
    chart = ResultChart(
        f"Biographies that use these {features}", "Word", [word.word for word in top], series
    )
    text = "These words did most to tip the model's guess one way or the other."
    if verdict_of(model.prediction.p) is not Conclusion.BIASED:
        text += " This model did no better than chance, so the lists may be no more than noise."
    return ResultSection(
        f"Which {features} tell?", text, None, [chart], [t for t in tables if t.rows]
    )


def _tones(model: Model) -> ResultSection:
    tones = [", ".join(tone) for tone in product(POLARITIES, STRENGTHS)]
    series = [Bars(name, [own.get(tone, 0) for tone in tones]) for name, own in model.tones.items()]
    return ResultSection(
        "How positive and how subjective are the adjectives?",
        "Every adjective that the word list knows is counted once in each biography that uses it. "
        "“Strong” marks a word that usually gives an opinion.",
        charts=[
            ResultChart(
                "Share of adjectives", "Tone", [tone.capitalize() for tone in tones], series
            )
        ],
    )
