"""The inputs, and what python-chess makes of them."""

import io
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import chess.pgn
import pytest

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"
HISTORIC = FIXTURES / "historic.pgn"
# python-chess is slow, so it reads only the start of each file.
LIMIT = 40

_VARIANTS = ["chess", "chess960", "crazyhouse", "atomic", "antichess", "horde"]
_ARCHIVES = ["lichess-db-2021-10", "lichess-broadcast-2025", "chesscom-carlsen", "twic1599"]
# python-chess too ends a game at its first illegal move. ADLI_CORPUS adds real archives, from its folder bulk/.
INPUTS = [FIXTURES / "games" / f"{name}.pgn" for name in _VARIANTS] + [FIXTURES / "stats" / "blitz.pgn"]
if corpus := os.environ.get("ADLI_CORPUS"):
    INPUTS += [Path(corpus, "bulk", f"{name}.pgn") for name in _ARCHIVES]

# The fixtures have planted faults. The warning has a test of its own.
INVALID_GAMES = pytest.mark.filterwarnings(r"ignore:\d+ invalid game")


def games(path: Path) -> Iterator[chess.pgn.Game]:
    # python-chess runs two games together unless a blank line parts them.
    file = io.StringIO(path.read_text(encoding="utf-8").replace("\n[Event ", "\n\n[Event "))
    for _ in range(LIMIT):
        if (game := chess.pgn.read_game(file)) is None:
            return
        yield game


def san_and_push(board: chess.Board, move: chess.Move) -> str:
    """python-chess's SAN, but that a pawn drop has its letter."""
    san = board.san_and_push(move)
    return f"P{san}" if san.startswith("@") else san


def plies(path: Path) -> Iterator[tuple[int, chess.pgn.Game, chess.Board, chess.pgn.ChildNode]]:
    """Each move of each main line, with its game's number, its game, and the board before it."""
    for number, game in enumerate(games(path), 1):
        board = game.board()
        for node in game.mainline():
            yield number, game, board.copy(stack=False), node
            # `push` overlooks that a pawn drop starts the count again, although `is_zeroing` knows it.
            is_zeroing = board.is_zeroing(node.move)
            board.push(node.move)
            board.halfmove_clock *= not is_zeroing


def score(node: chess.pgn.GameNode) -> tuple[int | None, int | None]:
    """Centipawns and moves to mate, from White's side."""
    found = node.eval()
    return (found.white().score(), found.white().mate()) if found else (None, None)


def command(*words: str | Path) -> subprocess.CompletedProcess[str]:
    """Runs the `adli` that the wheel has installed."""
    return subprocess.run([Path(sys.executable).with_name("adli"), *words], capture_output=True, text=True, timeout=120)
