"""The `Atlas` methods that list topics and answer their questions."""

import os
from collections.abc import Iterable

from ontoatlas.api import row_types
from ontoatlas.api.methods.base import AtlasState, PathLike
from ontoatlas.api.queries import (
    topics,
)
from ontoatlas.api.reading.rows import Rows


class TopicMethods(AtlasState):
    def topics(
        self, ontology: str | None = None, limit: int | None = None, *, method: str = "phal"
    ) -> Rows[row_types.TopicRow]:
        """Return the topics of the clustering `method`, `phal` or `hpkm`; best first.

        `ontology` may also be a dataset's name, and selects the topics with one of its predicates.
        """
        return self._reader.call_with_retry(topics.list_topics, ontology, limit, method)

    def topic_graph(self, topic: str, ends: int = 3) -> Rows[row_types.TopicPredicateRow]:
        """Return the predicates of the topic with the id `topic`, core ones first.

        They alternate between its datasets. Each has up to `ends` subject and object concepts,
        those that link the datasets first.
        """
        return self._reader.call_with_retry(topics.list_topic_predicates, topic, ends)

    def questions(
        self, topic: str | None = None, limit: int | None = None
    ) -> Rows[row_types.QuestionRow]:
        """Return the questions of all topics or of `topic`, in English, in SPARQL and as graphs."""
        return self._reader.call_with_retry(topics.list_questions, topic, limit)

    def sparql(self, question: str) -> str:
        """Return the SPARQL of `question`: the id of a `Question`, chain or `PredicatePattern`."""
        return self._reader.call_with_retry(topics.get_sparql, question)

    def ask(
        self,
        question: str,
        data: PathLike | Iterable[PathLike] = (),
        *,
        endpoint: str | None = None,
        limit: int | None = None,
        timeout: float = 60,
    ) -> Rows:
        """Run `question` on the RDF files in `data`, or on a SPARQL `endpoint`.

        `question` is a SELECT query, or an id that `sparql` takes. `timeout` is in seconds per
        request. The result is complete, or truncated to `limit` with a note; an endpoint that
        cannot guarantee that raises `AtlasError`.
        """
        files = [data] if isinstance(data, str | os.PathLike) else list(data)
        return self._reader.call_with_retry(
            topics.run_question, question, files, endpoint, limit, timeout
        )
