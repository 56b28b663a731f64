"""Fits the text matcher's weights on the tuning half of `text-mapping/hpo.tsv`.

    python -m benchmarks.text_mapping_fitting ATLAS

ATLAS holds HPO. The `embeddings` extra is required.
"""

import json
import sys

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import ROOT
from benchmarks.text_mapping import Example, split_examples
from ontoatlas import Atlas
from ontoatlas.api.queries.name_embeddings import load_name_embeddings
from ontoatlas.api.queries.text_mapping import load_targets
from ontoatlas.arrays.ragged import find_group_argmax
from ontoatlas.mining.text_mapping.matcher import TextMatcher

_WEIGHTS_PATH = ROOT / "ontoatlas/mining/text_mapping/weights.json"


def fit_weights(
    matcher: TextMatcher, examples: list[Example], model: str | None
) -> dict[str, float]:
    """Return logistic weights for the best name of each candidate term.

    Texts that equal a name are not scored by the model, so they are not examples.
    """
    texts = [example.text for example in examples]
    phrases = [*map(matcher.parse_text, texts)]
    equal_names = map(matcher.find_equal_names, texts, phrases, strict=True)
    indices = [index for index, matches in enumerate(equal_names) if not matches]
    embeddings = load_name_embeddings(matcher.names, model) if model else None
    rows, labels, feature_names = [], [], []
    for candidates in matcher.generate_candidates(texts, phrases, indices, 5, embeddings):
        feature_names = list(candidates.features)
        best = find_group_argmax(candidates.groups, candidates.features["margin"])
        rows.append(np.column_stack(list(candidates.features.values()))[best])
        labels += [
            matcher.terms[matcher.names[name].term_index]["curie"] in examples[text].curies
            for text, name in zip(candidates.texts[best], candidates.names[best], strict=True)
        ]
    classifier = LogisticRegression(alpha=0.3, max_iter=1000).fit(np.concatenate(rows), labels)
    weights = [*classifier.coef_[0], *classifier.intercept_]
    return dict(zip([*feature_names, "intercept"], np.round(weights, 2).tolist(), strict=True))


if __name__ == "__main__":
    with Atlas(sys.argv[1]) as atlas:
        hpo_matcher = load_targets(atlas._reader, None).matcher
    fitted = {
        name: fit_weights(hpo_matcher, split_examples()["tuning"], model)
        for name, model in (("lexical", None), ("embeddings", "default"))
    }
    _WEIGHTS_PATH.write_text(json.dumps(fitted, indent=1) + "\n", "utf-8")
