"""Allocates the IRI of a new term."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import pyarrow.compute as pc

from ontoatlas.loaders.id_ranges import IdPolicy, IdRange, read_id_policy
from ontoatlas.loaders.source import create_read_error
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.vocabulary import get_last_segment

_NUMBERED_IRI = re.compile(r"(.*\D)(\d{3,18})")


def allocate_iri(
    ontology: Ontology, source_paths: Sequence[Path], label: str, id_range: str | None
) -> tuple[str, str]:
    """Return an unused IRI for a term of `ontology`, and a note on how it was chosen.

    `source_paths` are its root file and modules. They are scanned too, because they may have gained
    terms since the build. `id_range` is the owner or name of a range of the id policy beside them.
    """
    own_iris = ontology.select_iris(pc.field("own") & pc.field("kind").isin(["class", "concept"]))
    iris: list[str] = own_iris.to_pylist()
    if path := _find_policy_file(source_paths):
        policy = read_id_policy(path)
        selected = _select_ranges(policy, id_range, path)
        used = _collect_used_numbers(ontology, source_paths, policy.prefix)
        number = _find_unused_number(selected, used)
        note = (
            f"The id is from the range of {selected[0].owner or selected[0].name} in {path.name}."
        )
        return f"{policy.prefix}{number:0{policy.digit_count}}", note
    if id_range:
        raise AtlasError(
            f"id_range is {id_range!r}, but there is no *-idranges.owl beside the file of "
            f"{ontology.id}; give the id with --id"
        )
    formats = Counter((m[1], len(m[2])) for m in map(_NUMBERED_IRI.fullmatch, iris) if m)
    if 2 * formats.total() <= len(iris):
        return _derive_iri(ontology, iris, label), "The IRI is derived from the label."
    prefix, digit_count = formats.most_common(1)[0][0]
    used = _collect_used_numbers(ontology, source_paths, prefix)
    number = _find_unused_number([IdRange(prefix, "", range(1, 10**digit_count))], used)
    return f"{prefix}{number:0{digit_count}}", (
        "There is no *-idranges.owl, so the id is the next unused one; "
        "another editor may take it too."
    )


def _find_policy_file(source_paths: Sequence[Path]) -> Path | None:
    """Return the id policy in the root file's directory whose name is most like that file's."""
    if not source_paths:
        return None
    root = source_paths[0]
    paths = sorted(root.parent.glob("*-idranges.owl"))
    named = [
        path for path in paths if root.name.startswith(path.name.removesuffix("-idranges.owl"))
    ]
    if len(paths) > 1 and not named:
        raise AtlasError(f"{root.parent} has {len(paths)} id policies; give the id with --id")
    return max(named or paths, key=lambda path: len(path.name), default=None)


def _select_ranges(policy: IdPolicy, id_range: str | None, path: Path) -> tuple[IdRange, ...]:
    """Return the ranges that `id_range` names, which must have one owner."""
    key = (id_range or "").strip().casefold()
    matches = [
        each
        for each in policy.ranges
        if key and key in (each.owner.casefold(), each.name.casefold())
    ] or [each for each in policy.ranges if key in each.owner.casefold()]
    if len({each.owner for each in matches}) == 1:
        return tuple(matches)
    owners = dict.fromkeys(each.owner or each.name for each in matches or policy.ranges)
    owner_count = len(owners) if matches else 0
    problem = f"{id_range!r} matches {owner_count} owners" if key else "the id range is not given"
    raise AtlasError(
        f"{problem}; give --id, or --id-range with one of these from {path.name}: "
        f"{'; '.join(owners) or 'it has none'}"
    )


def _collect_used_numbers(
    ontology: Ontology, source_paths: Sequence[Path], prefix: str
) -> set[int]:
    """Return the numbers that follow `prefix`, or its CURIE form, in the model and the files."""
    stem = get_last_segment(prefix + "0").removesuffix("0").rstrip("_")
    start = (
        f"{re.escape(prefix)}|(?<![A-Za-z0-9]){re.escape(stem)}[_:]?" if stem else re.escape(prefix)
    )
    pattern = re.compile(rf"(?:{start})(\d{{1,18}})\b")
    sources = filter(None, [ontology, ontology.imported])
    texts = ["\n".join(source.known_terms["iri"].to_pylist()) for source in sources]
    tables = source_paths[0].parent.parent.glob("patterns/data/**/*.tsv") if source_paths else []
    for path in [*source_paths, *tables]:
        try:
            texts.append(path.read_text("utf-8", errors="replace"))
        except OSError as error:
            raise create_read_error(str(path), error) from error
    return {int(number) for text in texts for number in pattern.findall(text)}


def _find_unused_number(ranges: Sequence[IdRange], used: set[int]) -> int:
    """Return the number after the highest used one of the first range with room, or else a gap."""
    for each in ranges:
        highest = max((n for n in used if n in each.numbers), default=each.numbers.start - 1)
        if highest + 1 in each.numbers:
            return highest + 1
    for number in (number for each in ranges for number in each.numbers if number not in used):
        return number
    raise AtlasError(f"every id of the range of {ranges[0].owner or ranges[0].name} is used")


def _derive_iri(ontology: Ontology, iris: Sequence[str], label: str) -> str:
    """Return an IRI for `label` with the namespace and word separator of most of `iris`."""
    local_names = list(map(get_last_segment, iris))
    namespaces = Counter(map(str.removesuffix, iris, local_names, strict=True))
    if not namespaces:
        raise AtlasError(f"{ontology.id} has no own class to take a namespace from; give --id")
    words = re.findall(r"[^\W_]+", label)
    camel_count = sum(name[:1].isupper() and name.isalnum() for name in local_names)
    if 2 * camel_count >= len(iris):
        local_name = "".join(word[0].upper() + word[1:] for word in words)
    else:
        local_name = max("_-", key="".join(local_names).count).join(words)
    iri = namespaces.most_common(1)[0][0] + quote(local_name)
    if not words or iri in ontology.name_of:
        raise AtlasError(f"the label gives the IRI <{iri}>, which is not free; give --id")
    return iri
