"""What runs and sweeps found, as DataFrames, figures and folders."""

import base64
import html
import io
import json
import os
import pathlib
import tempfile
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _native
from ._data import Path

if TYPE_CHECKING:
    from pandas import DataFrame

_Found = TypeVar("_Found", _native.Run, _native.Sweep)
_TEXT = ("algorithm", "versus", "kind", "case", "status", "standing", "folder")


class Figure:
    """A drawn figure. A notebook shows it."""

    def __init__(self, figure: _native.Figure) -> None:
        self._figure = figure

    def save(self, path: Path) -> None:
        """Writes it as PDF, SVG or PNG, by the file's extension."""
        self._figure.save(path)

    def _repr_svg_(self) -> str:
        return self._figure.svg()

    def _repr_png_(self) -> bytes:
        return self._figure.png()


class _Illustrated(Generic[_Found]):
    def __init__(self, found: _Found) -> None:
        self._found: _Found = found

    def save(self, folder: Path, *, figures: bool = True) -> pathlib.Path | None:
        """Writes the folder that the command would.

        If it held other results, they move to a subfolder, which is returned.
        """
        earlier = self._found.save(folder, figures)
        return None if earlier is None else pathlib.Path(earlier)

    @property
    def figures(self) -> list[str]:
        """The names of the figures, the main one first."""
        return self._found.figure_names()

    def figure(self, name: str | None = None) -> Figure:
        """One of `figures`, by default the first."""
        return Figure(self._found.figure(name))

    @property
    def warnings(self) -> list[str]:
        """What the command would warn of."""
        return list(dict.fromkeys(self._found.warnings()))

    @cached_property
    def _facts(self) -> Any:
        return json.loads(self._found.facts())

    @cached_property
    def _tables(self) -> dict[str, bytes]:
        return self._found.tables()

    def _table(self, stem: str) -> "DataFrame":
        return _read_csv(self._tables[stem])

    def __repr__(self) -> str:
        return self._found.text()

    def _repr_html_(self) -> str:
        table = f"<pre>{html.escape(repr(self))}</pre>"
        if not self.figures:
            return table
        # As an image, it shares no ids with other figures on the page.
        picture = base64.b64encode(self.figure()._repr_svg_().encode()).decode()
        return f'<img alt="The main figure" src="data:image/svg+xml;base64,{picture}">{table}'


class Results(_Illustrated[_native.Run]):
    """What `run` found. It prints as the command's table, and a notebook shows its figure."""

    @cached_property
    def curves(self) -> "DataFrame":
        """curves.csv: a row for each repeat, tick and algorithm."""
        return self._table("curves")

    @cached_property
    def summary(self) -> "DataFrame":
        """summary.csv: medians and quartiles over the repeats, for each tick and algorithm."""
        return self._table("summary")

    @cached_property
    def tuning(self) -> "DataFrame":
        """tuning.csv: each candidate that was tried, with its score."""
        return _read_csv(self._tables.get("tuning", b"algorithm,score,chosen\n"))

    @cached_property
    def scores(self) -> "DataFrame":
        """A row for each algorithm: its settings, median scores, and paired ratio to `versus`."""
        import pandas as pd

        return pd.DataFrame(map(_flat, self._facts["scores"])).set_index("algorithm")

    @cached_property
    def checks(self) -> "DataFrame":
        """The verdict of each of the config's checks. A folder does not store them."""
        return _verdicts(self._facts["checks"], [])

    @property
    def record(self) -> dict[str, Any]:
        """run.json: the resolved config, the data's description and the chosen settings."""
        return dict(self._facts["record"])

    def ratio(self, algorithm: str, versus: str, measure: str | None = None) -> dict[str, Any]:
        """One algorithm's score over another's on the same streams, by default by the lead measure.

        It has the `ratio`, its 95% `ratio_low` and `ratio_high`, the `wins` and the `standing`.
        """
        return _paired(json.loads(self._found.ratio(algorithm, versus, measure)))


class SweepResults(_Illustrated[_native.Sweep]):
    """What `sweep` found. It prints as the command's tables, and a notebook shows its figure."""

    def __init__(
        self, found: _native.Sweep, scratch: tempfile.TemporaryDirectory[str] | None = None
    ) -> None:
        super().__init__(found)
        self._scratch = scratch

    @cached_property
    def table(self) -> "DataFrame":
        """sweep.csv: a row for each cell and algorithm."""
        return self._table("sweep")

    @cached_property
    def runs(self) -> list[Results]:
        """Each cell's results, in the order of `table`."""
        return [Results(run) for run in self._found.runs()]

    @cached_property
    def curves(self) -> "DataFrame":
        """All cells' curves, after a column for each swept key."""
        import pandas as pd

        values = self.table.drop_duplicates("cell")[self._facts["keys"]]
        curves = pd.concat([run.curves for run in self.runs], keys=values.index)
        values = values.loc[curves.index.get_level_values(0)]
        return pd.concat([it.reset_index(drop=True) for it in (values, curves)], axis=1)

    @cached_property
    def checks(self) -> "DataFrame":
        """The verdict of each check in each cell. A folder does not store them."""
        cells = self._facts["cells"]
        rows = [cell["values"] | verdict for cell in cells for verdict in cell["checks"]]
        return _verdicts(rows, self._facts["keys"])

    @property
    def computed(self) -> int:
        """How many cells were run, and not found finished."""
        return self._found.computed


def load(folder: Path) -> Results | SweepResults:
    """Reads the folder of a run or of a sweep, whether Python or the command wrote it."""
    if os.path.exists(os.path.join(folder, "sweep.json")):
        return SweepResults(_native.Sweep.load(folder))
    return Results(_native.Run.load(folder))


def _read_csv(content: bytes) -> "DataFrame":
    import pandas as pd

    # Later releases read floats exactly by themselves.
    is_early = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    return pd.read_csv(
        io.BytesIO(content),
        dtype=dict.fromkeys(_TEXT, str),
        keep_default_na=False,
        na_values=["", "NaN"],
        low_memory=False,
        **({"float_precision": "round_trip"} if is_early else {}),
    )


def _flat(card: dict[str, Any]) -> dict[str, Any]:
    """A scorecard under the names of sweep.csv."""
    row = {"algorithm": card["label"]}
    for key, value in card.items():
        if key == "paired":
            row |= _paired(value) if value else {}
        elif key == "chosen":
            row |= value
        elif isinstance(value, dict):
            row |= {key: value["median"], f"{key}_q1": value["q1"], f"{key}_q3": value["q3"]}
        elif key != "label" and value is not None:
            row[key] = value
    return row


def _paired(paired: dict[str, Any]) -> dict[str, Any]:
    # JSON has no infinity.
    low, high = (float("inf") if end is None else end for end in paired["interval"])
    ends = {"ratio": paired["ratio"], "ratio_low": low, "ratio_high": high}
    return ends | {key: paired[key] for key in ("wins", "standing")}


def _verdicts(rows: list[dict[str, Any]], keys: list[str]) -> "DataFrame":
    import pandas as pd

    names = ["algorithm", "versus", "measure", "at_least", "at_most", "passed", "message"]
    return pd.DataFrame(rows, columns=keys + names)
