"""What footers and near-copies cost the default in F, and its verdict on shuffled words. For docs/quality.md.

    python benchmarks/robustness.py CORPORA [--seeds N] [--only CORPUS...]

F is always that of the corpus's own documents, and a mean over the seeds.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
from quality import print_row
from timing import SUITE

import graphclust as gc

FOOTERS = (
    "Copyright 2021 Northfield Academic Press. All rights reserved. No part of this work may be reproduced, stored "
    "or transmitted without the written permission of the publisher.",
    "This message and its attachments are confidential and meant only for the addressee. If you received it by "
    "mistake, tell the sender and delete every copy from your mailbox.",
    "Thank you for contacting the help desk. Reply above this line to add a comment to your ticket.",
)


def with_footers(texts, random):
    return [f"{text} {random.choice(FOOTERS)}" if random.random() < 0.3 else text for text in texts]


def with_near_copies(texts, random):
    """200 copies of a text of middling length, each with a word dropped and a serial number added."""
    words = sorted(texts, key=len)[len(texts) // 2].split()
    return texts + [" ".join([*np.delete(words, random.integers(len(words))), f"no{copy}"]) for copy in range(200)]


def shuffled(texts, random):
    words = [text.split() for text in texts]
    pool = [word for text in words for word in text]
    random.shuffle(pool)
    return [" ".join(pool[start:stop]) for start, stop in pairwise(np.cumsum([0, *map(len, words)]))]


def mean_f(texts, classes, seeds):
    first = gc.cluster(texts)
    results = [first, *(first.repeat(seed=seed) for seed in range(1, seeds))]
    return np.mean([gc.f_measure(classes, result.labels[: len(classes)]) for result in results]), results[0]


def verdict(result):
    return f"{result.verdict.split(':')[0]} ({result.scores['topicality']:.2f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--only", nargs="+", default=SUITE, metavar="CORPUS")
    arguments = parser.parse_args()

    print_row("corpus", "F", "with footers", "with near-copies", "verdict (topicality)", "on shuffled words")
    print_row(*["---"] * 6)
    table = []
    for name in arguments.only:
        rows, random = gc.read_table(arguments.corpora / f"{name}.parquet"), np.random.default_rng(0)
        texts, classes = rows["text"].to_pylist(), rows["label"].to_pylist()
        plain, result = mean_f(texts, classes, arguments.seeds)
        spoilt = [with_footers(texts, random), with_near_copies(texts, random)]
        table.append([plain, *(mean_f(each, classes, arguments.seeds)[0] - plain for each in spoilt)])
        changes = [f"{change:+.3f}" for change in table[-1][1:]]
        print_row(name, f"{plain:.3f}", *changes, verdict(result), verdict(gc.cluster(shuffled(texts, random))))
    plain, *changes = np.mean(table, axis=0)
    print_row("**mean**", f"{plain:.3f}", *(f"{change:+.3f}" for change in changes), "", "")


if __name__ == "__main__":
    main()
