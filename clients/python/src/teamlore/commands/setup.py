import os
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

import platformdirs

from teamlore.claude_code import settings
from teamlore.commands.mcp import NEEDS_THE_EXTRA
from teamlore.commands.options import add_server_options, connect, warn
from teamlore.errors import Unavailable
from teamlore.texts import printable

HELP = "Write the hooks and the MCP server into your settings for a coding agent."
_SECONDS_TO_CHECK = 5


def add_arguments(parser: ArgumentParser) -> None:
    add_server_options(parser)
    parser.add_argument("tool", choices=["claude-code"], help="whose settings to change")
    parser.add_argument("--learn", action="store_true", help="let the hook hand each finished turn to `learn`")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")


def run(options: Namespace) -> None:
    hooks, servers = settings.SettingsFile(settings.hooks_file()), settings.SettingsFile(settings.servers_file())
    # Not in the settings, which people share as dotfiles, and whose `env` every command of the agent's can read.
    token_file = platformdirs.user_config_path("teamlore") / "claude-code-token"
    shared: dict[str, str | None] = {"--end-user": options.end_user} if options.end_user else {}
    token = None
    has_a_token = options.token or options.token_file or os.environ.get("TEAMLORE_TOKEN")
    if has_a_token or options.url or not settings.has_hooks(hooks):
        url, token = _checked_server(options)
        shared |= {"--url": url, "--token": None, "--token-file": str(token_file)}
        if not has_a_token:
            warn("This uses this machine's first token, an admin's. Make an agent's token, and give it as --token.")

    settings.add_hooks(hooks, {**shared, **({"--learn": True} if options.learn else {})})
    if not settings.add_server(servers, shared):
        warn(f"{servers.path} has an MCP server named teamlore, which stays. Remove it to get one for each project.")
    for folder in settings.folders_with_own_server(servers):
        warn(f"{folder} has an MCP server of its own named teamlore. Run `claude mcp remove -s local teamlore` there.")
    changed = [file for file in (hooks, servers) if file.changes()]
    for file in changed:
        print(printable("\n".join([f"{file.path}:", *file.changes(), ""])))
    if not find_spec("mcp"):
        warn(NEEDS_THE_EXTRA)
    if options.dry_run:
        print("Nothing was changed.")
        return

    if token:
        settings.write_privately(token_file, f"{token}\n")
        print(f"The token is in {token_file}.")
    for file in changed:
        file.save()
    print("Restart Claude Code to use the new settings." if changed else "The settings were right already.")


def _checked_server(options: Namespace) -> tuple[str, str]:
    """Its URL and the token. A token that it refuses must not replace one that works."""
    client = connect(options, retries=0, timeout=_SECONDS_TO_CHECK)
    try:
        client.stats()
    except Unavailable as error:
        warn(f"The token could not be checked. {error}")
    return client._transport.url, client._transport.token
