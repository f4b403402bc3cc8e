"""Pictures, and the manual's page and notebook."""

import io
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

import faunarium

DOCS = Path(__file__).parents[2] / "docs"


def test_a_picture_has_the_worlds_proportions(herd):
    assert Image.open(io.BytesIO(herd.picture(400).data)).size == (400, 300)
    with pytest.raises(faunarium.InputError, match=r"\.png"):
        herd.picture().save("herd.gif")


def test_an_animation_leaves_the_run_where_it_is():
    run = faunarium.open("boids", seed=1)
    run.step(4)
    before = run.hash
    run.animation(2, 9, every=3, size=100).save("boids.gif")
    # Ticks 2, 5, 8 and 9.
    assert (Image.open("boids.gif").n_frames, run.tick, run.hash) == (4, 4, before)


@pytest.mark.filterwarnings("error::faunarium.ModelWarning")
def test_the_manuals_examples_run():
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)
    assert len(blocks) > 4
    exec("\n".join(blocks), {"__name__": "manual"})


def test_the_notebook_runs_and_shows_a_picture_an_animation_and_a_lua_line():
    notebook = nbformat.read(DOCS / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    assert any("image/png" in data and "<Run" in data["text/plain"] for data in shown)
    assert any("data:image/gif" in data.get("text/html", "") for data in shown)
    [error] = [output for output in outputs if output.output_type == "error"]
    assert "me.enrgy" in "".join(error.traceback)
