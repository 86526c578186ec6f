from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from apps.graphql_api.schema import schema


class Command(BaseCommand):
    help = "Write the GraphQL schema to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **_: Any) -> None:
        file.write_text(f"{schema}\n", encoding="utf-8")
