"""A chart that cannot be drawn gives a message, and ends nothing else."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace
from xml.etree import ElementTree

import psutil
import pytest

from bias_core.base.errors import InputError
from bias_core.base.paths import PACKAGE
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.figure import Figure
from bias_core.present.charts.rendering import Renderer
from bias_core.present.charts.scatter import Point, scatter_chart
from bias_core.results.explore.scales import Dot
from bias_core.ui import downloads

ENV = {"PYTHONPATH": str(PACKAGE.parent)}


def saying(text):
    return {"data": {"values": [{}]}, "mark": {"type": "text", "text": text}}


@pytest.fixture
def renderer():
    renderer = Renderer()
    yield renderer
    renderer.stop()


@pytest.mark.parametrize("code", ["0000", "0001", "001B", "D800", "FFFF"])
def test_characters_that_xml_forbids_are_spelled_out(code):
    word = f"Amt{chr(int(code, 16))}"
    for figure in (
        dot_chart([Dot(word, word, word, 0.1)], word, word),
        scatter_chart([Point(word, 0, 0)], word, word, word),
    ):
        assert list(ElementTree.fromstring(figure.svg()).itertext()).count(f"Amt<U+{code}>") == 3
        assert figure.image("png").startswith(b"\x89PNG")
        assert figure.data[0]["word"] == word  # A click still finds the entry.


def test_an_abort_is_a_message_and_the_next_chart_is_drawn(renderer):
    with pytest.raises(InputError, match="could not be drawn"):
        renderer.draw(saying("\x01"), "svg")
    assert b">next<" in renderer.draw(saying("next"), "svg")


def test_a_process_that_ended_between_charts_is_replaced(renderer):
    renderer.draw(saying("first"), "svg")
    renderer.process.kill()
    renderer.process.wait()
    assert b">next<" in renderer.draw(saying("next"), "svg")


def test_a_process_that_hangs_is_ended(renderer):
    renderer.draw(saying("first"), "svg")
    hanging = psutil.Process(renderer.process.pid)
    hanging.suspend()
    renderer.seconds = 0.3
    with pytest.raises(InputError, match=r"over 0\.3 seconds"):
        renderer.draw(saying("long " * 100_000), "svg")  # More than the pipe holds.
    assert not hanging.is_running()
    renderer.seconds = 60
    assert b">next<" in renderer.draw(saying("next"), "svg")


def test_threads_share_one_process_and_get_their_own_charts(renderer):
    def draw(number):
        return renderer.draw(saying(f"Wört {number}"), "svg").decode(), renderer.process.pid

    with ThreadPoolExecutor(6) as pool:
        images, processes = zip(*pool.map(draw, range(18)), strict=True)
    assert all(f">Wört {number}<" in image for number, image in enumerate(images))
    assert len(set(processes)) == 1


def test_a_script_needs_no_main_guard_and_leaves_no_process_even_if_it_dies(tmp_path):
    script = tmp_path / "plain.py"
    script.write_text(
        "import os\n"
        "from bias_core.present.charts.rendering import RENDERER\n"
        f"RENDERER.draw({saying('a')}, 'svg')\n"
        "print(RENDERER.process.pid, flush=True)\n"
        "input()\n"
        "os._exit(0)\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, script], env=os.environ | ENV, **pipes) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.communicate(b"\n")
    _, alive = psutil.wait_procs([worker], timeout=5)
    assert not alive or worker.status() == psutil.STATUS_ZOMBIE


def test_a_download_that_cannot_be_drawn_answers_with_the_reason(monkeypatch):
    offers = downloads._Offers("session")
    offers.files["chart.png"] = downloads._File(
        "chart.png",
        partial(Figure({"mark": "no such mark", "config": {}}, [], "Broken.").image, "png"),
        None,
    )
    monkeypatch.setitem(downloads._BY_TOKEN, offers.token, offers)
    monkeypatch.setattr(downloads, "is_connected", lambda session: True)
    request = SimpleNamespace(path_params={"token": offers.token, "slot": "chart.png"})
    response = downloads._serve(request)
    assert response.status_code == 500
    assert response.body.startswith(b"The chart could not be drawn: vl-convert says")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces ulimit -v")
def test_the_report_is_written_under_a_limit_on_address_space(tmp_path):
    report = tmp_path / "report.html"
    limited = ["sh", "-c", 'ulimit -c 0; ulimit -v 7000000; exec "$@"', "sh"]
    command = [*limited, sys.executable, "-m", "bias_core", "audit", "en", "-o", report]
    subprocess.run(command, env=os.environ | ENV | {"OPENBLAS_NUM_THREADS": "1"}, check=True)
    text = report.read_text(encoding="utf-8")
    assert "The chart could not be drawn" in text and "the limit here is 7.2 GB" in text
    assert "Before and after" in text
