"""The command that starts the explorer."""

from pathlib import Path
from typing import Annotated
from urllib.parse import parse_qs, urljoin, urlsplit

import typer

from ontoatlas.cli.options import DEFAULT_ATLAS, AtlasOption, Neo4jOption, open_atlas
from ontoatlas.cli.output import print_message

commands = typer.Typer()


@commands.command("serve")
def serve_explorer(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 takes a free one.")
    ] = 8765,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="The address to bind. Beyond loopback, every request needs the printed token.",
        ),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="An additional allowed host name; may be repeated."),
    ] = None,
    data: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="RDF data to run questions on; may be repeated."),
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="A SPARQL endpoint to run questions on.")
    ] = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
) -> None:
    """Explore the atlas in a browser, or over HTTP as JSON."""
    with open_atlas(atlas, neo4j) as opened:
        opened.serve(
            port,
            host,
            allow_hosts=allow_host or (),
            data=data or (),
            endpoint=endpoint,
            ready=_print_urls,
        )


def _print_urls(explorer_url: str) -> None:
    from ontoatlas.web.access import build_keyed_reconciliation_path

    (token,) = parse_qs(urlsplit(explorer_url).query)["token"]
    service_url = urljoin(explorer_url, build_keyed_reconciliation_path(token))
    print_message(f"The explorer is at {explorer_url} (Ctrl-C stops it).")
    print_message(f"The reconciliation service, for OpenRefine, is at {service_url}")
