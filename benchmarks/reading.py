"""From a large file to documents, beside pandas reading the same texts and ids into lists."""

import tempfile
from pathlib import Path

import pandas as pd
from timing import parser, side_by_side

from graphclust.readers import read_documents


def compare(path, read):
    def peer():
        frame = read(path)
        return frame["text"].tolist(), frame["id"].tolist()

    side_by_side(f"{path.name}, {path.stat().st_size / 1e6:.0f} MB", lambda: read_documents(path), "pandas", peer)


if __name__ == "__main__":
    source = parser(__doc__).parse_args().corpora / "arxiv_large.parquet"
    frame = pd.read_parquet(source)
    compare(source, pd.read_parquet)
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(csv := Path(folder, "arxiv_large.csv"), index=False)
        compare(csv, lambda path: pd.read_csv(path, dtype=str, keep_default_na=False))
        frame.to_json(lines := Path(folder, "arxiv_large.jsonl"), orient="records", lines=True)
        compare(lines, lambda path: pd.read_json(path, lines=True, dtype=False))
