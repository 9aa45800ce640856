"""Vectors, neighbours and MajorClust, each beside the best-known library for the job."""

from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn
from timing import column, parser, representation, side_by_side

import graphclust as gc
from graphclust.model.documents import Documents
from graphclust.neighbors.exact import nearest_neighbors
from graphclust.runtime.kernels import thread_count


def vectors(corpora):
    texts = column(corpora, "20ng")
    side_by_side(
        "texts to vectors, 20ng",
        lambda: representation(Documents(texts)).features().unit_vectors,
        "TfidfVectorizer",
        lambda: TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts),
    )


def neighbors(corpora, name, repeats):
    ours = representation(Documents(column(corpora, name))).features().unit_vectors
    rows = sparse.csr_matrix(ours)
    columns = rows.T.tocsr()
    side_by_side(
        f"30 exact neighbours, {name}",
        lambda: nearest_neighbors(ours, 30),
        "sparse_dot_topn",
        lambda: sp_matmul_topn(rows, columns, top_n=31, n_threads=thread_count()),  # One of the 31 is the row itself.
        repeats,
    )


def majorclust(corpora):
    graph = gc.similarity_graph(column(corpora, "20ng"))
    theirs = graph.to_igraph()
    side_by_side(
        "MajorClust, 20ng",
        lambda: gc.majorclust(graph),
        "igraph label propagation",
        lambda: theirs.community_label_propagation(weights="weight"),
        repeats=5,
    )


STEPS = {
    "vectors": vectors,
    "neighbors-20ng": lambda corpora: neighbors(corpora, "20ng", 3),
    "neighbors-arxiv": lambda corpora: neighbors(corpora, "arxiv_large", 1),
    "neighbors-wordnet": lambda corpora: neighbors(corpora, "wordnet_glosses", 3),
    "majorclust": majorclust,
}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=STEPS, default=list(STEPS))
    arguments = options.parse_args()
    gc.cluster(column(arguments.corpora, "20ng")[:500], "majorclust")  # Loads the compiled kernels.
    for step in arguments.only:
        STEPS[step](arguments.corpora)
