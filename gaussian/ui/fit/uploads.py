"""A visitor's files. They live in that visitor's session alone, never in a shared cache."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gaussian import GaussianError, tables
from gaussian.tables import Table
from gaussian.ui import inputs, state
from gaussian.ui.text import plain

_AUTO = "Automatic"
_ENCODINGS = (
    *("utf-8", "utf-16", "cp1252", "latin-1", "mac-roman", "cp850"),
    *("cp1250", "cp1251", "cp1253", "cp1254", "shift_jis", "gb18030", "big5", "euc-kr"),
)
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
_MARKS = {".": "Point (1.5)", ",": "Comma (1,5)"}
_MOST_ASKED = 3
_ROWS_PER_MB = 170_000  # of the upload limit; a row takes far more memory than "1,2" does


@dataclass
class Upload:
    """Bytes, and the last table that they gave. ``scope`` starts the keys of its controls."""

    name: str
    raw: bytes
    scope: str
    table: Table | None = None
    keywords: dict[str, Any] = field(default_factory=dict)  # those that gave ``table``
    error: str | None = None
    _tried: dict[str, Any] | None = None

    def refresh(self) -> None:
        """Read again if a setting or an answer has changed. A failure keeps the last table."""
        keywords = self._wanted()
        if keywords == self._tried:
            return
        try:
            with st.spinner("Reading the table", show_time=True):
                self.table = _within_limit(tables.read(self.raw, **keywords))
                self.keywords, self.error, self._tried = keywords, None, keywords
        except GaussianError as error:
            self.error, self._tried = str(error), keywords

    @property
    def answers_key(self) -> str:
        """Answers belong to the columns that one choice of settings gives."""
        return f"{self.scope}.answers:{self._settings()}"

    def _settings(self) -> dict[str, Any]:
        found = {name: state.get(f"{self.scope}.{name}") for name in vars(tables.Settings())}
        if found["header"] is not None:
            found["header"] = int(found["header"])
        return {name: value for name, value in found.items() if value not in (None, _AUTO)}

    def _wanted(self) -> dict[str, Any]:
        answers = state.get(self.answers_key)
        return self._settings() | ({"answers": answers} if answers else {})


def count() -> int:
    """How many tables this visitor has sent."""
    return int(st.session_state.get("fit:uploads", 0))


def new(name: str, raw: bytes) -> Upload:
    st.session_state["fit:uploads"] = count() + 1
    return Upload(name, raw, f"{state.UPLOAD}{count()}")


def uploader(label: str, key: str, receive: Callable[[Upload], object], **more: Any) -> None:
    """The widget is emptied after each file, so that it never names one that the server lacks."""
    widget = f"{key}-{count()}"

    def take() -> None:
        if (file := st.session_state[widget]) is None:
            return
        receive(new(file.name, file.getvalue()))
        context = get_script_run_ctx()  # Streamlit would keep every file until the visit ends
        if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    st.file_uploader(label, key=widget, on_change=take, **more)


def settings(upload: Upload) -> None:
    """The overrides, for a file that was not read as its owner meant."""
    scope, table = upload.scope, upload.table
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table is None or table.settings.encoding:
            inputs.select("Encoding", f"{scope}.encoding", [_AUTO, *_ENCODINGS], width=150)
            _named("Separator", f"{scope}.separator", _SEPARATORS)
        _named("Decimal mark", f"{scope}.decimal", _MARKS)
        about = "The line of the file that holds the column names, or 0 if there are none."
        key = f"{scope}.header"
        inputs.number("Header line", key, None, 0, 1e9, placeholder=_AUTO, help=about, width=150)
        if state.get(upload.answers_key):
            st.button(
                "Take back my answers",
                on_click=state.apply,
                args=[{upload.answers_key: None}],
                key=f"{scope}:again",
            )


def sheets(upload: Upload) -> None:
    if upload.table and len(upload.table.sheets) > 1:
        table = upload.table
        inputs.select("Sheet", f"{upload.scope}.sheet", table.sheets, table.settings.sheet)


def questions(upload: Upload, answered: Callable[[str], dict[str, Any]] = lambda _: {}) -> None:
    """A button for each answer. ``answered`` gives other controls to set with a column's answer."""

    def answer(column: str, choice: str) -> None:
        answers = {**(state.get(upload.answers_key) or {}), column: choice}
        state.apply({upload.answers_key: answers} | answered(column))

    open_ones = upload.table.questions if upload.table else ()
    for question in open_ones[:_MOST_ASKED]:
        with st.container(border=True, gap="xsmall"):
            st.markdown(f":material/help: {plain(question.text)}")
            with st.container(horizontal=True, gap="xsmall"):
                for choice, label in question.choices.items():
                    key, both = (
                        f"{upload.scope}:{choice}:{question.column}",
                        [question.column, choice],
                    )
                    st.button(plain(label), key, on_click=answer, args=both, size="small")
    if len(open_ones) > _MOST_ASKED:
        st.caption(f"{len(open_ones) - _MOST_ASKED:,} more columns wait for an answer after these.")


def _within_limit(table: Table) -> Table:
    if len(table.lines) > (most := _ROWS_PER_MB * st.get_option("server.maxUploadSize")):
        raise GaussianError(
            f"The table has {len(table.lines):,} rows, over the limit of {most:,} for an upload: "
            "keep fewer, or fit it with the command."
        )
    return table


def _named(label: str, key: str, names: dict[str, str]) -> None:
    inputs.select(label, key, [_AUTO, *names], format_func=lambda v: names.get(v, v), width=150)
