"""Make a large synthetic corpus by recombining sentences within the classes of arxiv_large."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from timing import column, parser


def recombine(texts, labels, count):
    """Each new text takes the class and the number of sentences of a real one, and that class's sentences at random."""
    random = np.random.default_rng(0)
    split = [re.split(r"(?<=[.?!])\s+|\n", text) for text in texts]
    pools = {}
    for sentences, label in zip(split, labels, strict=True):
        pools.setdefault(label, []).extend(sentences)
    made, classes = [], []
    for model in random.integers(len(texts), size=count).tolist():
        pool = pools[labels[model]]
        made.append(" ".join(pool[pick] for pick in random.integers(len(pool), size=len(split[model])).tolist()))
        classes.append(labels[model])
    return pa.table({"id": list(map(str, range(count))), "text": made, "label": classes})


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("out", type=Path, help="the Parquet file to write")
    options.add_argument("--documents", type=int, default=1_000_000)
    arguments = options.parse_args()
    source = [column(arguments.corpora, "arxiv_large", name) for name in ("text", "label")]
    pq.write_table(recombine(*source, arguments.documents), arguments.out, row_group_size=50_000)
