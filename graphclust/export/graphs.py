"""A result's graph with its clusters, as a file that Gephi opens."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphclust.analysis import Analysis
from graphclust.text.cleaning import readable

if TYPE_CHECKING:
    import networkx

GRAPH_SUFFIXES = (".graphml", ".gexf")

_LABEL_LENGTH = 80
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def clustered_networkx(result: Analysis) -> "networkx.Graph":
    """The graph that was clustered, else the scoring graph, with each vertex's clusters as attributes."""
    found, documents = result.clustering, result.documents
    graph = (result.graph or result.scores.graph()).to_networkx()
    names = [*found.names, ""]
    memberships = found.vertex_matrix.T.tocsr()
    for vertex, row in enumerate(found.items.first_row.tolist()):
        name, primary = found.items.names[row], int(found.vertex_labels[vertex])
        clusters = memberships.indices[memberships.indptr[vertex] : memberships.indptr[vertex + 1]]
        attributes: dict[str, Any] = {
            "label": " ".join(readable(documents.texts[row])[: 4 * _LABEL_LENGTH].split())[:_LABEL_LENGTH] or str(name),
            "cluster": primary,
            "cluster_name": names[primary],
            "clusters": ";".join(map(str, clusters)),
            "documents": int(found.items.copies[vertex]),
        }
        if documents.classes:
            attributes["class"] = ";".join(documents.classes[row])
        graph.nodes[name].update(attributes)
    return graph


def write_graph(result: Analysis, path: Path) -> None:
    import networkx

    graph = clustered_networkx(result)
    for _, attributes in graph.nodes(data=True):
        attributes.update({key: _NOT_IN_XML.sub(" ", value) for key, value in attributes.items() if type(value) is str})
    # An id must stay distinct, so a character that XML cannot hold is spelt out rather than dropped.
    spelt = {name: _NOT_IN_XML.sub(lambda bad: ascii(bad[0])[1:-1], str(name)) for name in graph}
    if any(new != str(name) for name, new in spelt.items()):
        graph = networkx.relabel_nodes(graph, spelt)
    (networkx.write_gexf if path.suffix.lower() == ".gexf" else networkx.write_graphml)(graph, path)
