"""Reading a course system's or a student's zip in memory."""

import io
import os
import re
import stat
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from fliplog.host.handins.files import Files, Member, Upload, is_junk, read_files
from fliplog.host.handins.handin import HandInError
from fliplog.host.handins.names import parse_exported_name
from fliplog.host.handins.sources import is_source
from fliplog.host.programs.errors import excerpt

MAX_NESTED_ZIPS = 3

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_ZIP_ERRORS = (
    BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    ValueError,
    OverflowError,
    OSError,
)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def open_zip(file: Path | io.BytesIO, name: str) -> ZipFile:
    """Open a zip that is known as `name`. Raises HandInError if it is none."""
    try:
        return ZipFile(file)
    except _ZIP_ERRORS:
        raise HandInError(f"{excerpt(name)} is damaged, or is not a zip") from None


def uploads_in(archive: ZipFile) -> list[Upload]:
    """The files and folders at the top of a class's zip."""
    by_name: dict[str, list[Member]] = defaultdict(list)
    for member in _members(archive):
        by_name[member.path.parts[0]].append(member)
    # If a file has a folder's name it is no folder, and its build says that it cannot be unpacked.
    return [
        Upload(name, all(len(each.path.parts) > 1 for each in members), members.copy)
        for name, members in sorted(by_name.items())
    ]


def unzipped(files: Files) -> Files:
    """A hand-in with its zips unpacked, unless it has source outside them.

    Raises HandInError if a zip cannot be read, or if the whole is then past a hand-in's limits.
    """
    nested = 0
    while any(map(is_zip, files.contents)) and not any(map(is_source, files.contents)):
        if (nested := nested + 1) > MAX_NESTED_ZIPS:
            raise HandInError(f"It has zips within zips, more than {MAX_NESTED_ZIPS} deep")
        inner = read_files(_with_zips_opened(files.contents))
        files = Files(inner.contents, files.left_out + inner.left_out)
    return files


def _with_zips_opened(contents: Mapping[Path, bytes]) -> Iterator[Member]:
    """The files, with a lone zip's members in its place, or each of several zips as a folder."""
    several = sum(map(is_zip, contents)) > 1
    for path, data in contents.items():
        if is_zip(path):
            place = path.with_suffix("") if several else path.parent
            for member in _members(open_zip(io.BytesIO(data), path.name)):
                yield replace(member, path=place / member.path)
        else:
            yield Member(path, io.BytesIO(data).read)


def _members(archive: ZipFile) -> list[Member]:
    """A zip's files, without junk, and without the folders that enclose them all."""
    members = []
    for info in archive.infolist():
        name = _name_of(info)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if name.endswith("/") or not parts:
            continue
        if ".." in parts or stat.S_ISLNK(info.external_attr >> 16):
            members.append(Member(Path(*parts)))
        elif not any(map(is_junk, parts)):
            members.append(Member(Path(*parts), partial(_read, archive, info)))
    wrapper = _common_folder([member.path for member in members if member.read])
    return [
        replace(member, path=member.path.relative_to(wrapper))
        if member.path.parent.is_relative_to(wrapper)
        else member
        for member in members
    ]


def _name_of(info: ZipInfo) -> str:
    """A member's path, with forward slashes and no drive."""
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # Many archivers write UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return re.sub(r"^[A-Za-z]:/", "", name.replace("\\", "/"))


def _common_folder(paths: Sequence[Path]) -> Path:
    """The folder that encloses all these paths, short of any that is named after a student."""
    shared = Path(os.path.commonpath([path.parent for path in paths] or [Path()])).parts
    named = (depth for depth, name in enumerate(shared) if parse_exported_name(name))
    return Path(*shared[: next(named, None)])


def _read(archive: ZipFile, info: ZipInfo, size: int) -> bytes:
    name = excerpt(_name_of(info))
    if info.flag_bits & _ENCRYPTED:
        raise HandInError(f"{name} is encrypted: zip it again without a password")
    # Of the other methods, zipfile puts no bound on what a few bytes expand to.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise HandInError(f"{name} is compressed in an unusual way: zip it again with Deflate")
    try:
        with archive.open(info) as file:
            return file.read(size)
    except _ZIP_ERRORS:
        raise HandInError(f"{name} is damaged in its zip: zip it again") from None
