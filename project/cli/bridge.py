import click
from teamlore.locating import locate
from teamlore.transport import end_user_header

from project.cli.remote import end_user_option, token_option, url_option


@click.command("mcp", help="Speak MCP on standard input and output, and pass it on to a server.")
@url_option
@token_option
@end_user_option
@click.option("--tools", default="", help="Names of tool sets or tools, with commas between. All by default.")
def bridge(url: str | None, token: str | None, end_user: str | None, tools: str) -> None:
    import anyio

    from project.cli.stdio_bridge import run_bridge

    base, _, query = (url or "").partition("?")
    server, secret = locate(base.rstrip("/").removesuffix("/mcp"), token)
    headers = {"Authorization": f"Bearer {secret}"} | ({} if end_user is None else end_user_header(end_user))
    anyio.run(run_bridge, f"{server}/mcp?{f'tools={tools}' if tools else query}".rstrip("?"), headers)
