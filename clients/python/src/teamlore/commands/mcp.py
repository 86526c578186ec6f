from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import parse_qs, urlencode

from teamlore.commands.options import add_project_options, add_server_options, connect, project_if_known
from teamlore.errors import Invalid

HELP = "Speak MCP on standard input and output, and pass it on to a server."
NEEDS_THE_EXTRA = "`teamlore mcp` needs the client's `mcp` extra. Install the client as teamlore-client[mcp]."


def add_arguments(parser: ArgumentParser) -> None:
    add_server_options(parser)
    add_project_options(parser)
    parser.add_argument("--tools", help="names of tool sets or tools, with commas between; all by default")


def run(options: Namespace) -> None:
    if not find_spec("mcp"):
        raise Invalid(NEEDS_THE_EXTRA)
    import anyio

    from teamlore.stdio_bridge import run_bridge

    # The URL may be the one that a client of Streamable HTTP is given.
    base, _, query = (options.url or "").partition("?")
    options.url = base.rstrip("/").removesuffix("/mcp")
    parameters = parse_qs(query) | ({"tools": [options.tools]} if options.tools else {})
    if options.no_project or options.project is not None:
        parameters.pop("project", None)
    transport = connect(options, project_if_known(Path(), options))._transport
    url = f"{transport.url}/mcp?{urlencode(parameters, doseq=True)}".rstrip("?")
    anyio.run(run_bridge, url, transport.http_settings["headers"] | transport.acting_headers)
