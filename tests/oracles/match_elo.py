"""Compares `adli stats --report match` with figures worked out here, from python-chess's reading.

Also holds `--report ratings` to simulated pools: about 95% of its intervals must hold the true rating.
Usage: python match_elo.py PATH_TO_ADLI [CORPUS_DIR]
"""

import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import chess
import chess.pgn

ROOT = Path(__file__).resolve().parents[2]
WHITE_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


def elo(score: float) -> float:
    return -400 * math.log10(1 / score - 1)


def expected(file: Path, by_round: bool) -> dict[str, Any]:
    """Two games are a pair if they share a round, or else if they follow each other."""
    with file.open(encoding="utf-8") as text:
        games = list(iter(lambda: chess.pgn.read_headers(text), None))
    player, slots = games[0]["White"], defaultdict(list)
    for index, tags in enumerate(games):
        if (points := WHITE_POINTS.get(tags["Result"])) is not None:
            slots[tags["Round"] if by_round else index // 2].append(points if tags["White"] == player else 1 - points)
    scores = [sum(slot) / 2 for slot in slots.values() if len(slot) == 2]
    mean = statistics.NormalDist(statistics.mean(scores), statistics.pstdev(scores) / math.sqrt(len(scores)))
    return {
        "pentanomial": [scores.count(quarters / 4) for quarters in range(5)],
        "orphans": sum(len(slot) == 1 for slot in slots.values()),
        "elo": elo(mean.mean),
        "elo_error": (elo(mean.inv_cdf(0.975)) - elo(mean.inv_cdf(0.025))) / 2,
        "los": 1 - mean.cdf(0.5),
        "nelo": 800 / math.log(10) * (mean.mean - 0.5) / math.sqrt(2 * statistics.pvariance(scores)),
    }


def simulate(file: Path, rounds: int) -> None:
    """A match from a book of positions, written in the order that concurrent games finish. Some are lost."""
    chance = random.Random(1)
    games = []
    for number in range(rounds):
        fen = chess.Board.from_chess960_pos(number).fen()
        for white, black, odds in [("new", "base", (4, 4, 2)), ("base", "new", (3, 5, 2))]:
            result = chance.choices(list(WHITE_POINTS), odds)[0]
            tags = {"Round": number, "White": white, "Black": black, "Variant": "chess960", "FEN": fen}
            text = "".join(f'[{name} "{value}"]\n' for name, value in (tags | {"Result": result}).items())
            if chance.random() > 0.02:
                games.append((number + 8 * chance.random(), f"{text}\n{result}\n\n"))
    file.write_text("".join(text for _, text in sorted(games)), encoding="utf-8")


def coverage(adli: str, players: int, opening_bias: float) -> float:
    """The share of a pool's intervals that hold the true rating. Each opening favours a colour and is played twice."""
    chance = random.Random(players)
    ratings = [chance.gauss(0, 60) for _ in range(players)]
    games = []
    for number in range(1, 40 * players):
        pair, tilt = chance.sample(range(players), 2), chance.choice((-1, 1)) * opening_bias
        for white, black in (pair, pair[::-1]):
            score = 1 / (1 + 10 ** ((ratings[black] - ratings[white]) / 400))
            score += tilt * min(score, 1 - score)
            draws = min(score, 1 - score)
            result = chance.choices(list(WHITE_POINTS), (score - draws / 2, draws, 1 - score - draws / 2))[0]
            games.append(f'[Round "{number}"]\n[White "{white}"]\n[Black "{black}"]\n\n1. e4 e5 {result}\n\n')
    command = [adli, "stats", "--report", "ratings", "--format", "json", "--quiet"]
    rows = json.loads(subprocess.run(command, input="".join(games).encode(), check=True, stdout=subprocess.PIPE).stdout)
    mean = statistics.mean(ratings)
    held = [abs(row["rating"] - ratings[int(row["player"])] + mean) < row["error"] for row in rows["ratings"]]
    return sum(held) / players


def main() -> None:
    for players, opening_bias in [(400, 0.0), (400, 0.9), (1000, 0.9)]:
        share = coverage(sys.argv[1], players, opening_bias)
        if not 0.92 < share < 0.98:
            sys.exit(f"{players} players: {share:.1%} of the intervals hold the true rating")
        print(f"{players} players, bias {opening_bias}: {share:.1%} of the intervals hold the true rating")
    with tempfile.TemporaryDirectory() as scratch:
        simulated = Path(scratch, "simulated.pgn")
        simulate(simulated, rounds=960)
        cases = [(ROOT / "fixtures" / "stats" / "match.pgn", True), (simulated, True)]
        if len(sys.argv) > 2:
            cases.append((Path(sys.argv[2], "variants", "cutechess-crazyhouse.pgn"), False))
        for file, by_round in cases:
            command = [sys.argv[1], "stats", str(file), "--report", "match", "--format", "json", "--quiet"]
            found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
            for name, value in expected(file, by_round).items():
                if not (
                    math.isclose(found[name], value, abs_tol=1e-5) if isinstance(value, float) else found[name] == value
                ):
                    sys.exit(f"{file.name}: {name} is {found[name]}, not {value}")
            print(
                f"{file.name}: {found['pentanomial']}, Elo {found['elo']:+.2f} ± {found['elo_error']:.2f}, as expected"
            )


if __name__ == "__main__":
    main()
