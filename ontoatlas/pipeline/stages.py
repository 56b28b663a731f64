"""The stage registry: the stages that a user selects, with their steps and kinds of findings."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from ontoatlas.mining.options import Options
from ontoatlas.model.errors import AtlasError

if TYPE_CHECKING:
    from ontoatlas.model.ontology import Ontology
    from ontoatlas.model.results import Corpus, StepCache, Tables


@dataclass(frozen=True)
class Step:
    """One function whose tables are stored and cached as one artifact."""

    name: str
    function: str
    """An import path, so that a build imports only the libraries of the steps that it runs."""
    _: KW_ONLY
    option_names: tuple[str, ...] = ()
    """The fields of `Options` that the step reads; the others have their defaults."""
    input_steps: tuple[str, ...] = ()
    """The earlier steps whose tables a corpus step receives, if they were run."""
    estimated_seconds: float = 0.1
    """The approximate run time on 100,000 expressions, used only for scheduling."""
    is_incremental: bool = False
    """Whether the function of a corpus step takes a `StepCache` as its third argument."""

    def compute_tables(
        self, subject: Ontology | Corpus, options: Options, cache: StepCache | None = None
    ) -> Tables:
        arguments = (subject, options, cache) if self.is_incremental else (subject, options)
        tables: Tables = resolve_name(f"ontoatlas.{self.function}")(*arguments)
        return tables


class FindingKind(NamedTuple):
    """A graph table whose rows a build counts in its summary and its notes."""

    table: str
    singular: str
    plural: str
    command: str | None = None
    """The command that lists these findings; without one, the summary has no line for them."""
    row_filter: tuple[str, list[str]] | None = None
    """A column and its accepted values, if `command` lists only some rows."""


@dataclass(frozen=True)
class Stage:
    """An analysis that `build --only` can select."""

    name: str
    _: KW_ONLY
    ontology_steps: tuple[Step, ...] = ()
    """Functions `(Ontology, Options) -> Tables`, run once for each ontology."""
    corpus_steps: tuple[Step, ...] = ()
    """Functions `(Corpus, Options) -> Tables`, run once for the atlas."""
    finding_kinds: tuple[FindingKind, ...] = ()
    extended_tables: tuple[str, ...] = ()
    """The graph tables of an earlier stage to which this one adds rows."""

    @property
    def has_ontology_steps(self) -> bool:
        return bool(self.ontology_steps)

    @property
    def has_corpus_steps(self) -> bool:
        return bool(self.corpus_steps)


# In execution order: a step may depend only on the steps before it.
_REGISTRY = (
    Stage(
        "load",
        ontology_steps=(
            Step("axioms", "store.projection:project_ontology"),
            Step("edges", "navigation.paths.edges:extract_term_edges"),
        ),
        corpus_steps=(
            Step("terms", "store.projection:merge_terms", input_steps=("axioms",)),
            Step(
                "mappings",
                "mining.alignment.stated:mine_stated_mappings",
                input_steps=("terms", "decisions"),
            ),
            Step("search", "navigation.search.index:index_terms", input_steps=("axioms", "terms")),
            Step("xrefs", "navigation.paths.edges:resolve_xrefs", input_steps=("edges", "search")),
        ),
    ),
    Stage(
        "reasoning",
        ontology_steps=(
            Step("inferences", "mining.inference:infer_subsumptions", estimated_seconds=1),
        ),
        corpus_steps=(
            Step(
                "unused-axioms", "mining.inference:note_unused_axioms", input_steps=("inferences",)
            ),
        ),
        extended_tables=("Term-SUBCLASS_OF-Term",),
    ),
    Stage(
        "patterns",
        ontology_steps=(
            Step(
                "patterns",
                "mining.patterns:mine_patterns",
                option_names=("min_support", "frame_support"),
                estimated_seconds=0.5,
            ),
            Step("templates", "mining.templates.tables:mine_templates", estimated_seconds=0.2),
        ),
        corpus_steps=(
            Step(
                "corpus-patterns",
                "mining.patterns:mine_corpus_patterns",
                option_names=("corpus_support",),
            ),
        ),
        finding_kinds=(
            FindingKind("AxiomPattern", "axiom pattern", "axiom patterns", "patterns"),
            FindingKind("FramePattern", "frame pattern", "frame patterns", "patterns --kind frame"),
            FindingKind("CorpusPattern", "corpus pattern", "corpus patterns"),
            FindingKind(
                "Template", "template", "templates", "templates", ("kind", ["definition", "frame"])
            ),
        ),
    ),
    Stage(
        "regularities",
        ontology_steps=(
            Step(
                "regularities",
                "mining.regularities:mine_regularities",
                option_names=("policy", "annotations"),
                estimated_seconds=2.5,
            ),
        ),
        finding_kinds=(FindingKind("Regularity", "regularity", "regularities", "regularities"),),
    ),
    Stage(
        "deviations",
        ontology_steps=(
            Step("deviations", "mining.deviations:mine_deviations", estimated_seconds=4.5),
        ),
        finding_kinds=(FindingKind("Deviation", "deviation", "deviations", "deviations"),),
    ),
    Stage(
        "components",
        ontology_steps=(
            Step(
                "communities",
                "mining.components:mine_communities",
                option_names=("paper_rules",),
                estimated_seconds=1.5,
            ),
        ),
        corpus_steps=(
            Step(
                "components",
                "mining.components:mine_components",
                option_names=("paper_rules", "component_count"),
                input_steps=("communities",),
                estimated_seconds=5,
            ),
        ),
        finding_kinds=(
            FindingKind("Community", "community", "communities"),
            FindingKind("Component", "conceptual component", "conceptual components", "components"),
        ),
    ),
    Stage(
        "topics",
        corpus_steps=(
            Step(
                "topics",
                "mining.topics:mine_topics",
                option_names=(
                    "boundary",
                    "broad_matches",
                    "match_names",
                    "max_predicate_patterns",
                    "paper_rules",
                ),
                estimated_seconds=8,
            ),
        ),
        finding_kinds=(FindingKind("Topic", "topic", "topics", "topics", ("method", ["phal"])),),
    ),
    Stage(
        "alignments",
        corpus_steps=(
            Step(
                "scores",
                "mining.alignment.candidates:mine_scores",
                option_names=("match_individuals", "embeddings"),
                estimated_seconds=4,
                is_incremental=True,
            ),
            Step(
                "candidates",
                "mining.alignment.shared_results:mine_candidates",
                input_steps=("scores", "axioms", "patterns", "communities", "components", "topics"),
            ),
            Step(
                "alignments",
                "mining.alignment.alignments:mine_alignments",
                input_steps=("candidates", "decisions", "mappings"),
                is_incremental=True,
            ),
        ),
        finding_kinds=(
            FindingKind(
                "Term-CANDIDATE-Term",
                "alignment candidate",
                "alignment candidates",
                "candidates TERM",
            ),
        ),
    ),
)

STAGE_BY_NAME = {stage.name: stage for stage in _REGISTRY}
STAGES = tuple(STAGE_BY_NAME)


def select_stages(only: str | Iterable[str] | None) -> list[str]:
    """Return `load` and the stages named in `only`, in execution order; all if it is None."""
    if only is None:
        return list(STAGES)
    names = {name.strip().lower() for name in (only.split(",") if isinstance(only, str) else only)}
    if unknown := sorted(names - {*STAGES, ""}):
        raise AtlasError(f"there is no stage {unknown[0]!r}; the stages are {', '.join(STAGES)}")
    return [stage for stage in STAGES if stage in names or stage == "load"]
