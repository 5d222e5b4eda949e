"""Files of one item each, pictures or texts, as a collection."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd

from clustering_core.data import limits, pictures
from clustering_core.data.collection import Collection, find_label_columns, usable_rows
from clustering_core.data.decoding import decode_text
from clustering_core.data.file_labels import folder_columns, is_label_file, listed_columns
from clustering_core.data.files import File
from clustering_core.data.from_table import text_notes
from clustering_core.data.items import Images, Texts, content_key
from clustering_core.data.source import Source
from clustering_core.errors import InputError
from clustering_core.progress import Progress

TEXT_SUFFIXES = frozenset({".txt", ".text", ".md", ".rst", ".eml", ".log"})
_CHECK_SIDE = 8
# Decoding a small file is mostly Python's own work, which threads only slow down.
_THREADED_BYTES = 30_000


def files_collection(
    name: str, files: list[File], source: Source, progress: Progress
) -> Collection:
    """Pictures or texts, whichever there are more of. Every other file is left out."""
    label_files = [file for file in files if is_label_file(file)]
    files = [file for file in files if not is_label_file(file)]
    ids = pd.Index([file.name for file in files], dtype="str", name="id")
    listed, remarks = listed_columns(ids, label_files, source)

    as_texts = _are_texts(files)
    progress.stage("Reading texts" if as_texts else "Checking pictures", len(files))
    read = partial(_read_text, encoding=source.encoding) if as_texts else _check_picture
    contents, notes = _read_all(files, read, progress)
    if as_texts:
        notes |= text_notes(pd.Series(contents, dtype="str"))
    used = usable_rows(name, ids, notes)
    values = tuple(contents[files[i].name] for i in used)
    items = Texts(values) if as_texts else Images(tuple(files[i] for i in used), values)

    folders = folder_columns(ids, ids[used])
    rows = listed.join(folders.drop(columns=listed.columns, errors="ignore"))
    labels = find_label_columns(rows, source)
    return Collection(name, source, rows, notes, items, used, labels, None, tuple(remarks))


def _are_texts(files: list[File]) -> bool:
    """Pictures win a tie, as they often come with one caption file each and a read-me."""
    suffixes = [file.suffix for file in files]
    texts = sum(suffix in TEXT_SUFFIXES for suffix in suffixes)
    photos = sum(suffix in pictures.SUFFIXES for suffix in suffixes)
    return texts > 2 * photos


def _read_all(
    files: list[File], read: Callable[[File], str], progress: Progress
) -> tuple[dict[str, str], dict[str, str]]:
    """By file name: what `read` returned, and the reasons where it refused."""

    def attempt(file: File) -> str | InputError:
        try:
            return read(file)
        except InputError as error:
            return InputError(str(error))  # A fresh one, whose traceback holds no file's bytes.

    contents, notes = {}, {}
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        large = {f.name: pool.submit(attempt, f) for f in files if f.size > _THREADED_BYTES}
        for file in files:
            result = large[file.name].result() if file.name in large else attempt(file)
            if isinstance(result, InputError):
                notes[file.name] = str(result)
            else:
                contents[file.name] = result
            progress.advance()
    finally:
        pool.shutdown(cancel_futures=True)
    return contents, notes


def _check_picture(file: File) -> str:
    """The content key of a picture that decodes to its end, so that it cannot fail later."""
    data = file.read(limits.ITEM_FILE)
    pictures.decode_picture(data, _CHECK_SIDE)
    return content_key(data)


def _read_text(file: File, encoding: str | None) -> str:
    if file.suffix not in TEXT_SUFFIXES:
        raise InputError("This is not a text file.")
    return decode_text(file.read(limits.ITEM_FILE), encoding, "The file")[0]
