"""Reading a file into chunks, within the limits. They wait in a temporary file, so that memory stays flat.

No library for PDF, Office or HTML limits its own time or memory, so those run in a child process that has both limits.
"""

import contextlib
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded
from apps.documents.chunking import Chunk, Chunker
from apps.documents.formats import format_of

_REFUSALS = {refusal.code: refusal for refusal in (Invalid, LimitExceeded)}
_DECRYPTING_SECONDS = 60
#: lxml reports a lack of memory as a syntax error with this code.
_XML_NO_MEMORY = 2
_OUT_OF_MEMORY = f"Reading the file takes over {limits.READING_MEMORY_BYTES // 2**20} MB of memory. Split it."


@dataclass(frozen=True)
class Reading:
    chunks: Iterator[Chunk]
    warnings: list[str]


@contextlib.contextmanager
def read_file(name: str, file: IO[bytes], chunk_size: int) -> Iterator[Reading]:
    """`file` is on disk. What cannot be read raises `Invalid` or `LimitExceeded` before any chunk is given."""
    with tempfile.TemporaryFile() as spool:
        file.seek(0)
        if format_of(name).is_plain:
            warnings = write_chunks(file, spool, name=name, chunk_size=chunk_size)
        else:
            warnings = _in_child(write_chunks, file, spool, limits.READING_SECONDS, name=name, chunk_size=chunk_size)
        spool.seek(0)
        yield Reading((Chunk(*json.loads(line)) for line in spool), warnings)


def decrypt_pdf(data: bytes, password: str) -> bytes:
    with tempfile.TemporaryFile() as encrypted, tempfile.TemporaryFile() as decrypted:
        encrypted.write(data)
        _in_child(_write_decrypted, encrypted, decrypted, _DECRYPTING_SECONDS, password=password)
        decrypted.seek(0)
        return decrypted.read()


def write_chunks(file: IO[bytes], spool: IO[bytes], *, name: str, chunk_size: int) -> list[str]:
    """Write a file's chunks to `spool`, one line of JSON each, and give the warnings for the uploader."""
    chunker = Chunker(name, chunk_size)
    characters = 0
    for count, chunk in enumerate(chunker.chunks(format_of(name).read(file)), 1):
        characters += len(chunk.text) + len(chunk.heading)
        if count > limits.DOCUMENT_CHUNKS:
            raise LimitExceeded(f"It makes over {limits.DOCUMENT_CHUNKS:,} chunks. Split it, or raise the chunk size.")
        if characters > limits.DOCUMENT_CHARACTERS:
            raise LimitExceeded(f"It makes over {limits.DOCUMENT_CHARACTERS:,} characters of text. Split it.")
        spool.write(json.dumps([chunk.text, chunk.place, chunk.heading]).encode() + b"\n")
    if not characters:
        raise Invalid(" ".join(["The file is empty: it holds no text.", *chunker.warnings]))
    return chunker.warnings


def _write_decrypted(file: IO[bytes], output: IO[bytes], *, password: str) -> None:
    from apps.documents.formats.pdf.opening import write_decrypted  # Only the child needs pypdf.

    write_decrypted(file, output, password)


def _in_child(function: Any, file: IO[bytes], output: IO[bytes], seconds: int, **arguments: object) -> Any:
    file.flush()
    files = [file.fileno(), output.fileno()]
    # The job goes by pipe: it may hold a password, and every user of the machine can see a command's arguments.
    job = json.dumps({"function": function.__name__, "files": files, "seconds": seconds, "arguments": arguments})
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(command, input=job.encode(), capture_output=True, pass_fds=files, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise LimitExceeded(f"Reading the file takes over {seconds} s. Split it.") from None
    if done.returncode < 0 and -done.returncode in (signal.SIGABRT, signal.SIGSEGV, signal.SIGTRAP, signal.SIGILL):
        raise LimitExceeded(f"{_OUT_OF_MEMORY} Or else it is damaged.")  # A library in C crashes at the limit.
    done.check_returncode()
    outcome = json.loads(done.stdout)
    if "code" in outcome:
        raise _REFUSALS[outcome["code"]](outcome["message"])
    return outcome["result"]


def _be_child() -> None:
    job = json.load(sys.stdin)
    resource.setrlimit(resource.RLIMIT_CPU, (job["seconds"] + 1,) * 2)  # In case the parent dies first.
    with contextlib.suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_DATA, (limits.READING_MEMORY_BYTES,) * 2)
    outcome: dict[str, object]
    function = {each.__name__: each for each in (write_chunks, _write_decrypted)}[job["function"]]
    try:
        with os.fdopen(job["files"][0], "rb") as file, os.fdopen(job["files"][1], "wb") as output:
            file.seek(0)
            outcome = {"result": function(file, output, **job["arguments"])}
    except ImportError:  # The child failed for a reason of the installation's, and not because of the file.
        raise
    except Exception as error:  # A damaged file can make a library raise nearly anything.
        refusal = _as_refusal(error)
        outcome = {"code": refusal.code, "message": refusal.message}
    json.dump(outcome, sys.stdout)


def _as_refusal(error: Exception) -> Invalid | LimitExceeded:
    match error:
        case Invalid() | LimitExceeded():
            return error
        case MemoryError():
            return LimitExceeded(_OUT_OF_MEMORY)
        case SyntaxError() if getattr(error, "code", None) == _XML_NO_MEMORY:
            return LimitExceeded(_OUT_OF_MEMORY)
        case RecursionError():
            return LimitExceeded("The file's parts are nested too deeply to be read. Save it as PDF.")
    return Invalid("The file is damaged or cut short. Save it again.")


if __name__ == "__main__":
    _be_child()
