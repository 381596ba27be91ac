"""The package as part of a process: threads, pipes, Ctrl-C, forks, and its exit."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import adli
import polars
import pyarrow
import pytest
from support import FIXTURES, HISTORIC, command

PATIENCE = 120


def python(code: str, *words: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True, timeout=PATIENCE)


def test_other_threads_run_while_a_scan_waits(tmp_path: Path) -> None:
    # The writer cannot get past `open` until the scan has begun, and needs the GIL after that.
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[HISTORIC.read_bytes()], daemon=True).start()
    table = adli.games(pipe)
    assert polars.DataFrame(table).height == 8
    with pytest.raises(OSError, match="only once"):
        pyarrow.table(table)


@pytest.mark.parametrize(
    "code",
    [
        "list(adli.read(pipe))",
        "list(adli.tensors(pipe))",
        "import pyarrow; pyarrow.table(adli.moves(pipe))",
        "import polars; polars.DataFrame(adli.moves(pipe))",
        "import adli.__main__; sys.argv[1:] = ['check', pipe]; adli.__main__.main()",
    ],
)
def test_ctrl_c_stops_a_scan(code: str, tmp_path: Path) -> None:
    os.mkfifo(pipe := tmp_path / "pipe")
    # A shell has its background jobs ignore Ctrl-C.
    start = "import adli, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); pipe = sys.argv[1]"
    with subprocess.Popen([sys.executable, "-c", f"{start}\n{code}", pipe]) as child, pipe.open("wb"):
        child.send_signal(signal.SIGINT)
        assert child.wait(PATIENCE) == -signal.SIGINT


def test_a_scan_that_is_dropped_lets_go_of_its_input(tmp_path: Path) -> None:
    os.mkfifo(pipe := tmp_path / "pipe")
    code = """
import adli, signal, sys
signal.signal(signal.SIGUSR1, lambda *_: 1 / 0)
try:
    next(adli.tensors(sys.argv[1], where="year < 0"))
except ZeroDivisionError:
    sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", code, pipe], stdin=subprocess.PIPE) as child:
        with pytest.raises(BrokenPipeError), pipe.open("wb", buffering=0) as writer:
            child.send_signal(signal.SIGUSR1)
            for _ in range(2000):
                writer.write(HISTORIC.read_bytes() * 100)
        assert child.poll() is None


@pytest.mark.parametrize(
    "code",
    [
        "games = adli.read(path); next(games)",
        "import duckdb; moves = adli.moves(path); duckdb.sql('from moves limit 1').fetchall()",
        "import pyarrow; reader = pyarrow.RecordBatchReader.from_stream(adli.moves(path)); reader.read_next_batch()",
    ],
)
def test_python_exits_in_the_middle_of_a_scan(code: str, large: Path) -> None:
    done = python(f"import adli, sys; path = sys.argv[1]\n{code}", large)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_fork_may_start_a_scan_but_not_go_on_with_one(large: Path) -> None:
    code = """
import adli, os, sys
started, unstarted = adli.read(sys.argv[1]), adli.read(sys.argv[1])
next(started)
if os.fork() == 0:
    print(next(unstarted).number, flush=True)
    list(started)
os.wait()
print(next(started).number)
"""
    done = python(code, large)
    assert done.stdout == "1\n2\n" and "RuntimeError: a scan does not survive a fork" in done.stderr


def test_the_wheel_installs_the_command() -> None:
    assert command("--version").stdout == f"adli {adli.__version__}\n"
    codes = [command("check", path).returncode for path in (HISTORIC, FIXTURES / "faulty.pgn", "missing.pgn")]
    assert codes == [0, 1, 2]
