"""Races `adli.tensors` against rust-pgn-reader-python-binding, in positions for each second of CPU time.

    pip install ./python rust-pgn-reader-python-binding pyarrow
    python benches/tensors.py FILE.pgn... [--turns N]

Each has one thread, and a fresh process for each turn. adli's time includes reading the file. The peer gets its
games already read and split, both whole and in lots that bound its memory, and is credited with the quicker way.
"""

import argparse
import multiprocessing
import re
import resource
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Turn(NamedTuple):
    moves: int
    seconds: float
    megabytes: float


def measured(work: Callable[[], int]) -> Turn:
    start = time.process_time()
    moves = work()
    return Turn(moves, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)


def ours(path: Path, legal_moves: bool) -> Turn:
    import adli
    import numpy  # noqa: F401 (so that its import is not timed)

    return measured(lambda: sum(len(each["board"]) for each in adli.tensors(path, threads=1, legal_moves=legal_moves)))


def peers(path: Path, legal_moves: bool, lot: int | None) -> Turn:
    import numpy  # noqa: F401
    import pyarrow
    from rust_pgn_reader_python_binding import parse_games

    games = re.split(r"(?m)^(?=\[Event )", path.read_text(errors="replace"))[1:]
    lot = lot or len(games)
    lots = [pyarrow.chunked_array([games[first : first + lot]]) for first in range(0, len(games), lot)]
    del games
    parse = partial(parse_games, num_threads=1, store_legal_moves=legal_moves)
    return measured(lambda: sum(parse(each).num_moves for each in lots))


def race(path: Path, legal_moves: bool, turns: int) -> None:
    runners: dict[str, Callable[[], Turn]] = {
        "adli": partial(ours, path, legal_moves),
        "peer, whole": partial(peers, path, legal_moves, None),
        "peer, in lots": partial(peers, path, legal_moves, 1000),
    }
    results: dict[str, list[Turn]] = {name: [] for name in runners}
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for _ in range(turns):
            for name, runner in runners.items():
                results[name].append(pool.apply(runner))
    speeds = {name: statistics.median(turn.moves / turn.seconds for turn in own) for name, own in results.items()}
    best = max(speed for name, speed in speeds.items() if name != "adli")
    print(f"\n{path.name}{', with legal moves' if legal_moves else ''}")
    print(f"{'':14} {'positions':>10} {'million/s':>10} {'× peer':>7} {'peak MB':>8}")
    for name, own in results.items():
        speed, memory = speeds[name], max(turn.megabytes for turn in own)
        print(f"{name:14} {own[0].moves:10} {speed / 1e6:10.2f} {speed / best:7.2f} {memory:8.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="uncompressed PGN of chess")
    parser.add_argument("--turns", type=int, default=7)
    parser.add_argument("--legal-moves", action="store_true")
    given = parser.parse_args()
    for file in given.files:
        race(file, given.legal_moves, given.turns)
