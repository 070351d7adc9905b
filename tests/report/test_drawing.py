import subprocess
import sys

CHECK = """
import matplotlib
matplotlib.rcParams.update({"font.size": 31, "axes.grid": False})
before = matplotlib.rcParams.copy()
from earlyrev.report import case, drawing, page, plots
mine = drawing.draw(plots.bell, None)
assert dict.items(matplotlib.rcParams) == dict.items(before), "the settings changed"
matplotlib.rcdefaults()
assert drawing.draw(plots.bell, None) == mine, "the reader's settings changed the figure"
"""


def test_importing_and_drawing_leave_the_readers_settings_alone():
    done = subprocess.run([sys.executable, "-c", CHECK], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
