"""Do clarity's constants carry over to a corpus that they were not chosen on? For docs/quality.md.

    python benchmarks/clarity.py CORPORA [--seeds N]

Each corpus gets the constants that pick best on all the others, from among auto's partitions and their refinements.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from quality import SUITE, print_row
from timing import representation

import graphclust as gc
from graphclust.algorithms.auto.sweep import consensus_refinement, resolution_sweep

CONSTANTS = list(product([1, 1.5, 2, 2.5], [6, 8, 10, 12, 15], [1000, 2000, 3000]))


def picks(corpus, seed):
    """F of the best candidate, of the one that modularity picks, of clarity's, and of clarity's under each constant."""
    scorer = corpus.clarity_scorer
    partitions = resolution_sweep(scorer.graph, seed)
    factors = [scorer.factors(partition.labels) for partition in partitions]
    clearest = np.argsort([-each.clarity() for each in factors])[:4].tolist()
    partitions += consensus_refinement(scorer.graph, partitions, clearest, seed)
    factors += [scorer.factors(partition.labels) for partition in partitions[len(factors) :]]
    found = [gc.Clustering.from_labels(corpus.items, partition.labels) for partition in partitions]
    f = np.array([gc.f_measure(corpus.documents.reference, each) for each in found])
    scores = [f, [gc.modularity(corpus.graph(), each) for each in found]]
    scores += [[each.clarity(*constants) for each in factors] for constants in [(), *CONSTANTS]]
    return f[np.argmax(scores, axis=1)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()

    table = []
    for name in SUITE:
        corpus = representation(arguments.corpora / f"{name}.parquet", text="text", label="label")
        table.append(np.mean([picks(corpus, seed) for seed in range(arguments.seeds)], axis=0))
    fixed, tried = np.hsplit(np.array(table), [3])
    held_out = [own[np.argmax(tried.sum(axis=0) - own)] for own in tried]
    print_row("picked by", "mean F")
    print_row("---", "---")
    for picker, f in zip(("hindsight", "modularity", "clarity"), fixed.mean(axis=0), strict=True):
        print_row(picker, f"{f:.3f}")
    print_row("clarity, with constants chosen on the other corpora", f"{np.mean(held_out):.3f}")
    print_row("clarity, with the worst of the constants tried", f"{tried.mean(axis=0).min():.3f}")


if __name__ == "__main__":
    main()
