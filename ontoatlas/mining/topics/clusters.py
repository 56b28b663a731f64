"""A hierarchy of clusters of predicates."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ontoatlas.arrays.indexing import Ints


@dataclass(frozen=True, eq=False)
class Cluster:
    """A node of the hierarchy. A leaf is a topic; an inner node is a topic group."""

    members: Ints
    children: tuple[Cluster, ...] = ()
    level: int = 0

    @classmethod
    def from_children(cls, children: list[Cluster]) -> Cluster:
        if len(children) == 1:
            return children[0]
        members = np.sort(np.concatenate([child.members for child in children]))
        return cls(members, tuple(children), 1 + max(child.level for child in children))

    def iter_clusters(self) -> Iterator[Cluster]:
        """Yield this cluster and its descendants in pre-order, at any depth."""
        stack = [self]
        while stack:
            yield (cluster := stack.pop())
            stack += reversed(cluster.children)


def collect_topics(roots: Iterable[Cluster]) -> list[Cluster]:
    """Return the leaves below `roots`."""
    return [cluster for root in roots for cluster in root.iter_clusters() if not cluster.children]
