"""Labels each community of an ontology with its most discriminative WordNet lemmas."""

import re

from ontoatlas.lexicon.idf import compute_idf_by_token
from ontoatlas.lexicon.tokenizer import split_words
from ontoatlas.mining.components.documents import Document, lemmatize_label

KEYWORDS_IN_LABEL = 3
MAX_KEYWORDS = 8
MAX_ACRONYM_LENGTH = 5
_SYMBOL = re.compile(r"(?<![A-Za-z])[a-z][A-Z]{2,}(?![A-Za-z])")
# Tokenizing "NonSpicy" or "sub-event" yields these, which are not keywords.
_PREFIXES = ("non", "sub", "co", "pre", "un")


def rank_keywords(documents: list[Document]) -> list[list[str]]:
    """Return the lemmas of each of `documents` by descending TF-IDF."""
    idf = compute_idf_by_token(documents)
    return [
        [lemma for _, lemma in sorted((-w * idf[lemma], lemma) for lemma, w in document.items())]
        for document in documents
    ]


def make_label(centre: str, keywords: list[str]) -> str:
    """Return the name `centre` of the central term, followed by the first `keywords` that it does
    not contain.
    """
    covered = {*split_words(centre), *" ".join(lemmatize_label(centre)).split(), *_PREFIXES}
    additional = [
        word for word in keywords if word != centre and not covered.issuperset(word.split())
    ]
    return ": ".join(
        filter(None, [format_heading(centre), ", ".join(additional[:KEYWORDS_IN_LABEL])])
    )


def format_heading(name: str, keep_verb: bool = False) -> str:
    """Return `name` as a heading: "hasPaperID" gives "Paper ID", or with `keep_verb` "Has paper
    ID".

    A leading code, as in CIDOC CRM's "E5 Event", is dropped. A CURIE is unchanged.
    """
    name = re.sub(r"^[A-Z]{1,3}\d{1,3}[a-z]?[ _](?=\w\w)", "", name)
    if " " not in name:
        if ":" in name:
            return name
        name = "-".join(map(_split_local_name, name.split("-"))) or name
    return capitalise_text(
        name if keep_verb else re.sub(r"^(?i:has|is) (?i:an? )?(?=\S)", "", name)
    )


def capitalise_text(text: str) -> str:
    """Return `text` with an upper-case first letter, unless it starts like "mRNA"."""
    return text[0].upper() + text[1:] if text[:2].islower() else text


def _split_local_name(name: str) -> str:
    """Return the words of the local name `name`. Acronyms and "mRNA" retain their case, but
    UPPER_CASE_NAMES do not.
    """
    is_upper_case = name.isupper() and ("_" in name or len(name) > MAX_ACRONYM_LENGTH)
    words = split_words(name)
    symbols = {symbol.lower(): symbol for symbol in _SYMBOL.findall(name)}
    return " ".join(
        symbols.get(w) or (w.upper() if w.upper() in name and not is_upper_case else w)
        for w in words
    )
