"""Compiled Jinja templates, kept in the data directory between starts."""

from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache


class TemplateCache(FileSystemBytecodeCache):
    """Treats an unwritable directory or a truncated file as a cache miss.

    Args:
        directory: Where the files are kept. It is created on the first write.
        configuration: Everything besides a template's source that its compiled code depends on.
    """

    def __init__(self, directory: Path, configuration: str) -> None:
        super().__init__(str(directory))
        self._configuration = f"{jinja2.__version__} {configuration}"

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._configuration + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(mode=0o700, exist_ok=True)
            super().dump_bytecode(bucket)
