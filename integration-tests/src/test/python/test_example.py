"""Runs the example notebook, as NotebookTest asks."""

import os
import pathlib
import re
import unittest

import nbclient
import nbformat


class ExampleTest(unittest.TestCase):
    def test_run_all_finishes_with_the_last_frames(self):
        notebook = nbformat.read(pathlib.Path(__file__).parents[4] / "examples/orders.ipynb", 4)
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        for cell in cells:
            cell.source = cell.source.replace("pulsar://127.0.0.1:6650", os.environ["PULSAR_URL"])

        nbclient.NotebookClient(notebook, timeout=120).execute()

        _, live, bars, line, table = (cell.outputs for cell in cells)
        self.assertRegex(live[0].data["text/html"], r"rows \(last 1,000 shown\)")
        self.assertIn("Stopped after 8 s", live[1].text)
        bars = [output for output in bars if "data" in output]
        self.assertEqual(bars[0].data["image/svg+xml"].count("<rect"), 6)
        self.assertEqual(bars[1].data["text/html"].count("kettle"), 1)
        self.assertEqual(len(re.findall(r"h0L[\d. ]+L", line[0].data["image/svg+xml"])), 6)
        shown = "".join(output.data["text/html"] for output in table if "data" in output)
        self.assertRegex(shown, r'(?s)<progress value="1" max="1">.*>(\d+)</td><td[^>]*>\1</td>')
