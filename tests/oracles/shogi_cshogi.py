"""Has cshogi read the KIF and CSA that adli writes, and holds its games to adli's own.

Usage: shogi_cshogi.py ADLI [CORPUS]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cshogi
from cshogi import CSA, KIF

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures" / "shogi"
RESULTS = {"1-0": cshogi.BLACK_WIN, "0-1": cshogi.WHITE_WIN}


def convert(adli: str, *words: object) -> str:
    command = [adli, "convert", "--quiet", "--where", "valid", *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def last_board(sfen: str, moves: list[int]) -> str:
    board = cshogi.Board(sfen)
    for move in moves:
        board.push(move)
    return str(board.sfen().split()[0])


def main() -> int:
    adli, *corpus = sys.argv[1:]
    inputs = [FIXTURES, *(Path(folder) / "shogi" for folder in corpus)]
    games = [json.loads(line) for line in convert(adli, *inputs, "--to", "jsonl", "--notation", "usi").splitlines()]
    compared = failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for extension in ["csa", "kif"]:
            parts = Path(folder) / extension
            convert(adli, *inputs, "--to", extension, "--split-size", 1, "-o", f"{parts}/")
            for game, path in zip(games, sorted(parts.iterdir()), strict=True):
                text = path.read_text(encoding="utf-8")
                # cshogi's KIF reader knows neither diagrams nor variations.
                if extension == "kif" and "の持駒：" in text:
                    continue
                read = (
                    KIF.Parser.parse_str(text.split("\n変化：")[0])
                    if extension == "kif"
                    else CSA.Parser.parse_str(text)[0]
                )
                ours = [[move["san"] for move in game["moves"]], game["final_fen"].split("[")[0]]
                theirs = [[cshogi.move_to_usi(move) for move in read.moves], last_board(read.sfen, read.moves)]
                if game["tags"].get("Termination") == "resignation":
                    ours.append(RESULTS[game["result"]])
                    theirs.append(read.win)
                compared += 1
                if ours != theirs:
                    failures += 1
                    print(f"{game['file']} as {extension}: {ours[1:]} here, and {theirs[1:]} there")
    print(f"{compared} files compared, with {failures} differences")
    return 1 if failures or not compared else 0


if __name__ == "__main__":
    sys.exit(main())
