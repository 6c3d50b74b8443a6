import os
import subprocess
from pathlib import Path

BUILD = Path(os.environ["SHEAF_BUILD"]).resolve()
SOURCE = Path(__file__).resolve().parents[2]


def run(*command, status=0, cwd=None, **environment):
    """Runs a program, checks its exit status, and returns all that it printed."""
    done = subprocess.run(
        [str(word) for word in command],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == status, f"{command} exited with {done.returncode}:\n{done.stdout}"
    return done.stdout
