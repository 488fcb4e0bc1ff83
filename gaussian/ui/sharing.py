"""The Share dialog: a link, its QR code, an embed snippet and the model file."""

import html
from contextlib import suppress
from dataclasses import replace

import segno
import streamlit as st

from gaussian import GaussianError, share
from gaussian.core.words import listing
from gaussian.fit import Fit
from gaussian.ui import address, blocks, state
from gaussian.ui.text import plain


@st.dialog("Share this view", width="medium")
def dialog() -> None:
    view = address.shareable(state.current())
    st.markdown(_contents(view))
    link_tab, code_tab, embed_tab, file_tab = st.tabs(["Link", "QR code", "Embed", "Model file"])
    try:
        link = f"{st.context.url or ''}?{address.VIEW}={share.to_token(view)}"
    except GaussianError as error:
        for tab in link_tab, code_tab, embed_tab:
            tab.info(plain(error))
        with link_tab:
            _download(view, key="instead-of-link")
    else:
        with link_tab.container(key="share-link"):
            blocks.copyable(link)
        with code_tab:
            _qr_code(link)
        source = html.escape(f"{link}&embed=true")
        frame = (
            f'<iframe src="{source}" title="Gaussian Workbench" width="100%" height="760"></iframe>'
        )
        with embed_tab:
            blocks.copyable(frame)
    with file_tab:
        _download(view, key="model-file")
        _open_file()


def _contents(view: share.View) -> str:
    of_fit = " the counts of its rows, its verdict," if isinstance(view.source, Fit) else ""
    told = (
        f"The link and the file hold the model **{plain(view.name)}**: its variables' names "
        f"({plain(listing(view.model.names))}), means and covariance,{of_fit} and your settings."
    )
    if view.private:
        told += " **These come from your upload**, and anyone with the link can read them."
    elif state.visitor().has_upload:
        told += " They hold nothing from your upload, whose fit is not the current model."
    return f"{told} They never hold the rows of an upload."


def _qr_code(link: str) -> None:
    with suppress(segno.DataOverflowError):
        code = segno.make_qr(link, error="L")
        st.image(code.png_data_uri(scale=12), width=520, alt="QR code of the link")
        return
    st.info("This link is too long for a QR code. Send the link itself, or the model file.")


def _download(view: share.View, key: str) -> None:
    st.download_button(
        "Download the model file",
        lambda: share.dumps(view),
        "gaussian-model.json",
        "application/json",
        key=key,
        on_click="ignore",
        icon=":material/download:",
    )


def _open_file() -> None:
    upload = st.file_uploader("Open a model file", max_upload_size=share.MAX_FILE_BYTES // 10**6)
    if upload is None:
        return
    try:
        opened = address.shareable(share.load_view(upload.getvalue()))
    except GaussianError as error:
        st.error(plain(error))
        return
    # A file is an upload too, so it stays out of the address until it is shared.
    kept = {k: v for k, v in state.current().controls.items() if k.startswith(state.UPLOAD)}
    state.show(replace(opened, controls={**opened.controls, **kept}, private=True))
    st.rerun()
