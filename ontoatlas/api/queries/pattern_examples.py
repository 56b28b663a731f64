"""A few terms that follow each pattern."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.snapshot import Snapshot
from ontoatlas.api.row_types import Filler
from ontoatlas.arrays.arrow import iter_tuples, to_lookup_dict

_EXAMPLE_COUNT = 3


def find_pattern_examples(reader: Reader, patterns: Iterable[str]) -> dict[str, list[Filler]]:
    examples_of = reader.get_snapshot().get_derived(_select_examples)
    return {pattern: list(examples_of.get(pattern, ())) for pattern in patterns}


def _select_examples(snapshot: Snapshot) -> dict[str, list[Filler]]:
    """Return the examples by pattern id: the stored ones, or else the first terms by IRI."""
    subjects = snapshot.read_table("Term-HAS_AXIOM-Axiom")
    tables = [snapshot.read_table("Term-FOLLOWS-FramePattern")]
    for label in ("AxiomPattern", "Template"):
        matches = snapshot.read_table(f"Axiom-MATCHES-{label}")
        indices = pc.index_in(matches["source"], subjects["target"].combine_chunks())
        tables.append(pa.table({"source": subjects["source"].take(indices), "target": matches[1]}))
    groups = pa.concat_tables(tables).drop_null().group_by("target")
    iris_of = {}
    for pattern, iris in zip(*groups.aggregate([("source", "distinct")]).columns, strict=True):
        indices = pc.bottom_k_unstable(iris.values, _EXAMPLE_COUNT)
        iris_of[pattern.as_py()] = iris.values.take(indices).to_pylist()
    for label in ("AxiomPattern", "FramePattern"):
        stored = iter_tuples(snapshot.read_table(label, ["id", "examples"]))
        iris_of |= {pattern: iris for pattern, iris in stored if iris}
    selected = pa.array({iri for iris in iris_of.values() for iri in iris}, pa.string())
    terms = snapshot.read_table("Term", ["id", "label", "curie"])
    terms = terms.filter(pc.field("id").isin(selected))
    terms = terms.append_column("name", pc.coalesce(terms["label"], terms["curie"]))
    name_of = to_lookup_dict(terms, "id", "name")
    return {
        pattern: [Filler(id=iri, label=name_of.get(iri)) for iri in iris]
        for pattern, iris in iris_of.items()
    }
