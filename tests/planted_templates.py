"""Builders for synthetic ontologies with known templates, in functional syntax."""

from ontoatlas.loaders import load

HEADER = """Prefix(:=<http://example.org/planted#>)
Prefix(obo:=<http://purl.obolibrary.org/obo/>)
Ontology(<http://example.org/%s>
"""
METALS = ["lead", "zinc", "tin", "cobalt", "nickel", "arsenic", "copper", "iron"]
ACTIVITIES = ["smoking", "welding", "diving", "mining", "baking", "rowing", "singing"]


def write_functional(path, *axioms):
    path.write_text(HEADER % path.stem + "\n".join(axioms) + "\n)\n", encoding="utf-8")
    return path


def load_synthetic(directory, *axioms):
    return load(write_functional(directory / "planted.ofn", *axioms))


def declare_class(name, label, definition=None):
    texts = {"rdfs:label": label, "obo:IAO_0000115": definition}
    escaped = {key: t.replace("\\", "\\\\").replace('"', '\\"') for key, t in texts.items() if t}
    annotations = [f'AnnotationAssertion({key} {name} "{text}")' for key, text in escaped.items()]
    return "\n".join([f"Declaration(Class({name}))", *annotations])


def format_some(prop, filler):
    return f"ObjectSomeValuesFrom({prop} {filler})"


def define_class(name, *conjuncts):
    return f"EquivalentClasses({name} ObjectIntersectionOf({' '.join(conjuncts)}))"


def define_exposures(words, label_template="exposure to {}", filler=":{}"):
    """Return a defined class for each of `words`. The fillers have no labels and no parents."""
    return "\n".join(
        declare_class(f":E_{word}", label_template.format(word))
        + define_class(
            f":E_{word}",
            ":Exposure",
            format_some(":hasStimulus", filler.format(word, make_opaque_id(word))),
        )
        for word in words
    )


def make_opaque_id(word):
    return f"{int.from_bytes(word.encode()) % 9_999_991:07}"


def declare_subclasses(parent, words, filler=":{}"):
    names = {word: filler.format(word, make_opaque_id(word)) for word in words}
    return "\n".join(
        f"{declare_class(n, word)} SubClassOf({n} {parent})" for word, n in names.items()
    )


def format_id_policy(*ranges):
    """Return an ODK id policy for `ranges`, pairs of an owner and facets, all with one name."""
    header = """Prefix: idprefix: <http://purl.obolibrary.org/obo/IAO_0000599>
Prefix: allocatedto: <http://purl.obolibrary.org/obo/IAO_0000597>
Ontology: <http://example.org/zoo-idranges.owl>
Annotations: idprefix: "http://purl.obolibrary.org/obo/ZOO_", iddigits: 7
"""
    return header + "".join(
        f'Datatype: idrange:1\n  Annotations: allocatedto: "{owner}"\n'
        f"  EquivalentTo: xsd:integer[{facets}]\n"
        for owner, facets in ranges
    )
