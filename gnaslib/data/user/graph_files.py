"""GraphML and GML, as a node table and an edge table."""

import re
from io import BytesIO
from pathlib import Path

import pandas as pd

from gnaslib.data.user.tables import Table, kind_of, read_bytes, read_text
from gnaslib.errors import GnasError

GRAPH_KINDS = (".gml", ".graphml")


def read_graph_file(path: Path) -> tuple[Table, Table]:
    import networkx as nx

    try:
        if kind_of(path) == ".graphml":
            graph = nx.read_graphml(BytesIO(read_bytes(path)))
        else:
            # NetworkX refuses repeated edges unless the file declares a multigraph.
            text = re.sub(r"\bmultigraph\s+\d", "", read_text(path))
            graph = nx.parse_gml(
                re.sub(r"\bgraph\s*\[", "graph [ multigraph 1", text, count=1), label=None
            )
    except (nx.NetworkXError, SyntaxError, ValueError, KeyError) as error:
        raise GnasError(f"Cannot read the graph in {path}: {error}.") from error
    if not graph.number_of_nodes():
        raise GnasError(f"{path} has no nodes.")
    defaults = graph.graph.get("node_default", {})
    rows = [
        {"id": str(node)}
        | {
            "id attribute" if name == "id" else name: str(value).strip()
            for name, value in (defaults | attributes).items()
            if not isinstance(value, dict | list)  # drawing instructions
        }
        for node, attributes in graph.nodes(data=True)
    ]
    edges = pd.DataFrame(list(graph.edges()), columns=["source", "target"]).astype("str")
    return Table(path, pd.DataFrame(rows).fillna("")), Table(path, edges)
