"""The review screen in Chromium: what a screen shows is what the decision file holds."""

import random
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from ontoatlas import Atlas
from tests.atlases import write_ontology
from tests.web.crawler import run_server_thread

FRUITS = [
    *("apple", "pear", "plum", "fig", "lemon", "lime", "peach", "quince", "cherry", "melon"),
    *("grape", "mango", "olive"),
]
PAGE_SIZE = 10
READ_ROWS = """() => [...document.querySelectorAll(".pair")].map(({dataset: row}) =>
    [row.subject, row.object, row.status, row.predicate, row.comment])"""
IS_IDLE = """() => Object.keys(localStorage).every((key) =>
    !key.startsWith("ontoatlas-change") || JSON.parse(localStorage[key]).conflict)"""
# The outbox polls and retries every two seconds; this divides that interval by ten.
SHORTEN_TIMERS = """{
    const schedule = setTimeout;
    window.setTimeout = (callback, delay) => schedule(callback, Math.min(delay, 200));
}"""


@contextmanager
def serve_candidates(directory, neo4j_uri=None):
    """Yield an atlas of two equal ontologies, and the URL of its review screen."""
    body = ':Fruit a owl:Class ; rdfs:label "fruit" ; skos:altLabel "ripe ovary" .\n' + "".join(
        f':{name} a owl:Class ; rdfs:label "{name}" ; rdfs:subClassOf :Fruit ; '
        f'skos:definition "The {name} fruit." ; skos:altLabel "ripe {name}" .\n'
        for name in FRUITS
    )
    paths = [write_ontology(directory / f"{name}.ttl", body, name) for name in ("left", "right")]
    with Atlas(directory / "atlas", neo4j_uri) as atlas:
        atlas.build(paths, only="alignments", jobs=1)
        with run_server_thread(atlas.directory, neo4j_uri) as url:
            yield atlas, url.replace("?", f"candidates?size={PAGE_SIZE}&")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve_candidates(tmp_path_factory.mktemp("review")) as atlas_and_url:
        yield atlas_and_url


@pytest.fixture
def atlas(server):
    (server[0].directory / "decisions.sssom.tsv").unlink(missing_ok=True)
    return server[0]


@pytest.fixture
def open_screen(browser, server, atlas):
    """A function that opens the review screen for a curator, with the first row focused."""
    contexts, errors = [], []

    def open_page(author="Ada", url=server[1]):
        contexts.append(browser.new_context())
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.add_init_script(SHORTEN_TIMERS)
        page.goto(url)
        page.get_by_label("Your name").fill(author)
        page.locator(".pair").first.focus()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def press_keys(page, keys):
    for key in keys:
        page.keyboard.press(key)


