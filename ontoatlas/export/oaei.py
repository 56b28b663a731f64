"""Mappings in the Alignment format of the OAEI."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lxml import etree

from ontoatlas.export.destination import Destination, to_file_name
from ontoatlas.export.sssom import collect_mappings
from ontoatlas.loaders.rdf.alignment import NAMESPACE, RELATION_OF
from ontoatlas.mining.alignment.mappings import Row
from ontoatlas.mining.naming import make_unique_name
from ontoatlas.model.decisions import EQUIVALENCES
from ontoatlas.model.results import Corpus
from ontoatlas.model.vocabulary import RDF, RDFS, XSD, escape_iri

_XML_NAMESPACE = NAMESPACE + "#"
_DCTERMS = "http://purl.org/dc/terms/"
# The format permits a cell to have extensions in other namespaces.
_EXTENSION_BY_COLUMN = {
    "author_id": "{https://w3id.org/sssom/}author_id",
    "author_label": f"{{{_DCTERMS}}}creator",
    "mapping_date": f"{{{_DCTERMS}}}date",
    "comment": f"{{{RDFS}}}comment",
}
_INVALID_XML_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_RELATION_OF = RELATION_OF | dict.fromkeys(EQUIVALENCES, "=")


def write_oaei(corpus: Corpus, destination: Destination) -> None:
    """Write one alignment file for each pair of ontologies."""
    rows_of_pair = defaultdict(list)
    for row in collect_mappings(corpus, destination):
        rows_of_pair[row["subject_source"], row["object_source"]].append(row)
    iri_of = {
        name: corpus.ontology(name).iri for name in {name for pair in rows_of_pair for name in pair}
    }
    files: dict[str, str | bytes] = {}
    names: set[str] = set()
    for (source, target), rows in sorted(rows_of_pair.items()):
        names.add(name := make_unique_name(f"{to_file_name(source)}-{to_file_name(target)}", names))
        files[f"{name}.rdf"] = format_alignment(rows, iri_of[source], iri_of[target])
    destination.write_directory(files, "oaei")


def format_alignment(rows: Sequence[Row], source: str | None, target: str | None) -> bytes:
    root = etree.Element(f"{{{RDF}}}RDF", nsmap={None: _XML_NAMESPACE, "rdf": RDF})
    alignment = _add_element(root, "Alignment")
    arity = "".join(
        "?" if len({row[side] for row in rows}) == len(rows) else "*"
        for side in ("object_id", "subject_id")
    )
    for name, text in (("xml", "yes"), ("level", "0"), ("type", arity)):
        _add_element(alignment, name, text)
    for name, iri in (("onto1", source), ("onto2", target)):
        if iri:
            _add_element(_add_element(alignment, name), "Ontology", about=escape_iri(iri))
    for row in rows:
        cell = _add_element(_add_element(alignment, "map"), "Cell")
        _add_element(cell, "entity1", resource=escape_iri(row["subject_id"]))
        _add_element(cell, "entity2", resource=escape_iri(row["object_id"]))
        _add_element(cell, "relation", _RELATION_OF.get(row["predicate_id"], row["predicate_id"]))
        _add_element(cell, "measure", str(row["confidence"]), datatype=XSD + "float")
        for column, tag in _EXTENSION_BY_COLUMN.items():
            if row.get(column):
                etree.SubElement(cell, tag).text = _INVALID_XML_CHARACTER.sub(" ", row[column])
    return bytes(etree.tostring(root, xml_declaration=True, encoding="utf-8", pretty_print=True))


def _add_element(
    parent: etree._Element, name: str, text: str | None = None, **rdf_attributes: str
) -> etree._Element:
    attributes = {f"{{{RDF}}}{key}": value for key, value in rdf_attributes.items()}
    element = etree.SubElement(parent, f"{{{_XML_NAMESPACE}}}{name}", attributes)
    element.text = text
    return element
