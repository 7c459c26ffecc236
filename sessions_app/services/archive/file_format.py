"""The file format: gzip-compressed JSON lines.

The lines are a header object; for each model, an array with its label and then an object per row;
and last an array with the SHA-256 digest of all earlier lines.
"""

import gzip
import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import msgspec

from encounters_app.common.errors import InputError
from sessions_app.services.archive.row_types import decode_row
from sessions_app.services.archive.schema import SPECS_BY_LABEL
from sessions_app.services.archive.specs import ModelSpec, Row, RowsBySpec

FORMAT_NAME = "stretchkeeper"
FORMAT_VERSION = 1
FILE_SUFFIX = ".stretchkeeper"
MEGABYTE = 2**20
MAX_LINE_BYTES = 48 * MEGABYTE

_ENCODER = msgspec.json.Encoder(order="sorted")
# PostgreSQL cannot store NUL. An even number of backslashes is a literal backslash.
_NUL_PATTERN = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


class FileLimits(NamedTuple):
    """The maximum size of a file's content after decompression, and of its number of rows."""

    content_bytes: int
    row_count: int


class InvalidFileError(InputError):
    """The message is a predicate, such as "is damaged", to follow the file's name."""


class DamagedFileError(InvalidFileError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"is damaged or was edited: {cause[:200].rstrip('.')}.")


class NewerFileError(InvalidFileError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"is from a newer version of Stretchkeeper ({cause[:200]}). Upgrade this server."
        )


class _Header(msgspec.Struct):
    format: str
    version: int


def write_file(output: IO[bytes], sections: Iterable[tuple[ModelSpec, Iterable[Row]]]) -> None:
    """Write the rows of each spec in `sections` to `output`, one row at a time."""
    digest = hashlib.sha256()
    with gzip.GzipFile("", "wb", compresslevel=6, fileobj=output, mtime=0) as stream:

        def write_line(value: object) -> None:
            digest.update(line := _ENCODER.encode(value) + b"\n")
            stream.write(line)

        write_line(_Header(FORMAT_NAME, FORMAT_VERSION))
        for spec, rows in sections:
            for index, row in enumerate(rows):
                if not index:
                    write_line([spec.label])
                write_line(row)
        write_line(["sha256", digest.hexdigest()])


def has_valid_header(source: IO[bytes]) -> bool:
    """Return whether `source` begins like a file that this version reads."""
    try:
        _verify_header(next(_iterate_lines(source), b""))
    except InvalidFileError:
        return False
    return True


def verify_file(source: IO[bytes], limits: FileLimits) -> None:
    """Check the header, size and digest of `source` in constant memory, without parsing its rows.

    Raises:
        InvalidFileError: `source` is of another format, newer, damaged or over `limits`.
    """
    lines = _iterate_lines(source)
    last_line = next(lines, b"")
    _verify_header(last_line)
    digest, byte_count = hashlib.sha256(), 0
    for line_count, line in enumerate(lines):
        byte_count += len(line)
        if byte_count > limits.content_bytes or len(line) > MAX_LINE_BYTES:
            raise InvalidFileError(
                f"is too large: the limits are {limits.content_bytes // MEGABYTE:,} MB after "
                f"decompression and {MAX_LINE_BYTES // MEGABYTE} MB for one row."
            )
        if line_count > limits.row_count + len(SPECS_BY_LABEL):
            raise InvalidFileError(f"is too large: the limit is {limits.row_count:,} rows.")
        if b"\\u0000" in line and _NUL_PATTERN.search(line):
            raise DamagedFileError("it contains a NUL character")
        digest.update(last_line)
        last_line = line
    if last_line != _ENCODER.encode(["sha256", digest.hexdigest()]) + b"\n":
        raise DamagedFileError("its checksum does not match its content")


def read_file(source: IO[bytes], *, is_portable: bool) -> RowsBySpec:
    """Return the rows in `source`, which is a verified campaign file if `is_portable`.

    Raises:
        InvalidFileError: A row is invalid, or has a model or field that this version lacks.
    """
    rows: RowsBySpec = defaultdict(list)
    lines, spec = _iterate_lines(source), None
    next(lines)
    for line_number, line in enumerate(lines, start=2):
        try:
            if spec and not line.startswith(b"["):
                rows[spec].append(decode_row(spec, line, is_portable=is_portable))
                continue
            label, *_ = msgspec.json.decode(line, type=list[str])
        except (ValueError, RecursionError) as error:
            raise convert_error(f"line {line_number:,}", error) from error
        if label == "sha256":
            break
        if not (spec := SPECS_BY_LABEL.get(label)):
            raise NewerFileError(f"unknown model {label}")
    return rows


def convert_error(location: str, error: Exception) -> InvalidFileError:
    """Return the refusal for `error`, which decoding or validation raised at `location`."""
    if isinstance(error, msgspec.ValidationError) and "contains unknown field" in str(error):
        return NewerFileError(f"{location}: {error}")
    return DamagedFileError(f"{location}: {error}")


def _verify_header(line: bytes) -> None:
    try:
        header = msgspec.json.decode(line, type=_Header)
    except ValueError, RecursionError:
        header = None
    if not header or header.format != FORMAT_NAME:
        raise InvalidFileError("is not a Stretchkeeper campaign file.")
    if header.version > FORMAT_VERSION:
        raise NewerFileError(f"format {header.version}; this server reads {FORMAT_VERSION}")


def _iterate_lines(source: IO[bytes]) -> Iterator[bytes]:
    source.seek(0)
    if source.read(2) != b"\x1f\x8b":
        raise InvalidFileError("is not a Stretchkeeper campaign file.")
    source.seek(0)
    try:
        with gzip.GzipFile(fileobj=source, mode="rb") as stream:
            while line := stream.readline(MAX_LINE_BYTES + 1):
                yield line
    except EOFError as error:
        raise DamagedFileError("it is truncated") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise DamagedFileError("it cannot be decompressed") from error
