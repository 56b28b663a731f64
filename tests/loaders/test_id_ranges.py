import pytest

from ontoatlas.loaders.id_ranges import IdRange, read_id_policy
from ontoatlas.model.errors import InputError
from tests.planted_templates import format_id_policy


def test_ranges_with_the_same_name_keep_their_owners_and_bounds(tmp_path):
    path = tmp_path / "zoo-idranges.owl"
    text = format_id_policy(("Ann # Lee", "> 0 , <= 99"), ("Bo", ">=0100,< 200"))
    comment = '# Datatype: idrange:9 Annotations: allocatedto: "Cy"\nDatatype: xsd:integer\n'
    path.write_text(text + comment, encoding="utf-8")
    policy = read_id_policy(path)
    assert (policy.prefix, policy.digit_count) == ("http://purl.obolibrary.org/obo/ZOO_", 7)
    assert policy.ranges == (
        IdRange("idrange:1", "Ann # Lee", range(1, 100)),
        IdRange("idrange:1", "Bo", range(100, 200)),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [("<rdf:RDF/>", "idprefix"), (format_id_policy(("Ann", "> 5")), "lower and an upper bound")],
)
def test_an_incomplete_policy_is_rejected(tmp_path, text, message):
    path = tmp_path / "zoo-idranges.owl"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_id_policy(path)
