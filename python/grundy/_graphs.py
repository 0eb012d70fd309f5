"""A networkx graph, as the text of a graph file. networkx itself is never imported."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Literal, Protocol, TypeAlias, runtime_checkable

from ._errors import InputError
from ._words import frozen

GraphFormat: TypeAlias = Literal["edges", "adjacency", "dimacs", "graph6", "dot"]


@runtime_checkable
class Graph(Protocol):
    """What Grundy reads of a networkx graph."""

    @property
    def adj(self) -> Mapping[Hashable, Iterable[Hashable]]: ...

    def is_directed(self) -> bool: ...


def quoted_name(node: object) -> str:
    """A vertex is called what `str` makes of it."""
    name = str(frozen(node)).strip()
    if not name or not name.isprintable():
        raise InputError(f"the node {node!r} needs a name that can be typed")
    return '"' + name.replace('"', '""') + '"'


def adjacency_list(graph: Graph) -> str:
    """An undirected edge is listed both ways."""
    quoted = {node: quoted_name(node) for node in graph.adj}
    owners: dict[str, Hashable] = {}
    for node, name in quoted.items():
        if owners.setdefault(name, node) is not node:
            raise InputError(f"the nodes {owners[name]!r} and {node!r} are both called {name}")
    return "".join(
        f"{quoted[node]}: {' '.join(quoted[other] for other in others)}\n"
        for node, others in graph.adj.items()
    )
