"""The terms that deviate from their ontology's patterns."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ontoatlas.api.errors import format_suggestion
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import DeviationRow
from ontoatlas.model.errors import AtlasError

if TYPE_CHECKING:
    from ontoatlas.mining.deviations import Rule


def list_deviations(
    reader: Reader, ontology: str | None, term: str | None, rule: str | None, limit: int | None
) -> Rows[DeviationRow]:
    parse_rules(rule or ())
    rows = reader.run_query("deviations", ontology=ontology, term=term, rule=rule, limit=limit)
    return reader.add_stage_notes(rows, "deviations", ontology)


def parse_rules(names: str | Iterable[str]) -> frozenset[Rule]:
    """Return the rules with `names`; raise `AtlasError` for a name that no rule has."""
    from ontoatlas.mining.deviations import Rule

    rules = [each.value for each in Rule]
    requested = [names] if isinstance(names, str) else list(names)
    for name in requested:
        if name not in rules:
            raise AtlasError(
                f"there is no rule {name!r}{format_suggestion(name, rules)}; "
                f"the rules are {', '.join(rules)}"
            )
    return frozenset(map(Rule, requested))
