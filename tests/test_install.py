"""The Makefile's choice of Python, and the limits on dependencies."""

import os
import shutil
import subprocess
import sys
import tomllib

import pytest
import streamlit
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from bias_core.base.paths import APP_ROOT
from bias_core.base.reading import decode


@pytest.fixture
def make(tmp_path):
    """Print what make would do on a machine that has only the given Pythons."""
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(APP_ROOT / name, tmp_path)

    def make(pythons, *arguments):
        for name, minor in pythons.items():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            pretend = f"import sys; sys.version_info = (3, {minor}, 0)"
            path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{pretend}; $2"\n')
            path.chmod(0o755)
        done = subprocess.run(
            [shutil.which("make"), "--dry-run", *arguments],
            cwd=tmp_path,
            env={"PATH": os.fspath(tmp_path)},
            capture_output=True,
            text=True,
        )
        return done.stdout + done.stderr

    return make


@pytest.mark.parametrize("minor", range(10, 16))
def test_make_and_pip_accept_the_same_pythons(make, minor):
    project = tomllib.loads((APP_ROOT / "pyproject.toml").read_text())["project"]
    said, suitable = make({"python3": minor}), minor in (11, 12, 13)
    assert (f"3.{minor}" in SpecifierSet(project["requires-python"])) == suitable
    assert ("pip install" in said, "needs Python 3.11" in said) == (suitable, not suitable)


def test_make_passes_over_a_python_that_is_too_new(make):
    assert "python3.12 -m venv" in make({"python3": 14, "python3.12": 12})


def test_make_names_an_environment_left_by_such_a_python(make, tmp_path):
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "pyvenv.cfg").touch()
    assert "delete .venv" in make({"python3": 12, ".venv/bin/python": 14})


def test_make_uses_windows_folders_there(make):
    said = make({"python": 12}, "OS=Windows_NT", "run", "test", "lint", "benchmark")
    assert ".venv/Scripts/python" in said
    assert "/bin/" not in said


def allowed(name):
    lines = (APP_ROOT / "requirements.txt").read_text().splitlines()
    listed = [Requirement(line) for line in lines if not line.startswith("#")]
    return next(one.specifier for one in listed if one.name == name)


def test_no_streamlit_is_allowed_beyond_the_one_under_test():
    tested = Version(streamlit.__version__)
    assert tested in allowed("streamlit")
    assert f"{tested.major}.{tested.minor + 1}" not in allowed("streamlit")


def test_beautifulsoup_must_read_an_empty_file_as_empty():
    assert decode(b"") == ""
    assert "4.13.4" not in allowed("beautifulsoup4")  # Up to there it gives the word b''.
