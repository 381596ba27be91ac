"""Puts the slips of scoresheets into real games, and counts what `adli fix --guess` makes of them.

    slips.py ADLI GAMES.pgn [--seed N] [--games N]

Only slips that make a game illegal count, since nothing can find the others. A game is restored if its moves are again
those that were played, and falsified if it comes out valid with other moves. The trial fails if a kind is restored
less often than its floor, or if more than one game in two hundred is falsified.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.pgn

Sheet = list[str]  # a move for each ply; "" where the line is left blank
Slip = Callable[[Sheet, random.Random], None]


def typo(sheet: Sheet, dice: random.Random) -> None:
    ply = dice.choice([i for i, san in enumerate(sheet[:-8]) if san[0] != "O"])
    san = sheet[ply]
    at = list(re.finditer("[a-h][1-8]", san))[-1].start() + dice.randrange(2)
    near = [c for c in (chr(ord(san[at]) + step) for step in (-1, 1)) if c in "abcdefgh12345678"]
    sheet[ply] = san[:at] + dice.choice(near) + san[at + 1 :]


def unnamed_piece(sheet: Sheet, dice: random.Random) -> None:
    named = [i for i, san in enumerate(sheet[:-8]) if re.match(r"[NRQ][a-h1-8]x?[a-h][1-8]", san)]
    for ply in dice.sample(named, min(2, len(named))):
        sheet[ply] = sheet[ply][0] + sheet[ply][2:]


def gap(mark: str, plies: int = 1) -> Slip:
    def slip(sheet: Sheet, dice: random.Random) -> None:
        ply = dice.randrange(2, len(sheet) - 8) // plies * plies
        sheet[ply : ply + plies] = [mark] * plies

    return slip


def swap(apart: int) -> Slip:
    def slip(sheet: Sheet, dice: random.Random) -> None:
        ply = dice.randrange(2, len(sheet) - 10)
        ply -= ply % 2 * (apart == 1)
        sheet[ply], sheet[ply + apart] = sheet[ply + apart], sheet[ply]

    return slip


# Each kind's slips, and the share of its broken games that must be restored.
KINDS: dict[str, tuple[list[Slip], float]] = {
    "one typo": ([typo], 0.75),
    "two typos": ([typo, typo], 0.6),
    "three typos": ([typo, typo, typo], 0.45),
    "which piece unsaid, up to twice": ([unnamed_piece], 0.55),
    "a move illegible, written ?": ([gap("?")], 0.55),
    "a move left out": ([gap("")], 0.55),
    "White's and Black's move swapped": ([swap(1)], 0.9),
    "two moves of one side swapped": ([swap(2)], 0.55),
    "a whole line left out": ([gap("", 2)], 0.35),
}


def is_legal(sheet: Sheet) -> bool:
    board = chess.Board()
    try:
        for san in filter(None, sheet):
            board.push_san(san)
    except ValueError:
        return False
    return True


def record(sheet: Sheet, result: str) -> str:
    lines = (
        f"{n // 2 + 1}. {' '.join(filter(None, sheet[n : n + 2]))}"
        for n in range(0, len(sheet), 2)
        if any(sheet[n : n + 2])
    )
    return f'[Event "Trial"]\n[Result "{result}"]\n\n{" ".join(lines)} {result}\n\n'


@dataclass
class Played:
    sans: Sheet
    ucis: list[str]
    result: str


def read_games(path: Path, most: int) -> list[Played]:
    games: list[Played] = []
    with path.open(encoding="latin-1") as handle:
        while len(games) < most and (game := chess.pgn.read_game(handle)):
            moves = list(game.mainline_moves())
            if len(moves) >= 40 and all(moves) and "FEN" not in game.headers:
                board = chess.Board()
                sans = [board.san_and_push(move) for move in moves]
                games.append(Played(sans, [move.uci() for move in moves], game.headers["Result"]))
    return games


def broken(game: Played, slips: list[Slip], dice: random.Random) -> Sheet | None:
    """The game with all the slips, unless one of them alone leaves it legal."""
    sheets = [game.sans.copy() for _ in slips]
    for slip, sheet in zip(slips, sheets, strict=True):
        slip(sheet, dice)
    plies = zip(game.sans, *sheets, strict=True)
    merged = [next((san for san in written if san != played), played) for played, *written in plies]
    return None if any(map(is_legal, (merged, *sheets))) else merged


def trial(adli: Path, games: list[Played], slips: list[Slip], count: int, dice: random.Random) -> tuple[int, int]:
    """How many of `count` broken games are restored, and how many falsified."""
    text = ""
    truths: list[list[str]] = []
    while len(truths) < count:
        game = dice.choice(games)
        if sheet := broken(game, slips, dice):
            text += record(sheet, game.result)
            truths.append(game.ucis)
    fixed = subprocess.run([adli, "fix", "--guess", "-q"], input=text.encode(), capture_output=True, check=False)
    rows = subprocess.run([adli, "convert", "--to", "jsonl"], input=fixed.stdout, capture_output=True, check=False)
    verdicts = zip(map(json.loads, rows.stdout.splitlines()), truths, strict=True)
    same = [[move["uci"] for move in game["moves"]] == truth for game, truth in verdicts if game["valid"]]
    return sum(same), len(same) - sum(same)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("adli", type=Path)
    parser.add_argument("pgn", type=Path, help="real games of chess")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=200, help="broken games of each kind")
    options = parser.parse_args()
    count = options.games
    games = read_games(options.pgn, 4 * count)
    holds = True
    all_falsified = 0
    print("| Slips | Restored | Falsified |\n|---|--:|--:|")
    for kind, (slips, floor) in KINDS.items():
        restored, falsified = trial(options.adli, games, slips, count, random.Random(f"{options.seed} {kind}"))
        print(f"| {kind} | {restored / count:.0%} | {falsified / count:.1%} |")
        holds &= restored >= floor * count
        all_falsified += falsified
    return 0 if holds and all_falsified <= len(KINDS) * count / 200 else 1


if __name__ == "__main__":
    sys.exit(main())
