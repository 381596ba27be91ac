"""Holds rulesets to Fairy-Stockfish: perft, and the legal moves, results and claims of random games.

Usage: fairy_stockfish.py ADLI [--games N] [--only NAME] [FILE.ini]...

It takes the built-in rulesets, a fixture's own, and each section that loads of each file. With `--parents` it also
takes an empty heir of every variant that is built into Fairy-Stockfish.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import pyffish

Answer = TypeVar("Answer")
FIXTURE = Path(__file__).resolve().parents[2] / "fixtures" / "rules" / "grasshopper.toml"
THEIR_NAMES = {"threecheck": "3check", "seirawan960": "seirawan", "chess960": "fischerandom"}
SHUFFLED = {"seirawan960", "chess960", "caparandom", "fischerandom-heir", "caparandom-heir"}
# These follow other sources on how long a game may last.
OWN_CLAIMS = {"shatranj", "courier", "crazyhouse", "capahouse", "shouse"}
CLOSING_PLIES = 18


@dataclass
class Game:
    fen: str
    moves: list[str] = field(default_factory=list)
    legal: list[list[str]] = field(default_factory=list)
    outcome: str | None = None
    claim: str | None = None


@dataclass
class Variant:
    """One game under its two names."""

    adli: list[str]
    name: str
    theirs: str

    def ask(self, question: Callable[[str, str, list[str], bool], Answer], fen: str, moves: list[str]) -> Answer:
        return question(self.theirs, fen, moves, self.name in SHUFFLED)

    def run(self, *args: str, text: str = "") -> str:
        command = [self.adli[0], *args, *self.adli[1:]]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout

    def is_drop_mate(self, fen: str, moves: list[str]) -> bool:
        """Fairy-Stockfish lists a mate that no drop may give, and scores it as a loss. adli refuses it."""
        if "@" not in moves[-1] or not self.ask(pyffish.gives_check, fen, moves):
            return False
        return not self.ask(pyffish.legal_moves, fen, moves) and self.ask(pyffish.game_result, fen, moves) > 0

    def result(self, game: Game, value: int) -> str:
        """A value for the side to move at the end of a game."""
        is_white = (game.fen.split()[1] == "w") == (len(game.moves) % 2 == 0)
        return "1/2-1/2" if value == 0 else "1-0" if (value > 0) == is_white else "0-1"

    def random_game(self, start: str, rng: random.Random, length: int, takes_back: bool) -> Game:
        game = Game(start)
        while (legal := sorted(set(self.ask(pyffish.legal_moves, start, game.moves)))) and len(game.moves) < length:
            last = game.moves[-2] if takes_back and len(game.moves) > length - CLOSING_PLIES else ""
            back = [move for move in legal if len(move) == len(last) and move in 2 * last and move != last]
            game.moves.append(rng.choice(back or legal))
            game.legal.append(legal)
        if legal:
            is_claimed, value = self.ask(pyffish.is_optional_game_end, start, game.moves)
            game.claim = self.result(game, value) if is_claimed else None
        elif game.moves and self.is_drop_mate(start, game.moves):
            game.moves.pop()
        else:
            game.outcome = self.result(game, self.ask(pyffish.game_result, start, game.moves))
        return game

    def random_games(self, count: int) -> Iterator[Game]:
        """Every other one goes on from a FEN in the middle of the last, and closes by taking moves back."""
        rng = random.Random(self.name)
        start = usual = self.ask(pyffish.get_fen, pyffish.start_fen(self.theirs), [])
        for number in range(count):
            game = self.random_game(start, rng, 40 if number % 2 else 120, takes_back=number % 2 == 1)
            yield game
            start = usual if number % 2 else self.ask(pyffish.get_fen, game.fen, game.moves[: len(game.moves) // 2])

    def pgn(self, game: Game) -> str:
        return f'[Variant "{self.name}"]\n[FEN "{game.fen}"]\n\n{" ".join(game.moves)} *\n\n'

    def game_faults(self, games: list[Game]) -> Iterator[str]:
        text = "".join(map(self.pgn, games))
        verdicts = [json.loads(line) for line in self.run("check", "--format", "jsonl", text=text).splitlines()]
        columns = ("--table", "moves", "--columns", "game,fen_before,legal_moves")
        rows = [json.loads(line) for line in self.run("convert", "--to", "jsonl", *columns, text=text).splitlines()]
        for number, (game, verdict) in enumerate(zip(games, verdicts, strict=True), 1):
            for row, theirs in zip((row for row in rows if row["game"] == number), game.legal, strict=False):
                fen, ours = row["fen_before"], set(row["legal_moves"])
                lacking = [move for move in theirs if move not in ours and not self.is_drop_mate(fen, [move])]
                if lacking or ours - set(theirs):
                    yield f"in {fen} adli lacks {lacking}, and adds {sorted(ours - set(theirs))}"
                    return
            claim = verdict["claim_outcome"] if set(verdict["claims"]) - {"insufficient-material", "impasse"} else None
            seen = (verdict["plies"], verdict["outcome"], game.claim if self.name in OWN_CLAIMS else claim)
            if seen != (len(game.moves), game.outcome, game.claim):
                errors = [fault["message"] for fault in verdict["diagnostics"] if fault["severity"] == "error"]
                yield f"adli has {seen} {errors}, pyffish {game.outcome} and {game.claim}, for\n{self.pgn(game)}"

    def perft_faults(self) -> Iterator[str]:
        start = pyffish.start_fen(self.theirs)
        moves = set(self.ask(pyffish.legal_moves, start, []))
        theirs = sum(len(set(self.ask(pyffish.legal_moves, start, [move]))) for move in moves)
        ours = self.run("rules", "perft", self.name, "--depth", "2", "--fen", start).strip()
        if ours != str(theirs):
            yield f"at depth 2 adli counts {ours or 'nothing'}, pyffish {theirs}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adli")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--games", type=int, default=2)
    parser.add_argument("--only", action="append")
    parser.add_argument("--parents", action="store_true")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as folder:
        heirs = Path(folder) / "heirs.ini"
        heirs.write_text("".join(f"[{name}-heir:{name}]\n" for name in pyffish.variants()))
        files = options.files + ([heirs] if options.parents else [])
        for file in files:
            pyffish.load_variant_config(file.read_text(encoding="utf-8"))
        adli = [options.adli, *(word for file in [FIXTURE, *files] for word in ("--rules-path", str(file)))]
        listed = Variant(adli, "", "").run("rules", "list", "--format", "jsonl").splitlines()
        names = [json.loads(line)["name"] for line in listed]
        variants = [Variant(adli, name, THEIR_NAMES.get(name, name)) for name in options.only or names]
        variants = [variant for variant in variants if variant.theirs in pyffish.variants()]
        failures = plies = 0
        for variant in variants:
            games = list(variant.random_games(options.games))
            plies += sum(len(game.moves) for game in games)
            for fault in [*variant.perft_faults(), *variant.game_faults(games)]:
                failures += 1
                print(f"{variant.name}: {fault}", flush=True)
    print(f"{len(variants)} rulesets and {plies} plies compared, with {failures} differences")
    return 1 if failures or not variants else 0


if __name__ == "__main__":
    sys.exit(main())
