"""Pages for topics, dataset roles, joins and generated questions."""

import json
from typing import Any, Literal

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.reading.rows import Rows
from ontoatlas.web.view import (
    FormQuery,
    Id,
    InjectedSources,
    LazyRows,
    ListSource,
    OntologyFilter,
    View,
    define_page,
)

Method = Literal["phal", "hpkm"]
PatternKind = Literal["provider", "consumer", "reacher", "directional", "non_directional"]


@define_page("topics", section="topics")
def build_topics_view(atlas: Atlas, ontology: OntologyFilter = "", method: Method = "phal") -> View:
    """The topics, in rank order."""
    tables = {"topics": atlas.topics(ontology or None, method=method)}
    return View("Topics", lists=tables, unpaginated=_fetch_datasets(atlas))


@define_page("topic-hierarchy", section="topics")
def build_topic_hierarchy_view(atlas: Atlas, method: Method = "phal") -> View:
    """The topics and the hierarchy of their groups."""
    unpaginated = {
        "groups": atlas.query("topic-hierarchy", method=method),
        "topics": atlas.query("topic-groups", method=method),
    }
    return View("Topic hierarchy", unpaginated=unpaginated | _fetch_datasets(atlas))


@define_page("topic", section="topics")
def build_topic_view(atlas: Atlas, id: Id) -> View:
    """A topic: its graph, and its questions."""
    subject = atlas.node("Topic", id)
    predicates = atlas.query("topic-predicates", topic=id)
    tables: dict[str, ListSource] = {
        "questions": atlas.questions(id),
        "predicates": Rows((row for row in predicates if row["core"]), predicates.columns),
        "added_predicates": Rows(
            (row for row in predicates if not row["core"]), predicates.columns
        ),
    }
    # The graph's links are stored only in the atlas directory, which is optional with Neo4j.
    graph = atlas.topic_graph(id) if atlas.generation else Rows()
    return View(subject["label"], subject, tables, {"graph": graph} | _fetch_datasets(atlas))


@define_page("domains", section="topics")
def build_domains_view(atlas: Atlas, kind: PatternKind = "reacher") -> View:
    """Which datasets collaborate in one kind of pattern, and the role of each."""
    pairs = atlas.query("domain-graph", kind=kind)
    unpaginated = {"roles": atlas.query("domain-roles", kind=kind), "pairs": pairs}
    return View("Domain roles", unpaginated=unpaginated | _fetch_datasets(atlas))


@define_page("questions", section="topics")
def build_questions_view(atlas: Atlas) -> View:
    """The questions generated from the topics, each with its SPARQL."""
    rows = LazyRows(lambda limit: atlas.questions(limit=limit), lambda: atlas.count("questions"))
    return View("Questions", lists={"questions": rows}, unpaginated=_fetch_datasets(atlas))


@define_page("question", section="topics", is_volatile=True)
def build_question_view(
    atlas: Atlas, id: Id, sparql: str = "", sources: InjectedSources = None
) -> View:
    """A question or a join in English, in SPARQL and as a graph; with `sparql`, its result."""
    from ontoatlas.mining.topics.joins import ID_PREFIX

    if id.startswith(ID_PREFIX):
        subject: dict[str, Any] = dict(atlas.get_join(id)[0])
    else:
        subject = atlas.node("Question", id)
        subject["graph"] = json.loads(subject["graph"])
    subject["can_run"] = bool(sources)
    tables = {}
    if sources and sparql.strip():
        files, endpoint = sources.files, sources.endpoint
        tables["answer"] = FormQuery(lambda: atlas.read_sparql(sparql, files, endpoint=endpoint))
    return View("Question", subject, tables, _fetch_datasets(atlas))


@define_page("joins", section="topics", live=True)
def build_joins_view(
    atlas: Atlas, source: str = "", target: str = "", across_datasets: bool = False
) -> View:
    """The top-ranked predicate paths from `source` to `target`, each with its SPARQL."""
    tables = (
        {"joins": FormQuery(lambda: atlas.joins(source, target, across_datasets=across_datasets))}
        if source and target
        else {}
    )
    concepts = {"concepts": atlas.query("concept-ranking")}
    return View("Joins", lists=tables, unpaginated=concepts | _fetch_datasets(atlas))


def _fetch_datasets(atlas: Atlas) -> dict[str, Rows]:
    """Return the list of datasets, whose order determines their colours."""
    return {"datasets": atlas.query("datasets")}
