"""A crawl: each count equals the number of rows in the list that it heads or links to."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import lxml.html

from tests.web.crawler import crawl_pages

MAX_CHECKS_PER_KIND = 3
MAX_PAGE_SIZE = 1000
HEADINGS = "//section[@id]/h2[span[@class='count'][not(a)]]"
SHOWN_ROWS = " | ".join(
    f"following-sibling::{path}" for path in ("div/table/tbody/tr", "ul[1]/li", "article")
)
# "12", "12 findings", "Proposed 12" or "All 12 ontologies".
COUNT_TEXT = re.compile(r"(?:[A-Z][a-z-]+ )?(\d[\d,]*) ?(?!more)([a-z]*)")


class Count(NamedTuple):
    value: int
    url: str
    list_name: str = ""
    """The counted list of the page at `url`; if empty, any of its lists."""
    is_name_inferred: bool = False
    """Whether `list_name` is a caption, which need not name a list."""


def parse_count(element):
    match = COUNT_TEXT.fullmatch(" ".join(element.text_content().split()))
    return match and int(match[1].replace(",", ""))


def iter_counts(url, document):
    """Yield the kind and the `Count` of each number in `document` that refers to a list."""
    for heading in document.xpath(HEADINGS):
        total, name = parse_count(heading.find("span")), heading.getparent().get("id")
        if len(heading.xpath(SHOWN_ROWS)) != total:
            yield f"heading {name}", Count(total, url, name, True)
    for link in document.xpath("//main//a[@href][not(ancestor::svg)]"):
        href, text = link.get("href"), " ".join(link.text_content().split())
        target, _, fragment = href.partition("#")
        # A term's label may look like a count.
        is_list_link = not href.startswith(("http", "api/", "term?", "named?"))
        if is_list_link and (match := COUNT_TEXT.fullmatch(text)):
            kind = re.sub(r"\d", "", text) + href.partition("?")[0]
            list_url, noun = f"/{target}" if target else url, match[2]
            yield kind, Count(parse_count(link), list_url, noun or fragment, bool(noun))
        for sibling in link.xpath("following-sibling::*[1][@class='count'][not(a)]"):
            if sibling.text_content().replace(",", "").isdigit():
                kind = f"{sibling.get('title')} {href.partition('?')[0]}"
                yield kind, Count(parse_count(sibling), f"/{target}")
    for table in document.xpath("//table[contains(@class, 'rows')]"):
        names = [cell.text_content().lower() for cell in table.xpath("thead//th")]
        for row in table.xpath("tbody/tr[td[1]//a[not(starts-with(@href, 'ontology?'))]]"):
            href = row.xpath("td[1]//a/@href")[0]
            for name, cell in zip(names, row, strict=False):
                if cell.text_content().strip().replace(",", "").isdigit():
                    yield f"column {name}", Count(parse_count(cell), f"/{href}", name, True)


def find_wrong_counts(client, max_per_kind=MAX_CHECKS_PER_KIND):
    """Return the number of counts that were checked, and a description of each wrong one."""

    @cache
    def fetch_lengths(url):
        """Return the number of rows that the pages of each list at `url` really have."""
        path = urlsplit(url).path.strip("./") or "overview"
        arguments = dict(parse_qsl(urlsplit(url).query)) | {"size": MAX_PAGE_SIZE, "of": ""}
        lengths, page_number = Counter(), 0
        while True:
            page_number += 1
            response = client.get(f"/api/{path}", params=arguments | {"page": page_number})
            lists = response.json()["lists"].items()
            lengths.update(
                {name: len(each["rows"]) for name, each in lists if each["page"] == page_number}
            )
            if not any(
                each["page"] == page_number <= each["total"] // MAX_PAGE_SIZE for _, each in lists
            ):
                return lengths

    @cache
    def fetch_list_names(url):
        """Return the name of each list at `url`, by the text of its heading."""
        headings = lxml.html.fromstring(client.get(url).text).xpath(HEADINGS)
        return {(each.text or "").strip().lower(): each.getparent().get("id") for each in headings}

    check_counts, failures = Counter(), []
    for url, document in crawl_pages(client, max_per_kind=1):
        for heading in document.xpath(HEADINGS):
            total, row_count = parse_count(heading.find("span")), len(heading.xpath(SHOWN_ROWS))
            if 0 < row_count < total and not heading.xpath("..//nav[@class='pager'] | ..//ul//ul"):
                failures.append(f"{url}: {row_count} of {total} rows, and no pager")
        for kind, count in iter_counts(url, document):
            key = url.partition("?")[0], kind
            # The console returns at most 1,000 rows, and says so.
            if check_counts[key] >= max_per_kind or (
                count.url.startswith("/console") and count.value > 1000
            ):
                continue
            lengths = fetch_lengths(count.url)
            name = count.list_name
            if count.is_name_inferred:
                name = fetch_list_names(count.url).get(name, name)
                if name not in lengths:
                    continue
            check_counts[key] += 1
            expected = [lengths[name]] if name else lengths.values()
            if count.value not in expected:
                failures.append(
                    f"{url}, {kind}: {count.value}, but {count.url} has {dict(lengths)}"
                )
    return check_counts.total(), failures


def test_each_count_equals_the_length_of_its_list(explorer):
    check_count, failures = find_wrong_counts(explorer)
    assert failures == []
    assert check_count > 50
