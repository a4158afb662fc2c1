"""Spans and reasons for the codes that ask for a decision."""

from dataclasses import dataclass

import numpy as np

from classifiers.codes import GENERALIZATION
from classifiers.contract import Span
from classifiers.engine.batch import Text
from classifiers.engine.parsing import Parse, name_key
from classifiers.engine.rules import Match
from classifiers.models.svm import TRAINED_FIELDS, Features, Svms, wording_ids
from classifiers.models.tagged import TaggedBatch

# The rule whose reasons explain a flag that no pattern does.
_UNEXPLAINED = "weighted-words"
# Beside a description's best match, others are shown if they weigh this share of it.
_SHARE_OF_BEST = 0.6
# The score of a word that is a Generalization by definition, unless the tagger gives more.
_RULE_SCORE = 0.5


@dataclass
class BiasSpans:
    tagged: TaggedBatch
    features: Features
    svms: Svms

    def weighed(self, parse: Parse, code: str, score: float, any_word: bool = False) -> list[Span]:
        """What an Omission or Stereotype flag points at, best first."""
        matches = [match for match in parse.matches if code in match.rule.reasons]
        if parse.text.field not in TRAINED_FIELDS:
            matches = [match for match in matches if code in match.rule.always] or matches
        if len(matches) > 1:
            matches = self._heaviest_matches(matches, code)
        matches = matches or self.heaviest_words(parse.text, code, any_word)
        return [self.span(parse, match, code, score) for match in matches]

    def generalizations(self, parse: Parse) -> list[Span]:
        """Each match that may be a Generalization, scored with its probability, best first."""
        spans = []
        for match in parse.matches:
            if GENERALIZATION in match.rule.reasons:
                least = _RULE_SCORE if GENERALIZATION in match.rule.always else 0
                score = max(self.tagged.linguistic.item(match.head.start, 1), least)
                spans.append(self.span(parse, match, GENERALIZATION, score))
        return sorted(spans, key=lambda span: -span.score)

    def heaviest_words(self, text: Text, code: str, any_word: bool = True) -> list[Match]:
        """The word that did most to raise the margin, with the next if that belongs with it.

        Without `any_word` it must be about a person, since no other could show a reader the cause.
        """
        batch, positions = self.tagged.batch, np.arange(text.first, text.stop)
        words = batch.words[text.first : text.stop]
        is_telling = self.tagged.language.patterns["about_a_person"].ends(batch, positions) > 0
        if not (is_telling.any() or (any_word and words)):
            return []
        by_word, weights = np.zeros(len(words)), self.svms.column(code)
        by_length = wording_ids(self.tagged.hashes, positions)
        for length, ids in enumerate(by_length, 1):
            # A phrase's weight is shared among its words.
            by_word += np.convolve(weights[ids], np.ones(length) / length)[: len(words)]
        says_something = [w.text[:1].isalpha() and "function_word" not in w.classes for w in words]
        is_written = [bool(word.text.strip()) for word in words]
        merit = is_telling + np.add(says_something, is_written, dtype=int)
        best = int((by_word + 100 * merit).argmax())
        has_next = (
            best + 1 < len(words) and merit[best + 1] >= merit[best] and by_word.item(best + 1) > 0
        )
        has_next = has_next and words[best].text.istitle() == words[best + 1].text.istitle()
        head = range(text.first + best, text.first + best + 1 + has_next)
        return [Match(self.tagged.language.rules[_UNEXPLAINED], head.start, head.stop, head)]

    def span(self, parse: Parse, match: Match, code: str, score: float) -> Span:
        batch, text = self.tagged.batch, parse.text
        offsets = batch.offsets(text, match.first, match.stop)
        reason = match.rule.reasons[code].replace("{words}", text.quote(*offsets))
        suggestion = match.suggestion(batch, text)
        span = Span(code, *offsets, reason, match.rule.kind, score, suggestion, (), match.priority)
        if name := parse.partial_name_at(match.head):
            span.name_key = name_key(batch, name)
        return span

    def _heaviest_matches(self, matches: list[Match], code: str) -> list[Match]:
        weights = {match: self.svms.weight_of(match, code, self.features) for match in matches}
        matches.sort(key=lambda match: (code not in match.rule.always, -weights[match]))
        best, enough = matches[0], max(weights.values()) * _SHARE_OF_BEST
        shown = []
        taken: set[int] = set()
        for match in matches:
            words = range(match.first, match.stop)
            is_like_best = match is best or match.rule is best.rule and match.rule.flag_together
            is_wanted = is_like_best or weights[match] >= enough or code in match.rule.always
            if is_wanted and taken.isdisjoint(words):
                taken.update(words)
                shown.append(match)
        return shown
