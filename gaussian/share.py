"""Model files and links. A file is JSON, and a link's token is the same JSON, compressed.

Both may come from anyone, so reading them is bounded and ends in a model or a GaussianError.

>>> g = Gaussian([1, 2], [[1, 0.5], [0.5, 2]], names=["a", "b"])
>>> loads(dumps(g)) == g
True
"""

import base64
import bz2
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gaussian.core.arrays import Array
from gaussian.core.errors import GaussianError
from gaussian.core.normal import Gaussian
from gaussian.fit import Fit

T = TypeVar("T")

FORMAT = "gaussian-workbench"
VERSION = 1
MAX_VARIABLES = 200
MAX_FILE_BYTES = 5_000_000
MAX_TOKEN = 7_800  # proxies commonly stop at 8,000 characters, and the address needs some
_MAX_UNPACKED = 200_000
_FIT_FIELDS: dict[str, type[Any]] = {
    "n": int,
    "log_likelihood": float,
    "converged": bool,
    "notes": list,
    "method": str,
    "complete": int,
    "observed": list,
    "mean_n": list,
    "cov_n": list,
}


class Judgement(NamedTuple):
    """What a fit keeps of its verdict."""

    grade: str
    headline: str


@dataclass(frozen=True, eq=False)
class View:
    """A model, and what the app shows around it."""

    source: Gaussian | Fit
    name: str = "Unnamed model"
    origin: str = "model file"
    verdict: Judgement | None = None
    controls: Mapping[str, Any] = field(default_factory=dict)
    private: bool = False  # comes from an upload; not written to files or links

    @property
    def model(self) -> Gaussian:
        return self.source.model if isinstance(self.source, Fit) else self.source


def dumps(source: Gaussian | Fit | View) -> str:
    """The model file, which gives back every number to the last bit."""
    sections = _document(source if isinstance(source, View) else View(source))
    lines = [f'"{name}": {_compact(section)}' for name, section in sections.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def loads(text: str | bytes) -> Gaussian | Fit:
    """The model, or the fit, in a model file."""
    return load_view(text).source


def load_view(text: str | bytes) -> View:
    if len(text) > MAX_FILE_BYTES:
        raise GaussianError(f"A model file has at most {MAX_FILE_BYTES // 10**6} MB.")
    return _parse(text, "model file")


def to_token(view: View) -> str:
    """The part of a link that holds the view."""
    text = _compact(_document(view)).encode()
    if len(text) <= _MAX_UNPACKED:
        # bzip2 packs digits an eighth tighter than gzip does, and its checksum reveals any damage.
        token = f"{VERSION}.{_url_safe(bz2.compress(text, 1))}"
        if len(token) <= MAX_TOKEN:
            return token
    raise GaussianError("This model is too large for a link. Send the model file instead.")


def from_token(token: str) -> View:
    if len(token) > MAX_TOKEN:
        raise GaussianError("This link is too long to be one of ours. Ask for the model file.")
    version, _, packed = token.partition(".")
    _require_known(int(version) if version.isdecimal() and len(version) < 5 else None, "link")
    unpacker = bz2.BZ2Decompressor()
    broken = GaussianError(
        "This link is cut short or damaged. Copy all of it, or ask for it again."
    )
    try:
        text = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), _MAX_UNPACKED + 1)
    except (ValueError, OSError):
        raise broken from None
    if len(text) > _MAX_UNPACKED:
        raise GaussianError("This link unpacks to more than any view holds, so it was not opened.")
    if not unpacker.eof:
        raise broken
    return _parse(text, "link")


