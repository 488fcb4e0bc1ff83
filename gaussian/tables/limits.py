"""The largest input that is read, chosen so that a 50 MB upload fits a small host."""

from gaussian.core.errors import GaussianError

MB = 2**20
MAX_FILE_BYTES = 200 * MB
MAX_COLUMNS = 2_000
MAX_LINE_BYTES = 1_000_000
MAX_UNPACKED_BYTES = 250 * MB
MAX_SHEET_CELLS = 4_000_000
MAX_WORKBOOK_MEMORY = 400 * MB
MAX_WORKBOOK_SECONDS = 60
MAX_CELLS_PER_50_MB = 27_000_000


def check_file(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise GaussianError(
            f"The file has {size / MB:,.0f} MB, over the limit of {MAX_FILE_BYTES // MB} MB: "
            "keep fewer rows or columns, or stream it as text."
        )


def check_line(length: int) -> None:
    if length > MAX_LINE_BYTES:
        raise GaussianError(
            f"A line is over the limit of {MAX_LINE_BYTES:,} bytes: "
            f"keep one case in each row, and at most {MAX_COLUMNS:,} columns."
        )


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise GaussianError(
            f"The table has {count:,} columns, over the limit of {MAX_COLUMNS:,}: "
            "keep one variable in each column and one case in each row."
        )


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise GaussianError(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // MB} MB: "
            "save the table as CSV."
        )


def most_cells(file_size: int) -> int:
    """A filled cell takes two bytes of text, so only a mostly empty table gets this far."""
    return int(MAX_CELLS_PER_50_MB * max(1, file_size / (50 * MB)))


def check_cells(count: int, file_size: int) -> None:
    if count > (limit := most_cells(file_size)):
        raise GaussianError(
            f"The table has more than the limit of {limit:,} cells, empty ones included: "
            "keep fewer rows or columns."
        )
