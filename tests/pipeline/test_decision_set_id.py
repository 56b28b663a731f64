import yaml

from ontoatlas.pipeline.decision_file import DecisionFile


def test_a_urn_as_mapping_set_id_is_kept_and_its_prefix_is_declared(tmp_path):
    set_id, path = "urn:uuid:6677b840-24a1-5e34-b1d6-87a630844b3c", tmp_path / "decisions.sssom.tsv"
    path.write_text(
        f"#mapping_set_id: {set_id}\n#curie_map:\n#  a: http://example.org/a/\n"
        "subject_id\tpredicate_id\tobject_id\na:1\tskos:exactMatch\ta:2\n"
    )
    decisions = DecisionFile(path).decisions
    path.write_text(text := DecisionFile(path).format_text())
    header = yaml.safe_load("\n".join(line[1:] for line in text.splitlines() if line[0] == "#"))
    assert (header["mapping_set_id"], header["curie_map"]["urn"]) == (set_id, "urn:")
    assert DecisionFile(path).decisions == decisions
