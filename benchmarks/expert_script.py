"""The fastest pipeline that an expert could assemble from libraries. It names, scores and stores nothing."""

import os
import sys

import numpy as np
import pyarrow.parquet as pq
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

sys.modules["matplotlib"] = None  # igraph would import it, and this script should not pay for our dependency.
import igraph  # noqa: E402

texts = pq.read_table(sys.argv[1], columns=["text"])["text"].to_pylist()
vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2, dtype=np.float32).fit_transform(texts)
nearest = sp_matmul_topn(vectors, vectors.T.tocsr(), top_n=31, n_threads=os.cpu_count())
edges = sparse.triu(nearest.maximum(nearest.T), k=1).tocoo()
graph = igraph.Graph(len(texts), zip(edges.row.tolist(), edges.col.tolist(), strict=True))
print(len(graph.community_leiden("modularity", weights=edges.data.tolist())))
