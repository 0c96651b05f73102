"""The example notebook, as it is installed, in a real kernel."""

from pathlib import Path

import nbclient
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

import grainpack


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(grainpack.DATA_DIR.parent / "examples/packed_tube.ipynb", 4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in cells)

    # With no kernels to choose from, it takes this interpreter, and not one that the user added.
    kernel = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport="ipc", ip="kernel"
    )
    nbclient.NotebookClient(notebook, kernel, timeout=120).execute(cleanup_kc=True)

    outputs = [output for cell in cells for output in cell.outputs]
    shown = [one.data["text/plain"] for one in outputs if "image/png" in one.get("data", {})]
    for start in "<grainpack.Packing of 600 spheres", "<grainpack.Picture", "<Figure":
        assert any(text.startswith(start) for text in shown)
    printed = "".join(one.text for one in outputs if one.output_type == "stream")
    assert "jam near a solid fraction of 0.5" in printed
    assert "Warning" not in printed
    assert len(grainpack.load("tube.data")) == 600
    assert Path("tube.lammps.in").exists()
