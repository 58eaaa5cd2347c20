import subprocess
import sys
from pathlib import Path

from benchmarks.__main__ import FOLDER, scripts

SCORER = """
import argparse, sys
parser = argparse.ArgumentParser()
parser.add_argument("task", choices=["shops", "paging", "broken"])
args, rest = parser.parse_known_args()
print("scored", args.task, *rest[2:])
sys.exit(args.task == "broken")
"""


def test_the_scorers_tasks_are_run_and_a_failure_does_not_stop_the_others(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "score.py").write_text(SCORER)

    command = [sys.executable, "-m", "benchmarks", tmp_path / "corpus", "broken", "shops"]
    result = subprocess.run(command, cwd=FOLDER.parent, capture_output=True, text=True, check=False)

    scored = [line for line in result.stdout.splitlines() if line.startswith("scored")]
    assert scored == ["scored shops", "scored shops --scramble", "scored broken"]
    assert (result.returncode, "These failed: broken." in result.stderr) == (1, True)


def test_every_script_is_found():
    programs = {path.stem for path in FOLDER.glob("[!_]*.py") if '"__main__"' in path.read_text(encoding="utf-8")}

    assert {script.name for script in scripts(Path("corpus"))} == programs
