"""`fix`, `stats`, `solve`, drawings and the options for input give what the command gives."""

import json
from pathlib import Path
from typing import Any

import adli
import pyarrow
import pytest
from support import FIXTURES, HISTORIC, command

BROKEN = '[White "Ash"]\n[Result "*"]\n\n1. e4 e5 2. Qh5+ Nc6 *\n\n[White "Birch"]\n\n1. e4 Ke3 *\n'
BLITZ = FIXTURES / "stats" / "blitz.pgn"
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


@pytest.fixture
def broken(tmp_path: Path) -> Path:
    (path := tmp_path / "broken.pgn").write_text(BROKEN)
    return path


def test_fix_gives_the_text_and_its_remarks(broken: Path) -> None:
    fixed = adli.fix(broken)
    assert fixed["pgn"] == command("fix", broken).stdout.encode()
    assert (fixed["games"], fixed["repaired"], fixed["invalid"]) == (2, 2, 1)
    on_moves = [remark for remark in fixed["remarks"] if not remark["message"].endswith("[tag]")]
    assert [(remark["line"], remark["is_change"]) for remark in on_moves] == [(4, True), (8, False)]


def test_fix_writes_a_file_but_never_its_input(broken: Path, tmp_path: Path) -> None:
    assert adli.fix(broken, tmp_path / "fixed.pgn")["pgn"] is None
    assert "2. Qh5 Nc6" in (tmp_path / "fixed.pgn").read_text()
    with pytest.raises(OSError, match="also an input"):
        adli.fix(broken, broken)
    with pytest.raises(ValueError, match="names no file"):
        adli.fix(broken, "-")
    with pytest.raises(ValueError, match=r"not as \.parquet"):
        adli.fix(broken, tmp_path / "fixed.parquet")
    with pytest.raises(ValueError, match=r"`limit` would cut.*`where`"):
        adli.fix(broken, limit=1)
    assert broken.read_text() == BROKEN


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [
        ({}, []),
        ({"by": "speed"}, ["--by=speed"]),
        ({"report": "players", "sort": "-score", "top": 2}, ["--report=players", "--sort=-score", "--top=2"]),
        ({"report": "openings", "depth": 2, "root": "1. e4"}, ["--report=openings", "--depth=2", "--root=1. e4"]),
        (
            {"report": "match", "sprt": (0, 5), "player": "Player, A"},
            ["--report=match", "--sprt=0,5", "--player=Player, A"],
        ),
    ],
)
def test_stats(arguments: dict[str, Any], flags: list[str]) -> None:
    assert adli.stats(BLITZ, **arguments) == json.loads(command("stats", BLITZ, "--format=json", *flags).stdout)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"report": "player"}, "report: write summary, players"),
        ({"depth": 2}, '`depth` is for `report="openings"`'),
        ({"report": "ratings", "anchors": {"Nobody": 2000}}, "`Nobody` has no game"),
    ],
)
def test_stats_refuses_what_it_would_ignore(arguments: dict[str, Any], words: str) -> None:
    with pytest.raises(ValueError, match=words):
        adli.stats(BLITZ, **arguments)


def test_solve(tmp_path: Path) -> None:
    (path := tmp_path / "mates.epd").write_text("kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 2;\n" * 2)
    rows = command("solve", path, "--format=jsonl").stdout.splitlines()
    assert list(adli.solve(path)) == [json.loads(row) for row in rows]
    solved = adli.Position(MATE_IN_TWO).solve(moves=2, mate=True)
    assert (solved["keys"], solved["verdict"]) == (["a1a6"], "sound")


def test_the_problems_before_a_damaged_file_are_solved(tmp_path: Path) -> None:
    (cut := tmp_path / "cut.pgn.gz").write_bytes(b"\x1f\x8b\x08")
    solved = adli.solve([FIXTURES / "problems" / "dilaram.pgn", cut])
    assert next(solved)["verdict"] == "sound"
    with pytest.raises(OSError, match=r"cut\.pgn\.gz"):
        next(solved)


def test_svg() -> None:
    drawn = command("show", "--fen", MATE_IN_TWO, "--format=svg", "--flip", "--no-caption").stdout
    assert adli.Position(MATE_IN_TWO).svg(flip=True) == drawn


def test_the_options_for_input(tmp_path: Path) -> None:
    (table := tmp_path / "club.txt").write_bytes("Weiss;Schwarz;Partie\nТаль;Birch;1. Sf3 d5 *\n".encode("koi8-r"))
    (aliases := tmp_path / "aliases.csv").write_text("from,to\nТаль,Tal\n", encoding="utf-8")
    games = adli.games(
        table,
        columns=["white", "opponent", "plies"],
        encoding="koi8-r",
        from_format="csv",
        from_columns="white=Weiss,black=Schwarz,movetext=Partie",
        from_letters="de",
        from_notation="algebraic",
        aliases=aliases,
        player="tal",
    )
    assert pyarrow.table(games).to_pylist() == [{"white": "Tal", "opponent": "Birch", "plies": 2}]
    with pytest.raises(ValueError, match="encoding: no such"):
        adli.games(HISTORIC, encoding="morse")


def test_analyse_scores_games_and_warns_of_those_that_it_cannot(tmp_path: Path) -> None:
    (games := tmp_path / "games.pgn").write_text('[White "Ash, A"]\n\n1. f3 e5 2. g4 *\n\n[White "Ash"]\n\n1. Ke2 *\n')
    engine = tmp_path / "engine"
    engine.write_text(f"#!/bin/sh\ncd '{tmp_path}' && exec '{FIXTURES / 'player' / 'engine.sh'}'\n")
    engine.chmod(0o755)
    answers = {"startpos": "cp 20;bestmove e2e4", "f2f3": "cp 10;bestmove e7e5", "e7e5": "cp -10;bestmove b1c3"}
    answers["g2g4"] = "mate 1;bestmove d8h4"
    (tmp_path / "answers").write_text("".join(f"{end}\tinfo score {reply}\n" for end, reply in answers.items()))
    with pytest.warns(adli.InputWarning, match="the game is invalid"):
        scored, invalid = adli.analyse(games, engine=engine, engine_options={"Hash": 8}, player=["A Ash", "Ash"])
    assert "2. g4 $4 {[%eval #-1]} (2. Nc3)" in " ".join(scored.pgn.split())
    assert not invalid.valid
    with pytest.raises(OSError, match="no-engine"):
        next(adli.analyse(games, engine="no-engine"))
    rows = adli.games(games, columns=["left_with"], repertoire=FIXTURES / "player" / "repertoire.pgn", limit=1)
    assert pyarrow.table(rows).to_pylist() == [{"left_with": "f3"}]
