"""The floor: the dashboard's imports, a slider and its chart, and no work."""

import json
import os
from pathlib import Path

import pyarrow as pa
import streamlit as st

import app  # noqa: F401


@st.cache_resource
def chart() -> dict[str, list[dict[str, float]]]:
    """Return the spec and data that the benchmark has saved."""
    return dict(json.loads(Path(os.environ["FLOOR_CHART"]).read_text()))


def page() -> None:
    """Draw the page."""
    st.title("Floor")
    strength = st.slider("Strength", 0.0, 1.0, 1.0)
    data = [dot | {"value": dot["value"] * strength} for dot in chart()["data"]]
    st.vega_lite_chart(pa.Table.from_pylist(data), dict(chart()["spec"]), key="chart")  # type: ignore[arg-type]


page()
