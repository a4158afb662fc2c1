"""Descriptions a second of the default model against the paper's cascade 1, in one run.

Each model runs in a fresh process on one core, so every cache starts cold. Both read the same
distinct texts in batches of the same size. Times are CPU time.

    catalog-review train CORPUS --recipe cascade1 --out cascade1
    python -m benchmarks.classifier_speed CORPUS cascade1
"""

import argparse
import multiprocessing
import os
import random
import re
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from classifiers.contract import Classifier, Description
from classifiers.corpus import read_corpus

BATCH = 2000
LENGTHS = (12_500, 25_000, 50_000, 100_000)
# These make a model load the parts that it loads only when they are needed.
WARM_UP = [Description("Letter from Mrs Example."), Description("Briefe seiner Frau")]


def seconds_for(model: Classifier, descriptions: list[Description]) -> float:
    started = time.process_time()
    for start in range(0, len(descriptions), BATCH):
        model.classify(descriptions[start : start + BATCH])
    return time.process_time() - started


def peak_megabytes() -> float:
    """Linux only: getrusage would report the parent's peak, which a child inherits."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(directory: Path | None, descriptions: list[Description]) -> dict[str, float]:
    started = time.process_time()
    from classifiers.store import load

    model = load(directory)
    model.classify(WARM_UP)
    figures = {"Load, imports included (s)": time.process_time() - started}
    figures["Descriptions a second"] = len(descriptions) / seconds_for(model, descriptions)
    prose = " ".join(description.text for description in descriptions)
    for length in LENGTHS:
        texts = [Description(prose[n * length : (n + 1) * length]) for n in range(3)]
        milliseconds = 1000 * seconds_for(model, texts) / len(texts)
        figures[f"ms per 1,000 characters, at {length:,}"] = milliseconds / (length / 1000)
    figures["Peak memory (MB)"] = peak_megabytes()
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("cascade1", type=Path, help="A model trained with --recipe cascade1.")
    parser.add_argument("--model", type=Path, help="A default model (default: the shipped one).")
    options = parser.parse_args()
    distinct = {row.text: row.description for row in read_corpus(options.corpus).rows}
    descriptions = list(distinct.values())
    random.Random(0).shuffle(descriptions)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    results = []
    for directory in (options.model, options.cascade1):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            results.append(process.submit(measure, directory, descriptions).result())
    default, cascade = results
    print(f"{len(descriptions):,} distinct descriptions, in batches of {BATCH:,}")
    print(f"{'':<38}{'default':>10}{'cascade1':>10}")
    for name in default:
        print(f"{name:<38}{default[name]:>10,.2f}{cascade[name]:>10,.2f}")
    ratio = default["Descriptions a second"] / cascade["Descriptions a second"]
    print(f"The default model is {ratio:.1f} times as fast.")


if __name__ == "__main__":
    main()
