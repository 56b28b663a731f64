"""Notes for an answer whose graph is older than the atlas directory or its decisions file."""

from ontoatlas.api.queries.decisions import has_new_decisions
from ontoatlas.api.reading.reader import Reader

_NEW_DECISIONS_NOTE = (
    "The decisions file has changed since the last build, so the graph's CANDIDATE and MAPS_TO "
    "edges are out of date; run `ontoatlas build{option}`."
)


def describe_stale_graph(reader: Reader) -> list[str]:
    """Return a note for each way in which the database of `reader` is out of date."""
    if not reader.neo4j:
        return [_NEW_DECISIONS_NOTE.format(option="")] if has_new_decisions(reader) else []
    with reader.neo4j.open_session() as session:
        state = reader.neo4j.read_state(session)
    option, notes = f" --neo4j {reader.neo4j.uri}", []
    if state.get("finished") and not state.get("indexed"):
        missing = "indexes and empty strings" if state.get("incomplete_tables") else "indexes"
        notes.append(f"The graph in Neo4j lacks {missing}; run `ontoatlas build{option}`.")
    manifest = reader.directory.read_manifest() if reader.generation else None
    if manifest and manifest.atlas_id == state.get("atlas_id"):
        if manifest.result_artifacts != state.get("parts"):
            notes.append(
                f"The graph in Neo4j is from another build than the atlas at "
                f"{reader.directory.path}; run `ontoatlas build{option}`."
            )
        elif has_new_decisions(reader):
            notes.append(_NEW_DECISIONS_NOTE.format(option=option))
    return notes
