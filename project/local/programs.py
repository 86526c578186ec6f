"""Fetching PostgreSQL and Valkey from conda-forge, once for every home."""

import asyncio
import functools
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from project.installation.home import SetupError, cache_folder
from project.local.locks import FileLock


@dataclass(frozen=True)
class Bundle:
    title: str
    folder: str
    packages: tuple[str, ...]
    #: For a mirror or a platform that lacks those versions.
    older_packages: tuple[str, ...] = ()

    def program(self, name: str) -> Path:
        """The path of one of its programs, which is downloaded first if need be."""
        prefix = cache_folder() / self.folder
        if not (prefix / ".complete").exists():
            self._install(prefix)
        return prefix / "bin" / name

    def _install(self, prefix: Path) -> None:
        umask = os.umask(0o022)  # Under root, another user runs these programs.
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(prefix.with_suffix(".lock")):
                if not (prefix / ".complete").exists():
                    print(f"Downloading {self.title} from conda-forge ...", file=sys.stderr, flush=True)
                    asyncio.run(self._download(prefix))
                    (prefix / ".complete").touch()
        except Exception as error:  # Rattler's errors share no base class.
            cause = str(error).strip().partition("\n")[0]
            raise SetupError(f"Could not download {self.title} into {prefix}: {cause}") from error
        finally:
            os.umask(umask)

    async def _download(self, prefix: Path) -> None:
        import rattler
        import rattler.exceptions

        gateway = rattler.Gateway(cache_dir=prefix.parent / "repodata")
        machine = rattler.VirtualPackage.detect()
        solve = functools.partial(rattler.solve, ["conda-forge"], gateway=gateway, virtual_packages=machine)
        try:
            records = await solve(self.packages)
        except rattler.exceptions.SolverError:
            records = await solve(self.older_packages or self.packages)
        await rattler.install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=True)


POSTGRES = Bundle(
    "PostgreSQL and pgvector",
    "postgres-18",
    ("postgresql 18.*", "pgvector >=0.8.2"),
    ("postgresql 18.*", "pgvector >=0.8"),
)
VALKEY = Bundle("Valkey", "valkey", ("valkey-server >=8",))
