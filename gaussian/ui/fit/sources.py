"""Where the rows come from: an upload, a paste, an example or a simulation."""

from dataclasses import dataclass, field
from functools import cache

import pandas as pd
import streamlit as st

from gaussian import Gaussian, GaussianError, analysis, share, tables
from gaussian.examples import EXAMPLES
from gaussian.tables import Table
from gaussian.ui import inputs, panels, state
from gaussian.ui.fit import uploads
from gaussian.ui.fit.memory import remembered
from gaussian.ui.fit.uploads import Upload
from gaussian.ui.text import plain

PASTED = "pasted.txt"
TAB, _SOURCE = "fit.tab", "fit.source"
_TRUTH, _PRIVATE_TRUTH = "fit.truth", f"{state.UPLOAD}.truth"
_MOST_SIMULATED_CELLS = 1_000_000
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 200


@dataclass(frozen=True)
class Data:
    """A table and where it came from. ``scope`` starts the keys of its controls."""

    table: Table
    name: str
    origin: str
    scope: str
    code: str  # Python that imports ``analysis`` and sets ``table``
    about: str = ""
    upload: Upload | None = None
    truth: Gaussian | None = None
    limits: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)

    @property
    def private(self) -> bool:
        return self.scope.startswith(state.UPLOAD)

    def key(self, control: str) -> str:
        return f"{self.scope}.{control}"


def choose() -> Data:
    uploads.uploader(
        "Upload a table",
        "fit-file",
        _receive,
        help="CSV or other text, Excel, ODS or Parquet. It stays in this server's memory while "
        "the page is open, and is never stored or put in a link.",
    )
    upload = _accepted()
    titles = {upload.scope: f"Yours: {upload.name}"} if upload else {}
    titles |= {name: f"Example: {example.title}" for name, example in EXAMPLES.items()}
    titles["simulated"] = "Rows simulated from the current model"
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        source = inputs.select("Data", _SOURCE, list(titles), format_func=titles.get)
        _paste()
    if upload and source == upload.scope:
        return _uploaded(upload)
    return _simulated() if source == "simulated" else _example(source)


def refusal() -> None:
    """Why the newest file was not read, and the settings that might read it."""
    if (refused := st.session_state.get("fit:arrived")) is None:
        return
    st.error(f"{plain(refused.name)} was not read. {plain(refused.error)}", icon=":material/error:")
    with st.container(horizontal=True):
        with st.popover("Read it differently", size="small"):
            uploads.settings(refused)
        st.button("Dismiss", on_click=st.session_state.pop, args=["fit:arrived"], size="small")


def preview(data: Data) -> None:
    """The table as it was read."""
    table = data.table
    st.markdown("  \n".join(map(plain, [*table.notes, data.about])))
    if data.upload:
        uploads.settings(data.upload)
    first = table.frame(_PREVIEW_ROWS).iloc[:, :_PREVIEW_COLUMNS]
    exact = {
        str(name): st.column_config.NumberColumn(format="%.15g")
        for name in first.select_dtypes(float)
    }
    lines = pd.Index(table.lines[:_PREVIEW_ROWS])
    st.dataframe(first.set_axis(lines), column_config=exact, placeholder="", height=380)
    st.caption(
        f"{len(first):,} of {len(table.lines):,} rows and {first.shape[1]:,} of "
        f"{len(table.columns):,} columns. On the left is each row's line in the file."
    )


def _receive(upload: Upload) -> None:
    st.session_state["fit:arrived"] = upload


def _accepted() -> Upload | None:
    """A new file replaces the last one only once it has been read."""
    if arrived := st.session_state.get("fit:arrived"):
        arrived.refresh()
        if arrived.table:
            st.session_state["fit:upload"] = st.session_state.pop("fit:arrived")
            state.visitor().has_upload = True
            state.put(_SOURCE, None)
            state.put(TAB, None)
    upload: Upload | None = st.session_state.get("fit:upload")
    return upload


def _paste() -> None:
    def take() -> None:
        _receive(uploads.new(PASTED, st.session_state["fit-paste"].encode(errors="replace")))

    # A new key closes it, so that it does not hide the result.
    popover = st.popover("Paste", key=f"fit-pasting-{uploads.count()}", on_change="rerun")
    with popover, st.form("paste", clear_on_submit=True, border=False):
        st.text_area(
            "Cells copied from a spreadsheet, or text", key="fit-paste", height=200, width=420
        )
        st.form_submit_button("Read this", on_click=take, type="primary")


def _uploaded(upload: Upload) -> Data:
    upload.refresh()
    uploads.sheets(upload)
    if upload.error:
        st.error(f"{plain(upload.error)} The table stays as it was read before.")
    table = upload.table
    assert table, "an upload is accepted only once it has been read"
    st.caption(plain(table.summary))
    keywords = "".join(f", {name}={value!r}" for name, value in upload.keywords.items())
    code = (
        f"from gaussian import analysis, tables\n\ntable = tables.read({upload.name!r}{keywords})"
    )
    scope = f"{upload.scope}:{table.settings.sheet}"
    return Data(table, upload.name, "fitted to your upload", scope, code, upload=upload)


def _example(name: str) -> Data:
    example = EXAMPLES[name]
    code = (
        "from gaussian import analysis, tables\nfrom gaussian.examples import EXAMPLES\n\n"
        f"table = tables.read(EXAMPLES[{name!r}].path)"
    )
    st.caption(example.lesson)
    title, about = example.title.partition(" (")[0], example.credit
    table, scope = _example_table(name), f"fit.{name}"
    return Data(table, title, "fitted to an example", scope, code, about, limits=example.limits)


@cache
def _example_table(name: str) -> Table:
    return tables.read(EXAMPLES[name].path)


def _simulated() -> Data:
    truth = _truth()
    with st.container(horizontal=True, wrap=False):
        most = _MOST_SIMULATED_CELLS // max(truth.dim, 10)
        n = int(inputs.number("Rows", "fit.rows", 200, 2, most))
        seed = int(inputs.number("Seed", "fit.seed", 0, 0, 2**32))
    if truth != state.current().model:
        st.button("Simulate from the current model instead", on_click=_freeze, size="small")
    table = remembered(
        "simulated", (truth, n, seed), lambda: analysis.simulated_table(truth, n, seed)
    )
    code = (
        f"from gaussian import Gaussian, analysis\n\n{panels.model_code(truth, 'truth')}\n"
        f"table = analysis.simulated_table(truth, n={n}, seed={seed})"
    )
    scope = f"{state.UPLOAD if state.get(_PRIVATE_TRUTH) else 'fit'}.simulated"
    return Data(table, "Simulated rows", "fitted to a simulation", scope, code, truth=truth)


def _truth() -> Gaussian:
    """The model as it was when the simulation began, so that adopting the fit changes no row."""
    try:
        kept = share.load_view(state.text(_PRIVATE_TRUTH) or state.text(_TRUTH))
    except GaussianError:
        _freeze()
        return state.current().model
    return kept.model


def _freeze() -> None:
    view = state.current()
    state.put(_TRUTH if view.private else _PRIVATE_TRUTH, None)
    state.put(_PRIVATE_TRUTH if view.private else _TRUTH, share.dumps(view.model))
