"""The name test: could a reader who sees only the names put a document in its cluster? For docs/names.md.

    python benchmarks/names.py CORPORA [--embed] [--judge MODEL] [--sample N] [--show] [--only CORPUS...]

A sentence model stands in for the reader, and places a random sample of the documents. The baseline is BERTopic's
default name for the same clusters. --show prints the names too.
"""

import numpy as np
from quality import print_row
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from timing import SUITE, column, parser

import graphclust as gc
from graphclust.text.sentence_model import DEFAULT_MODEL, embed_texts

OTHER_JUDGE = "sentence-transformers/all-mpnet-base-v2"  # for names that the default model helped to make


def name_test(name_vectors, document_vectors, labels):
    """The share of assigned documents that are nearest to their own cluster's name. All vectors have length 1."""
    placed = ((document_vectors - document_vectors.mean(axis=0)) @ name_vectors.T).argmax(axis=1)
    return np.mean((placed == labels)[labels >= 0])


def bertopic_names(texts, labels):
    """The four words with the largest c-TF-IDF (Grootendorst, 2022), less English stop words."""
    vectorizer, rows = CountVectorizer(stop_words="english"), np.flatnonzero(labels >= 0)
    members = sparse.csr_array((np.ones(len(rows)), (labels[rows], rows)), (labels.max() + 1, len(texts)))
    counts = (members @ vectorizer.fit_transform(texts)).toarray()
    weights = counts * np.log1p(counts.sum(axis=1).mean() / np.maximum(counts.sum(axis=0), 1))
    words = vectorizer.get_feature_names_out()
    return [" ".join(words[np.argsort(-row, kind="stable")[:4]]) for row in weights]


def sample_rows(count, size):
    return np.sort(np.random.default_rng(0).permutation(count)[:size])


def main():
    options = parser(__doc__)
    options.add_argument("--embed", action="store_true")
    options.add_argument("--judge", help="an ONNX model: a name on the hub, or a folder")
    options.add_argument("--sample", type=int, default=1200)
    options.add_argument("--show", action="store_true")
    options.add_argument("--only", nargs="+", default=SUITE, metavar="CORPUS")
    arguments = options.parse_args()
    judge = arguments.judge or (OTHER_JUDGE if arguments.embed else DEFAULT_MODEL)

    print_row("corpus", "themes", "BERTopic's words", "topics", "BERTopic's words")
    print_row(*["---"] * 5)
    table = []
    for corpus in arguments.only:
        texts = column(arguments.corpora, corpus)
        result, rows = gc.cluster(texts, embed=arguments.embed or None), sample_rows(len(texts), arguments.sample)
        documents, scores = embed_texts([texts[row] for row in rows], judge), []
        for level in (result.themes, result.topics):
            for names in (level.clustering.names, bertopic_names(texts, level.labels)):
                scores.append(name_test(embed_texts(names, judge), documents, level.labels[rows]))
            if arguments.show:
                print(*level.clustering.names, sep="; ")
        table.append(scores)
        print_row(corpus, *(f"{score:.3f}" for score in scores))
    print_row("**mean**", *(f"{score:.3f}" for score in np.mean(table, axis=0)))


if __name__ == "__main__":
    main()
