import json

import pytest

from ontoatlas import Atlas, AtlasError
from tests.atlases import ROOT, run_cli


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("regularities") / "atlas") as opened:
        opened.build(ROOT / "tests" / "clinic.ofn", only="regularities", jobs=1)
        yield opened


def get_unstated_references(rows):
    return {row["label"]: row["reference"] for row in rows if row["reference"] != "stated"}


def test_the_listing_starts_with_the_most_instantiated_definitions(atlas):
    first, second = atlas.regularities(limit=2)
    assert first["text"] == (
        "?disorder EquivalentTo ?disorder_2 and ('clinical course' some ?qualifier_value)"
    )
    assert len(atlas.instantiations(first["id"])) == first["instantiations"] == 22
    assert ("'role group' some" in second["text"], second["instantiations"]) == (True, 20)


def test_a_terms_regularities_name_its_variable(atlas):
    rows = atlas.term_regularities("liver")
    assert {row["variable"] for row in rows} == {"?body_structure"}


def test_a_keyword_distinguishes_a_missing_qualifier_from_an_inherited_one(atlas):
    rows = atlas.keyword_terms("Chronic")
    assert get_unstated_references(rows) == {
        "chronic otitis": "missing",
        "chronic atrophic gastritis": "inherited",
        "chronic viral hepatitis": "inherited",
    }
    assert rows[0]["label"] == "chronic otitis"
    assert get_unstated_references(atlas.keyword_terms("acute")) == {
        "acute dermatitis": "missing",
        "acute laryngitis": "missing",
        "acute viral bronchitis": "inherited",
    }
    assert get_unstated_references(atlas.keyword_terms("absent")) == {"wheezing absent": "missing"}


def test_a_keywords_measures_are_those_of_the_papers_table(atlas):
    (present,) = atlas.keyword_measures("present")
    expected = {
        "qualifier_label": "known present",
        "terms": 12,
        "starting_with_it": 0,
        "missing": 1,
        "unclustered": 1,
        "instantiations": 11,
        "instantiations_with_qualifier": 11,
        "terms_with_role_groups": 1,
    }
    assert {name: present[name] for name in expected} == expected


def test_a_qualifier_can_be_given(atlas):
    rows = atlas.keyword_terms("acute", qualifier="chronic")
    assert [row["label"] for row in rows if row["reference"] == "stated"] == ["acute dermatitis"]


def test_a_keyword_does_not_match_a_substring(atlas):
    rows = atlas.keyword_terms("chron")
    assert (rows, rows.notes) == ([], ["No term has 'chron' in its label."])
    with pytest.raises(AtlasError, match="no ontology 'clinics'"):
        atlas.keyword_terms("chronic", "clinics")


def test_the_command_prints_the_librarys_rows(atlas):
    result = run_cli("regularities", "--clusters", "--atlas", atlas.directory, "--format", "json")
    assert json.loads(result.stdout) == atlas.term_clusters()
    result = run_cli("regularities", "--measures", "--atlas", atlas.directory)
    assert result.stdout.splitlines()[2].split()[:2] == ["clinic", "uniform"]


def test_an_oppl_script_selects_a_regularitys_axioms(atlas, tmp_path):
    scripts = [path.read_text() for path in atlas.export("oppl", tmp_path)]
    assert len(scripts) == len(atlas.regularities())
    axiom = "?disorder EquivalentTo Disorder and findingSite some (?body_structure)"
    script = max((text for text in scripts if f"SELECT ASSERTED {axiom}\n" in text), key=len)
    assert script.startswith("?disorder:CLASS,\n?body_structure:CLASS\n")
    assert "?body_structure IN {Bladder, Bronchus, Colon, Ear, " in script
    assert script.endswith(f"BEGIN\n  ADD {axiom}\nEND;\n")
