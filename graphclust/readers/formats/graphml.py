"""GraphML."""

from xml.etree.ElementTree import ParseError

import pyarrow as pa

from graphclust.model.errors import InputError
from graphclust.readers.formats import Format, register
from graphclust.readers.records import File, Records


def read_graphml(file: File) -> Records:
    import networkx  # Late: it takes 120 ms.

    try:
        graph = networkx.read_graphml(file.stream, force_multigraph=True)
    except (ParseError, networkx.NetworkXError, ValueError, KeyError) as error:
        raise InputError(f"{file.name} cannot be read as GraphML: {error}.") from None
    default = graph.graph.get("edge_default", {})
    for *_, attributes in graph.edges(data=True):
        attributes.setdefault("weight", attributes.get("Weight", default.get("weight")))
    return Records(pa.table({}), file.name, graph=graph)


register(
    Format(
        "graphml",
        read_graphml,
        suffixes=(".graphml",),
        xml_namespace=b"graphml.graphdrawing.org/xmlns",
        options=(),
        kind="graph",
    )
)