def _url_safe(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def _document(view: View) -> dict[str, Any]:
    model = view.model
    _require_size(model.dim)
    arrays = {
        key: _lower(array) if array.ndim == 2 else array.tolist()
        for key, array in model.definition.items()
    }
    document = {
        "format": FORMAT,
        "version": VERSION,
        "model": {"names": model.names, "mean": model.mean.tolist(), **arrays},
        "view": {
            "name": view.name,
            "origin": view.origin,
            "verdict": view.verdict and view.verdict._asdict(),
            "controls": view.controls,
        },
    }
    return document | ({"fit": _fit_section(view.source)} if isinstance(view.source, Fit) else {})


def _parse(text: str | bytes, what: str) -> View:
    try:
        document = json.loads(text)
        _compact(document).encode()  # refuses NaN, infinity and halves of characters
    except (ValueError, RecursionError):
        raise GaussianError(f"This {what} is cut short or damaged: it is not JSON.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise GaussianError(f"This is not a Gaussian Workbench {what}.")
    _require_known(document.get("version"), what)
    try:
        return _view(document)
    except (ValueError, OverflowError) as error:
        raise GaussianError(f"This {what} is damaged. {error}") from None


def _view(document: dict[str, Any]) -> View:
    model = _model(_field(document, "model", dict))
    source = _fit(model, _field(document, "fit", dict)) if "fit" in document else model
    if "view" not in document:
        return View(source)
    view = _field(document, "view", dict)
    verdict = None
    if view.get("verdict") is not None:
        judged = _field(view, "verdict", dict)
        verdict = Judgement(_field(judged, "grade", str), _field(judged, "headline", str))
    if not _is_shallow(controls := _field(view, "controls", dict), depth=5):
        raise GaussianError("Its controls are nested too deeply.")
    return View(source, _field(view, "name", str), _field(view, "origin", str), verdict, controls)


def _model(section: dict[str, Any]) -> Gaussian:
    names, mean = _list(section, "names", str), _list(section, "mean", int, float)
    _require_size(len(names))
    with np.errstate(over="ignore", invalid="ignore"):  # what overflows is refused as not finite
        if "cov" in section:
            return Gaussian(mean, _symmetric(section, "cov", len(names)), names)
        resolution = _list(section, "resolution", int, float) if "resolution" in section else None
        factor = _from_lower(section, "factor", len(names), square=False)
        return Gaussian.from_factor(mean, factor, names, resolution)


def _fit_section(fitted: Fit) -> dict[str, Any]:
    section = {key: np.asarray(getattr(fitted, key)).tolist() for key in _FIT_FIELDS}
    if fitted.cov_n is not None:
        section["cov_n"] = _lower(fitted.cov_n)
    return {key: value for key, value in section.items() if value is not None}


def _fit(model: Gaussian, section: dict[str, Any]) -> Fit:
    found = {key: _field(section, key, kind) for key, kind in _FIT_FIELDS.items() if key in section}
    if "notes" in found:
        _list(found, "notes", str)
    if "cov_n" in found:
        found["cov_n"] = _symmetric(found, "cov_n", model.dim)
    _field(section, "n", int)  # the one field without a default
    return Fit(model, **found)


def _lower(matrix: NDArray[Any]) -> list[list[float]]:
    return [row[: i + 1] for i, row in enumerate(matrix.tolist())]


def _symmetric(section: dict[str, Any], key: str, size: int) -> Array:
    lower = _from_lower(section, key, size, square=True)
    return np.where(np.tri(size), lower, lower.T)


def _from_lower(section: dict[str, Any], key: str, size: int, square: bool) -> Array:
    rows = [_list({key: row}, key, int, float) for row in _list(section, key, list)]
    width = size if square or not rows else min(len(rows[-1]), size)
    if [len(row) for row in rows] != [min(i + 1, width) for i in range(size)]:
        raise GaussianError(f"Its {key!r} is not a lower triangle with {size} rows.")
    return np.array([row + [0] * (width - len(row)) for row in rows], dtype=float)


def _field(section: dict[str, Any], key: str, kind: type[T]) -> T:
    value = section.get(key)
    if type(value) is not kind:
        raise GaussianError(f"Its {key!r} is missing or of the wrong kind.")
    return value


def _list(section: dict[str, Any], key: str, *kinds: type) -> list[Any]:
    if any(type(item) not in kinds for item in _field(section, key, list)):
        raise GaussianError(f"Its {key!r} holds something of the wrong kind.")
    return _field(section, key, list)


def _is_shallow(value: Any, depth: int) -> bool:
    if not isinstance(value, list | dict):
        return True
    items = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_is_shallow(item, depth - 1) for item in items)


def _require_known(version: Any, what: str) -> None:
    if type(version) is not int or version < 1:
        raise GaussianError(f"This {what} is cut short or damaged: it has no version.")
    if version > VERSION:
        raise GaussianError(
            f"This {what} comes from a newer version of Gaussian Workbench (format {version}, "
            f"where this one reads up to {VERSION}). Update it to open the {what}."
        )


def _require_size(dim: int) -> None:
    if not 1 <= dim <= MAX_VARIABLES:
        raise GaussianError(f"A shared model has 1 to {MAX_VARIABLES} variables, not {dim}.")
