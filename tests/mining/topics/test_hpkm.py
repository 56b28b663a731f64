import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances, silhouette_score
from threadpoolctl import threadpool_limits

from ontoatlas.mining.topics import hpkm
from ontoatlas.mining.topics.clusters import collect_topics
from ontoatlas.mining.topics.pair_statistics import compute_pair_statistics
from tests.mining.topics.schemas import build_graph


def list_topics(association):
    roots = hpkm.run_hpkm(association, np.arange(association.shape[0]))
    return sorted(topic.members.tolist() for topic in collect_topics(roots))


@pytest.mark.parametrize("max_unprojected", [400, 0])
def test_planted_groups_are_found_and_not_split_further(monkeypatch, max_unprojected):
    monkeypatch.setattr(hpkm, "_MAX_UNPROJECTED", max_unprojected)
    rows = [("a", hub, f"{hub}{n}", "Value") for hub in "XYZ" for n in range(10)]
    topics = list_topics(compute_pair_statistics(build_graph(rows), 3, 0).association)
    assert topics == np.arange(30).reshape(3, 10).tolist()


@pytest.mark.parametrize("cluster_count", [2, 5, 20])
def test_kmeans_and_the_silhouette_equal_those_of_scikit_learn(cluster_count):
    points = np.random.default_rng(0).random((40, 3))
    expected = KMeans(cluster_count, init=points[:cluster_count], tol=0).fit_predict(points)
    labels = hpkm.fit_kmeans(points, points[:cluster_count]).labels
    assert labels.tolist() == expected.tolist()
    silhouette = hpkm.compute_silhouette(euclidean_distances(points), labels)
    assert silhouette == pytest.approx(silhouette_score(points, labels))


def test_identical_predicates_stay_in_one_topic_even_if_it_is_too_large():
    assert list_topics(csr_array(1 - np.eye(50))) == [list(range(50))]


def test_tied_distances_give_the_same_topics_for_any_thread_count():
    # A ring, in which every predicate is equidistant from two others, and larger than the sample.
    rows = [("a", f"T{n}", f"p{n:03}", f"T{(n + 1) % 450}") for n in range(450)]
    association = compute_pair_statistics(build_graph(rows), 3, 0).association
    results = []
    for thread_count in (1, 4):
        with threadpool_limits(thread_count):
            results.append(list_topics(association))
    assert results[0] == results[1]
    assert sorted(member for topic in results[0] for member in topic) == list(range(450))