def wait_until(page, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, page.evaluate(READ_ROWS)
        page.wait_for_timeout(50)


def read_saved_decisions(page, atlas):
    wait_until(page, lambda: page.evaluate(IS_IDLE))
    return [
        (row["status"], row["predicate_curie"], row["comment"], row["author_label"])
        for row in atlas.decisions()
    ]


def is_screen_equal_to_file(page, atlas):
    stored = {
        (row["subject_id"], row["object_id"]): (
            row["status"],
            row["predicate_curie"],
            row["comment"],
        )
        for row in atlas.decisions()
    }
    return all(
        stored.get((subject, object))
        == {
            "proposed": None,
            "accepted": (status, predicate, comment),
            "rejected": (status, "skos:exactMatch", comment),
        }[status]
        for subject, object, status, predicate, comment in page.evaluate(READ_ROWS)
    )


def turn_page(page, key):
    if page.locator("a[rel=next]" if key == "]" else "a[rel=prev]").count():
        with page.expect_navigation():
            page.keyboard.press(key)
        page.locator(".pair").first.focus()


def test_a_page_turn_loses_no_decision_and_going_back_shows_them(open_screen, atlas):
    page = open_screen()
    press_keys(page, "a" * 10)
    turn_page(page, "]")
    assert read_saved_decisions(page, atlas) == [("accepted", "skos:exactMatch", "", "Ada")] * 10
    page.keyboard.press("r")
    page.locator(".pair a").first.click()
    page.wait_for_url(lambda url: "/term?" in url)
    page.go_back()
    expect(page.locator(".pair").first).to_have_attribute("data-status", "rejected")
    expect(page.get_by_role("link", name="Decided 11")).to_be_visible()


def test_undo_restores_the_previous_decision_of_the_last_changed_row(open_screen, atlas):
    page = open_screen()
    press_keys(page, "aakkru")
    assert [row[0] for row in read_saved_decisions(page, atlas)] == ["accepted", "accepted"]


def test_undo_survives_a_reload_and_never_deletes_an_older_decision(open_screen, atlas):
    pair = atlas.pairs_to_review()[0]
    atlas.accept(pair["subject_id"], pair["object_id"], "broad", "Ours is wild.", author="Bo")
    expected = [("accepted", "skos:broadMatch", "Ours is wild.", "Bo")]
    page = open_screen()
    page.keyboard.press("r")
    page.reload()
    page.locator(".pair").first.focus()
    press_keys(page, "uuu")
    assert read_saved_decisions(page, atlas) == expected
    page.reload()
    page.locator(".pair").first.focus()
    page.keyboard.press("u")
    assert read_saved_decisions(page, atlas) == []
    page.keyboard.press("u")
    assert read_saved_decisions(page, atlas) == expected


def test_the_next_page_skips_no_pair_after_changes_to_a_filtered_list(open_screen, atlas):
    for pair in atlas.pairs_to_review():
        atlas.accept(pair["subject_id"], pair["object_id"], author="Bo")
    page = open_screen()
    page.get_by_role("link", name="Decided").click()
    page.wait_for_url(lambda url: "show=decided" in url)
    page.locator(".pair").first.focus()
    shown_ids = set()
    for key in "xrj":
        shown_ids |= {row[0] for row in page.evaluate(READ_ROWS)}
        page.keyboard.press(key)
        read_saved_decisions(page, atlas)
        turn_page(page, "]")
    assert shown_ids == {pair["subject_id"] for pair in atlas.pairs_to_review()}


def test_two_curators_decide_on_neo4j(open_screen, neo4j_uri, tmp_path):
    with serve_candidates(tmp_path, neo4j_uri) as (atlas, url):
        check_offline_conflict(open_screen("Ada", url), open_screen("Bo", url), atlas)


def test_a_double_click_or_an_undo_keeps_the_predicate_and_the_comment(open_screen, atlas):
    pair = atlas.pairs_to_review()[0]
    atlas.accept(pair["object_id"], pair["subject_id"], "narrow", "Ours is wild.", author="Bo")
    page = open_screen()
    page.locator("button[value=accepted]").first.dblclick()
    assert read_saved_decisions(page, atlas) == [
        ("accepted", "skos:narrowMatch", "Ours is wild.", "Bo")
    ]
    press_keys(page, "ua")
    page.locator("button[value=accepted]").nth(1).dblclick()
    assert read_saved_decisions(page, atlas) == [
        ("accepted", "skos:broadMatch", "Ours is wild.", "Ada"),
        ("accepted", "skos:exactMatch", "", "Ada"),
    ]


def test_an_offline_decision_is_retried_and_its_conflict_is_reported(open_screen, atlas):
    check_offline_conflict(open_screen("Ada"), open_screen("Bo"), atlas)


def check_offline_conflict(first, second, atlas):
    second.context.set_offline(True)
    press_keys(second, "rr")
    expect(second.locator(".pair").first).to_contain_text("Not saved yet")
    expect(second.locator("#review-error")).to_contain_text("cannot be reached")
    first.keyboard.press("a")
    read_saved_decisions(first, atlas)
    second.context.set_offline(False)
    expect(second.locator("#review-error")).to_contain_text("Ada has accepted it")
    expect(second.locator(".pair").first).to_have_attribute("data-status", "accepted")
    assert [row[::3] for row in read_saved_decisions(second, atlas)] == [
        ("accepted", "Ada"),
        ("rejected", "Bo"),
    ]
    second.get_by_role("button", name="Reject anyway").click()
    expect(first.locator(".pair").first).to_have_attribute("data-status", "rejected")


def test_a_curator_expands_adds_confirms_filters_and_downloads(open_screen, atlas):
    page = open_screen()
    page.keyboard.press("e")
    row = page.locator(".pair").first
    for text in ("left:", "right:", "ripe ", "Parents", "Competing"):
        expect(row.locator(".comparison")).to_contain_text(text)
    row.get_by_label("Reason").fill("Same  species.")
    press_keys(page, ["Enter", "a"])
    assert read_saved_decisions(page, atlas)[0][2] == "Same species."
    page.get_by_text("Add a pair").click()
    page.get_by_label("Term", exact=True).fill(atlas.decisions()[0]["subject_curie"])
    # Both ontologies have this label, so the form must submit the suggestion's IRI.
    page.get_by_label("Other term").fill("olive")
    page.get_by_role("option", name="right:olive").click()
    page.get_by_role("button", name="Add").click()
    page.get_by_role("button", name="Accept anyway").click()
    assert len(read_saved_decisions(page, atlas)) == 2
    page.get_by_role("link", name="Decided 2").click()
    page.get_by_label("Filter the pairs").fill("species")
    page.keyboard.press("Enter")
    expect(page.locator(".pair")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="mappings", exact=True).click()
    assert "Same species.\tAda" in download.value.path().read_text("utf-8")


def test_random_keys_delays_and_two_curators_end_with_the_file_on_both_screens(open_screen, atlas):
    generator = random.Random(7)
    pages = [open_screen("Ada"), open_screen("Bo")]
    # A request may be late, lost, or stored with its response lost.
    delay_script = """{
        let seed = 7;
        const nextRandom = () => (seed = (seed * 16807) % 2147483647) % 100;
        const sendRequest = fetch;
        window.fetch = async (url, options) => {
            const outcome = nextRandom();
            await new Promise((resolve) => setTimeout(resolve, nextRandom()));
            if (outcome < 3) throw new TypeError("lost request");
            const response = await sendRequest(url, options);
            if (outcome < 6) throw new TypeError("lost response");
            return response;
        };
    }"""
    for page in pages:
        page.add_init_script(delay_script)
        page.reload()
        page.locator(".pair").first.focus()
    last_shown = {}
    for _ in range(70):
        page, key = generator.choice(pages), generator.choice("aaarrruuxjjjk][")
        if key in "[]":
            turn_page(page, key)
            continue
        # One script call presses the key, so no other curator's change is taken for its effect.
        before, after = page.evaluate(
            f"""(key) => {{
                const before = ({READ_ROWS})();
                const event = new KeyboardEvent("keydown", {{key, bubbles: true}});
                document.activeElement.dispatchEvent(event);
                return [before, ({READ_ROWS})()];
            }}""",
            key,
        )
        last_shown |= {
            (page, *new[:2]): new[2] for old, new in zip(before, after, strict=True) if old != new
        }
    for page in pages:
        read_saved_decisions(page, atlas)
    stored = {(row["subject_id"], row["object_id"]): row["status"] for row in atlas.decisions()}
    assert len(stored) > 5
    # A curator's last choice is stored, or reported as a conflict, or changed by the other curator.
    for (page, subject, object), status in last_shown.items():
        other_page = pages[pages[0] is page]
        is_reported = subject.partition("#")[2] in " ".join(
            page.locator("#review-error").all_text_contents()
        )
        assert (
            stored.get((subject, object), "proposed") == status
            or is_reported
            or stored.get((subject, object), "proposed")
            == last_shown.get((other_page, subject, object))
        )
    for page in pages:
        wait_until(page, lambda page=page: is_screen_equal_to_file(page, atlas))
