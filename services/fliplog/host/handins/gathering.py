"""Combining each student's uploads into one hand-in, with the file names that the student chose."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from fliplog.host.handins.archives import unzipped
from fliplog.host.handins.files import Files, Upload, is_junk, members_of, read_files
from fliplog.host.handins.handin import HandIn, HandInError, Student
from fliplog.host.handins.names import ExportedName, name_for, name_of, parse_exported_names
from fliplog.host.programs.errors import excerpt

# Canvas adds one of these to a name that the student has uploaded before.
_CANVAS_COPY = re.compile(r"(?<=.)-(?:\d{1,3}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$")
_BLACKBOARD_STUDENT = re.compile(r"\ufeff?Name: (?P<name>.{1,200}) \((?P<id>[^()\s]{1,100})\)")


def gather(uploads: Sequence[Upload]) -> Iterator[HandIn]:
    """Read a class's uploads, grouped by student. One with no course system's name is a hand-in."""
    exports = parse_exported_names([upload.name for upload in uploads])
    groups: dict[tuple[str, ...], list[Upload]] = defaultdict(list)
    for upload in uploads:
        export = exports.get(upload.name)
        key = (export.system, export.who, export.owner) if export else (upload.name,)
        groups[key].append(upload)
    for own in groups.values():
        yield _handin(own, {each: exports[each.name] for each in own if each.name in exports})


def _handin(uploads: Sequence[Upload], exports: Mapping[Upload, ExportedName]) -> HandIn:
    """Read one student's uploads. What stops them from being read is the hand-in's `problem`."""
    first, student = uploads[0], _student(exports)
    places = _upload_names(exports) if exports else {first: first.name}
    name = name_for(exports[first].who) if exports else name_of(first.name, first.is_folder)
    file = ", ".join(excerpt(upload.name, 255) for upload in places)
    try:
        files = _read(places)
        if student and student.system == "canvas" and not first.is_folder:
            files.contents = _without_copy_numbers(files.contents)
        files = unzipped(files)
    except HandInError as error:
        return HandIn(name, file, student=student, problem=str(error))
    replaced = [
        Path(export.file)
        for upload, export in exports.items()
        if upload not in places and not export.is_cover_sheet
    ]
    return HandIn(name, file, files.contents, student, left_out=(*replaced, *files.left_out))


def _read(places: Mapping[Upload, str]) -> Files:
    """Read uploads under these names. A lone folder is the hand-in's top."""
    return read_files(
        chain.from_iterable(
            members_of(upload, Path() if upload.is_folder and len(places) == 1 else Path(name))
            for upload, name in places.items()
        )
    )


def _upload_names(exports: Mapping[Upload, ExportedName]) -> dict[Upload, str]:
    """The uploads that count, with their original names. A later upload replaces a namesake."""
    uploads = sorted(exports, key=lambda upload: exports[upload].order)
    uploads = [each for each in uploads if not exports[each].is_cover_sheet] or uploads[-1:]
    last = exports[uploads[-1]]
    if last.system == "blackboard":
        uploads = [each for each in uploads if exports[each].order == last.order]
    by_name = {}
    for upload in uploads:
        own = "cover-sheet.txt" if exports[upload].is_cover_sheet else exports[upload].file
        by_name[own if own and not is_junk(own) else upload.name] = upload
    return {upload: name for name, upload in by_name.items()}


def _student(exports: Mapping[Upload, ExportedName]) -> Student | None:
    """Whose uploads these are. Blackboard has the real name only in its cover sheet."""
    for upload, export in exports.items():
        if export.system == "blackboard" and export.is_cover_sheet:
            with suppress(HandInError):
                sheet = b"".join(_read({upload: upload.name}).contents.values())
                if found := _BLACKBOARD_STUDENT.match(sheet.decode(errors="replace")):
                    return Student(export.system, excerpt(found["name"]), excerpt(found["id"]))
    first = next(iter(exports.values()), None)
    return Student(first.system, excerpt(first.who), excerpt(first.id)) if first else None


def _without_copy_numbers(contents: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """Canvas's files, with `util-1.h` as `util.h` again.

    The student may have chosen such a name, so it stays if one of the files quotes it, or if two
    files would otherwise have one name.
    """
    originals = {path: _original(path, contents.values()) for path in contents}
    uses = Counter(originals.values())
    return {
        originals[path] if uses[originals[path]] == 1 else path: data
        for path, data in contents.items()
    }


def _original(path: Path, texts: Collection[bytes]) -> Path:
    while (stem := _CANVAS_COPY.sub("", path.stem)) != path.stem:
        if any(b'"%s"' % os.fsencode(path.name) in text for text in texts):
            break
        path = path.with_stem(stem)
    return path
