"""The command that starts the Model Context Protocol server."""

from importlib.util import find_spec

import typer

from ontoatlas.cli.options import DEFAULT_ATLAS, AtlasOption, Neo4jOption, open_atlas
from ontoatlas.model.errors import AtlasError

commands = typer.Typer()


@commands.command("mcp")
def serve_mcp(atlas: AtlasOption = DEFAULT_ATLAS, neo4j: Neo4jOption = None) -> None:
    """Offer the atlas to an agent, as an MCP server on standard input and output."""
    if not find_spec("mcp"):
        raise AtlasError('the MCP server needs an extra: pip install "ontoatlas[mcp]"')
    from ontoatlas.mcp_server import create_server

    with open_atlas(atlas, neo4j) as opened:
        # Report a missing atlas at startup instead of in every result.
        opened.ontologies()
        create_server(opened).run("stdio")
