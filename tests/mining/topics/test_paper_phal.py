from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from ontoatlas.mining.topics.clusters import collect_topics
from ontoatlas.mining.topics.paper_phal import run_paper_phal


def run_algorithm_1(association):
    """Return the clusters at the middle level, by the paper's pseudocode."""
    levels = [[(index,) for index in range(len(association))]]
    while len(clusters := levels[-1]) > 1:
        pair = max(combinations(clusters, 2), key=lambda p: association[np.ix_(*p)].mean())
        levels.append([*(c for c in clusters if c not in pair), tuple(sorted(sum(pair, ())))])
    return sorted(levels[len(levels) // 2])


@pytest.mark.parametrize("count", [2, 3, 8, 13])
def test_the_topics_equal_those_of_the_pseudocode(count):
    upper = np.triu(np.random.default_rng(count).random((count, count)), 1)
    roots, singletons = run_paper_phal(csr_array(upper + upper.T))
    topics = [tuple(topic.members.tolist()) for topic in collect_topics(roots)]
    assert sorted(topics + [(i,) for i in singletons]) == run_algorithm_1(upper + upper.T)
    assert all(len(topic) > 1 for topic in topics)


@pytest.mark.parametrize("count", [1, 4])
def test_predicates_without_association_are_all_singletons(count):
    roots, singletons = run_paper_phal(csr_array((count, count)))
    assert (roots, singletons.tolist()) == ([], list(range(count)))
