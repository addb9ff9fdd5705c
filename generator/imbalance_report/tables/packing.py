"""Compressed files and archives, known by their first bytes whatever they are called."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from . import limits

ZIP = b"PK\x03\x04"
PACKED_ENDINGS = (".gz", ".gzip", ".bz2", ".xz", ".zip")
BYTES_AT_ONCE = 2**20


def _only_member(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(files) != 1:
            raise InputError(f"{path.name} holds {len(files)} files. Unpack it and give the table.")
        if archive.getinfo(files[0]).flag_bits & 1:
            raise InputError(f"{path.name} has a password. Unpack it and give the table.")
        return archive.open(files[0])


UNPACKERS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
    ZIP: _only_member,
}


def is_workbook_archive(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))


def unpacker(path: Path) -> Callable[[Path], Any] | None:
    with path.open("rb") as file:
        start = file.read(8)
    # bzip2's fourth byte is its block size.
    start = b"BZh9" + start[4:] if start.startswith(b"BZh") else start
    return next((unpack for magic, unpack in UNPACKERS.items() if start.startswith(magic)), None)


def open_bytes(path: Path) -> Any:
    unpack = unpacker(path)
    return unpack(path) if unpack else path.open("rb")


def open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(open_bytes(path), encoding=encoding)


def inner_name(path: Path) -> str:
    """The name of the table itself, without its packing."""
    if unpacker(path) is _only_member:
        with _only_member(path) as member:
            return Path(member.name).name
    return path.stem if path.suffix.lower() in PACKED_ENDINGS else path.name


def unpack_to(path: Path, target: Path) -> Path:
    """For formats whose readers must jump about in the file."""
    with open_bytes(path) as stream, target.open("wb") as file:
        while chunk := stream.read(BYTES_AT_ONCE):
            file.write(chunk)
            limits.at_most(limits.MAX_WORKBOOK_BYTES, file.tell(), "bytes when unpacked", path.name)
    return target


def count_lines(path: Path, longest: int = limits.MAX_LINE_BYTES) -> int:
    """Stream through the file, refusing it as soon as it passes a limit."""
    size = feeds = returns = unbroken = 0
    with open_bytes(path) as stream:
        while chunk := stream.read(BYTES_AT_ONCE):
            size += len(chunk)
            feeds += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
            returns += 0 if feeds else chunk.count(b"\r")
            unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
            limits.at_most(limits.MAX_UNPACKED_BYTES, size, "bytes when unpacked", path.name)
            limits.at_most(longest, unbroken, "bytes in one line", path.name)
            limits.at_most(limits.MAX_ROWS, (feeds or returns) - 1, "rows", path.name)
    return feeds or returns
