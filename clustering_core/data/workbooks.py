"""Opening an Excel workbook and choosing its sheet."""

import io

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from clustering_core.data import limits
from clustering_core.data.files import File, open_archive
from clustering_core.data.wording import listing
from clustering_core.errors import InputError

_DWARFED = 10


def open_sheet(file: File, wanted: str | None) -> tuple[CalamineSheet, tuple[str, ...]]:
    """The wanted sheet, or else the only one of any size, with a remark if there were others."""
    data = file.read(limits.TABLE_FILE, file.name)
    if data.startswith(b"PK"):
        members = open_archive(io.BytesIO(data), file.name).infolist()
        limits.TABLE_FILE.check(sum(m.file_size for m in members), f"Unpacked, {file.name}")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if wanted is None:
            return _main_sheet(book, file.name)
        if wanted in book.sheet_names:
            return _sheet(book, wanted), ()
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise InputError(f"{file.name} is over the limit of {limits.CELLS}.") from None
        raise InputError(f"{file.name} is damaged or protected by a password.") from None
    raise InputError(f'{file.name} has no sheet "{wanted}", only {listing(book.sheet_names)}.')


def _main_sheet(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, tuple[str, ...]]:
    """Beside the data there are often a few lines of notes, which are no real choice."""
    visible = [
        meta.name for meta in book.sheets_metadata if meta.visible == SheetVisibleEnum.Visible
    ]
    sheets = [sheet for title in visible if (sheet := _sheet(book, title)).height]
    if not sheets:
        raise InputError(f"{name} is empty.")
    largest, *others = sorted(sheets, key=_size, reverse=True)
    if not others:
        return largest, ()
    if _size(others[0]) * _DWARFED > _size(largest):
        names = listing(sheet.name for sheet in sheets)
        raise InputError(f"{name} has the sheets {names}; set the sheet option to one of them.")
    smaller = listing(sheet.name for sheet in others)
    return largest, (f'Read the sheet "{largest.name}" and not the much smaller {smaller}.',)


def _sheet(book: CalamineWorkbook, title: str) -> CalamineSheet:
    return book.get_sheet_by_name(title, load_merged_cells=False)


def _size(sheet: CalamineSheet) -> int:
    return sheet.height * sheet.width
