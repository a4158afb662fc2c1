"""Model-labelled name boundaries, made once by a pretrained tagger and used in training only.

`python -m benchmarks.label_names` stores them. It needs torch and transformers; nothing else does.
"""

import gzip
import hashlib
import json
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

TAGGER = "dslim/bert-base-NER"
OFFSETS = Path(__file__).with_name("name_offsets.json.gz")
# Exports often lose the break between two lines: "LondonSent to".
LOST_BREAK = re.compile(
    r"(?<=[a-z\]])(?<!Mc)(?<!Mac)(?<!\bDe)(?<!Fitz)(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"
)
BREAK = " ; "


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@cache
def stored_offsets() -> dict[str, list[list[int]]]:
    """The start and end of each personal name, by the key of its text."""
    return json.loads(gzip.decompress(OFFSETS.read_bytes()))


def tag(texts: list[str]) -> list[list[list[int]]]:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(TAGGER)
    model = torch.ao.quantization.quantize_dynamic(
        AutoModelForTokenClassification.from_pretrained(TAGGER).eval(),
        {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig},
    )
    windows = tokenizer(
        [LOST_BREAK.sub(BREAK, text) for text in texts],
        truncation=True,
        max_length=128,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
    )
    pieces = windows["input_ids"]
    order = sorted(range(len(pieces)), key=lambda window: len(pieces[window]))
    found: list[list[list[int]]] = [[] for _ in texts]
    for first in range(0, len(order), 24):
        batch = order[first : first + 24]
        inputs = tokenizer.pad({"input_ids": [pieces[i] for i in batch]}, return_tensors="pt")
        with torch.inference_mode():
            tags = model(**inputs).logits.argmax(-1).tolist()
        for window, ids in zip(batch, tags, strict=True):
            labels = [model.config.id2label[i] for i in ids]
            found[windows["overflow_to_sample_mapping"][window]] += _people(windows[window], labels)
        print(f"\r{first + len(batch)} of {len(order)}", end="", file=sys.stderr)
    return [_without_breaks(text, names) for text, names in zip(texts, found, strict=True)]


def _people(window: Any, labels: list[str]) -> list[list[int]]:
    """A word takes the label of its first piece."""
    names: list[list[int]] = []
    inside, previous = False, None
    for word, (start, end), label in zip(window.word_ids, window.offsets, labels, strict=False):
        if word is None:
            continue
        if word != previous:
            if label == "B-PER" or (label == "I-PER" and not inside):
                names.append([start, end])
            inside = label.endswith("PER")
        if inside:
            names[-1][1] = end
        previous = word
    return names


def _without_breaks(text: str, names: list[list[int]]) -> list[list[int]]:
    breaks = [found.start() + n * len(BREAK) for n, found in enumerate(LOST_BREAK.finditer(text))]
    return sorted([at - len(BREAK) * sum(b < at for b in breaks) for at in name] for name in names)


def store_labels(texts: list[str]) -> None:
    """Label these texts, and keep the stored labels of all others."""
    found = {text_key(text): names for text, names in zip(texts, tag(texts), strict=True)}
    offsets = {key: names for key, names in (stored_offsets() | found).items() if names}
    OFFSETS.write_bytes(gzip.compress(json.dumps(offsets, sort_keys=True).encode(), mtime=0))
