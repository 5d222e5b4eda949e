"""Files of one item each, pictures or texts, as a collection."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd

from clustering_core.data import limits, pictures
from clustering_core.data.collection import Collection, find_label_columns, usable_rows
from clustering_core.data.decoding import decode_text, guess_remark
from clustering_core.data.file_labels import folder_columns, is_label_file, listed_columns
from clustering_core.data.files import File
from clustering_core.data.from_table import text_notes, tidy_texts
from clustering_core.data.items import Images, Texts
from clustering_core.data.picture_checks import Checked, check_picture
from clustering_core.data.source import Source
from clustering_core.errors import InputError
from clustering_core.progress import SILENT, Progress

TEXT_SUFFIXES = frozenset({".txt", ".text", ".md", ".rst", ".eml", ".log"})
_PROBES = 5
# Decoding a small file is mostly Python's own work, which threads only slow down.
_THREADED_BYTES = 30_000


def files_collection(
    name: str, files: list[File], source: Source, progress: Progress, checked: Checked
) -> Collection:
    """Pictures or texts, whichever there are more of. Every other file is left out."""
    label_files = [file for file in files if is_label_file(file)]
    files = [file for file in files if not is_label_file(file)]
    if not files:
        raise InputError(f"{name} holds labels but no pictures or texts.")
    ids = pd.Index([file.name for file in files], dtype="str", name="id")
    listed, remarks = listed_columns(ids, label_files, source)

    as_texts = _are_texts(files)
    progress.stage("Reading texts" if as_texts else "Checking pictures", len(files))
    items: Images | Texts
    if as_texts:
        guesses: set[str] = set()
        read = partial(_read_text, encoding=source.encoding, guesses=guesses)
        contents, notes = _read_all(files, read, progress)
        texts = tidy_texts(pd.Series(contents, dtype="str"))
        notes |= text_notes(texts)
        used = usable_rows(name, ids, notes)
        items = Texts(tuple(texts[ids[used]].tolist()))
        if guesses:
            remarks.append(guess_remark("some files", " or ".join(sorted(guesses))))
    else:
        keys = {f.name: checked[f.name, f.size] for f in files if (f.name, f.size) in checked}
        found, notes = _read_all([f for f in files if f.name not in keys], check_picture, progress)
        keys |= found
        used = usable_rows(name, ids, notes)
        items = Images(tuple(files[i] for i in used), tuple(keys[files[i].name] for i in used))

    folders = folder_columns(ids, ids[used])
    rows = listed.join(folders.drop(columns=listed.columns, errors="ignore"))
    labels = find_label_columns(rows, source)
    return Collection(name, source, rows, notes, items, used, labels, None, tuple(remarks))


def _are_texts(files: list[File]) -> bool:
    """Pictures win a tie, as they often come with one caption file each and a read-me."""
    texts = sum(file.suffix in TEXT_SUFFIXES for file in files)
    photos = sum(file.suffix in pictures.SUFFIXES for file in files)
    if texts or photos:
        return texts > 2 * photos
    plain = [file for file in files if not file.suffix][:_PROBES]
    return bool(plain) and not _read_all(plain, check_picture, SILENT)[0]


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


def _read_text(file: File, encoding: str | None, guesses: set[str]) -> str:
    if file.suffix and file.suffix not in TEXT_SUFFIXES:
        raise InputError("This is not a text file.")
    text, guess = decode_text(file.read(limits.ITEM_FILE), encoding, "The file")
    if guess:
        guesses.add(guess)
    return text
