"""The input and output types of a miner.

A miner is a function `(Ontology, Options) -> Tables`, or `(Corpus, Options) -> Tables` where it
looks across ontologies. Its result depends on its arguments alone, row order included.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

import pyarrow as pa

from ontoatlas.arrays.indexing import Ints
from ontoatlas.model.notes import NoteCode
from ontoatlas.model.ontology import Ontology

type Tables = dict[str, pa.Table]
"""Tables by name, as `ontoatlas.store.schema` declares them.

- `"Community"`: nodes. Only one table in an atlas may hold a given id, so the ids that a miner
  of one ontology makes come from `make_node_id`, and nodes that ontologies share come from a miner
  of the corpus.
- `"Term-IN_COMMUNITY-Community"`: edges, from the id in `source` to the id in `target`.
- `"notes"`: messages for the user, in the columns `text` and `code`; see `build_note_tables`.
- `"ontology_facts"`: one row of further properties for this ontology's `Ontology` node.
- Any other lower-case name: stored in the atlas directory for later steps, and in no database.
"""


@dataclass(frozen=True)
class Corpus:
    """All the ontologies of an atlas. They are read on demand: all may not fit in memory."""

    ids: tuple[str, ...]
    ontology: Callable[[str], Ontology]
    table: Callable[[str], pa.Table]
    """All rows that earlier steps wrote under a name, in the order of `ids`."""
    graph: Mapping[str, pa.Schema] = field(default_factory=dict)
    """The tables of nodes and edges. Each, and each property, has a `doc` in its metadata."""

    def __iter__(self) -> Iterator[Ontology]:
        return map(self.ontology, self.ids)


@dataclass(frozen=True)
class StepCache:
    """The third argument of an incremental corpus step. It must not affect the step's result."""

    key_by_id: Mapping[str, str]
    """For each ontology, a hash of its id and content, the step's options and the code."""
    read_table: Callable[[str], pa.Table]
    """Returns a table that the step wrote in the previous build; empty if missing or corrupt."""

    def compute_key(self, ontology_ids: Iterable[str], *inputs: object) -> str:
        """Return the key of a result that depends on `ontology_ids` and the repr of `inputs`."""
        keys = [self.key_by_id[ontology_id] for ontology_id in ontology_ids]
        return blake2b(repr((keys, inputs)).encode(), digest_size=12).hexdigest()


def make_node_id(scope: str, kind: str, *content: str) -> str:
    """Return an id that depends only on `content`, like `pizza/community/5f1c09a2be77d310`.

    `scope` is an ontology's id, or empty for a node of the whole corpus.
    """
    digest = blake2b("\0".join(content).encode(), digest_size=8).hexdigest()
    return f"{scope}/{kind}/{digest}" if scope else f"{kind}/{digest}"


def format_digest_ids(prefix: str, digests: Ints) -> pa.Array:
    """Return `prefix` followed by each of the content hashes `digests`, in hexadecimal."""
    return pa.array([f"{prefix}{digest:016x}" for digest in digests.tolist()], pa.string())


def build_edge_table(source: pa.Array, target: pa.Array, **properties: pa.Array | Ints) -> pa.Table:
    return pa.table({"source": source, "target": target, **properties})


def build_edge_table_from_rows(rows: Iterable[Sequence[object]], *properties: str) -> pa.Table:
    """Return an edge table from `rows` that hold a source, a target and `properties`."""
    names = ["source", "target", *properties]
    columns = list(zip(*rows, strict=True)) or [pa.array([], pa.string())] * len(names)
    return pa.table(dict(zip(names, columns, strict=True)))


def merge_results(*results: Tables) -> Tables:
    """Concatenate the tables of `results` that have the same name."""
    names = dict.fromkeys(name for result in results for name in result)
    return {
        name: pa.concat_tables(
            [result[name] for result in results if name in result], promote_options="default"
        )
        for name in names
    }


def build_note_tables(*texts: str, code: NoteCode = NoteCode.GENERAL) -> Tables:
    """Return `texts` as notes, which explain an empty result or a changed method."""
    columns = {"text": pa.array(texts, pa.string()), "code": pa.repeat(code.value, len(texts))}
    return {"notes": pa.table(columns)}
