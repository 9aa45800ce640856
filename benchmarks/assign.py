"""Placing new documents: cluster nine tenths of a corpus, assign the other tenth, and compare their F.

Also the share of another corpus that is marked as unlike anything known, and the speed beside scikit-learn.
"""

import tempfile
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from timing import column, parser, side_by_side

import graphclust as gc


def split(corpora, name, seed):
    texts, classes = (np.array(column(corpora, name, each), object) for each in ("text", "label"))
    new, rest = np.split(np.random.default_rng(seed).permutation(len(texts)), [len(texts) // 10])
    return texts[rest].tolist(), classes[rest].tolist(), texts[new].tolist(), classes[new].tolist()


def print_speed(run, texts, new):
    peer = make_pipeline(
        TfidfVectorizer(stop_words="english", sublinear_tf=True, dtype=np.float32),
        KNeighborsClassifier(30, metric="cosine", n_jobs=-1),
    ).fit(texts, run.labels)
    peer.predict(new[:1])
    side_by_side(f"{len(new):,} at once", lambda: run.assign(new), "scikit-learn", lambda: peer.predict(new))
    side_by_side(
        "50 one by one",
        lambda: [run.assign([text]) for text in new[:50]],
        "scikit-learn",
        lambda: [peer.predict([text]) for text in new[:50]],
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", default="20ng")
    arguments.add_argument("--other", default="ohsumed", help="a corpus on other subjects")
    arguments.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], help="one split for each")
    arguments.add_argument("--speed", action="store_true")
    given = arguments.parse_args()
    foreign = column(given.corpora, given.other)[::5]
    for seed in given.seeds:
        texts, classes, new, new_classes = split(given.corpora, given.corpus, seed)
        with tempfile.TemporaryDirectory() as folder:
            run = gc.Database(Path(folder, "assign.duckdb")).run(texts)
            placed = run.assign(new)
            print(
                f"{given.corpus}, split {seed}: F {gc.f_measure(classes, run.labels):.3f} for the nine tenths, "
                f"{gc.f_measure(new_classes, placed.labels):.3f} for the new tenth; unlike anything known: "
                f"{placed.unlike.mean():.1%} of it, {run.assign(foreign).unlike.mean():.0%} of {given.other}",
                flush=True,
            )
            if given.speed:
                print_speed(run, texts, new)


if __name__ == "__main__":
    main()
