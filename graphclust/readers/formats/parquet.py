"""Apache Parquet."""

import pyarrow as pa

from graphclust.readers.formats import Format, register
from graphclust.readers.frames import plain_table
from graphclust.readers.records import File, Records


def read_parquet(file: File) -> Records:
    from pyarrow.parquet import ParquetFile  # Late: it takes 11 ms.

    table = ParquetFile(pa.PythonFile(file.stream, "r")).read()
    own = [column for column in table.column_names if not column.startswith("__index_level_")]  # pandas' unnamed index
    return Records(plain_table(table if len(own) == table.num_columns else table.select(own)), file.name)


register(Format("parquet", read_parquet, signatures=(b"PAR1\x15",), suffixes=(".parquet", ".pq"), options=()))
