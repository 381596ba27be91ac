"""Games one by one, and positions."""

from pathlib import Path

import adli
import chess
import pytest
from support import FIXTURES, INPUTS, LIMIT, games, san_and_push


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.stem)
def test_games_are_those_of_python_chess(path: Path) -> None:
    for game, want in zip(adli.read(path, limit=LIMIT), games(path), strict=True):
        assert game.tags.items() <= dict(want.headers).items()
        assert not (game.valid and want.errors)
        assert game.result == want.headers["Result"]
        board, position = want.board(), game.start
        assert position is not None
        for move, wanted in zip(game.moves, want.mainline_moves(), strict=True):
            assert position.legal_moves() == sorted(legal.uci() for legal in board.legal_moves)
            assert (move.uci, move.san) == (wanted.uci(), san_and_push(board, wanted))
            assert (position.uci(move.san), position.san(move.uci)) == (move.uci, move.san)
            position = position.play(move.uci)
            assert position == move.position
            assert (position.turn, position.check) == (chess.COLOR_NAMES[board.turn], board.is_check())
            assert position.pieces() == {chess.square_name(at): p.symbol() for at, p in board.piece_map().items()}


def test_notes_and_variations(tmp_path: Path) -> None:
    (path := tmp_path / "a.pgn").write_text("{Intro} 1. f3? {Weak} ({Or} 1. e4 e5 (1... c5)) e5 2. g4 Qh4# 0-1")
    (game,) = adli.read(path)
    first = game.moves[0]
    assert (game.comments, first.comments, first.nags) == (["Intro"], ["Weak"], [2])
    ((e4, e5),) = first.variations
    assert (e4.comments, e5.ply, e5.variations[0][0].san) == (["Or"], 2, "c5")
    assert (game.outcome, game.ending, game.plies, game.ruleset) == ("0-1", "checkmate", 4, "chess")
    assert game.final_fen == game.moves[-1].position.fen and "Qh4#" in game.pgn


def test_a_broken_game_is_a_game(tmp_path: Path) -> None:
    (path := tmp_path / "a.pgn").write_text('1. e4 e5 2. Ke3 *\n\n[FEN "8/8"]\n\n1. e4 *\n')
    illegal, no_start = adli.read(path)
    assert not illegal.valid and [move.san for move in illegal.moves] == ["e4", "e5"]
    assert [(each.code, each.line, each.column, each.ply) for each in illegal.diagnostics] == [
        ("illegal-move", 1, 13, 3)
    ]
    assert (no_start.valid, no_start.number, no_start.line, no_start.start, no_start.moves) == (False, 2, 3, None, [])


def test_a_position_never_changes() -> None:
    position = adli.Position(rules="shatranj")
    assert position.play("Ee3").fen == "rnekfenr/pppppppp/8/8/8/4E3/PPPPPPPP/RN1KFENR b - - 1 1"
    assert len(position.legal_moves()) == 16 and position.turn == "white"
    assert eval(repr(position), {"Position": adli.Position}) in {position}


def test_rules_come_from_files(tmp_path: Path) -> None:
    assert adli.Position(rules=FIXTURES / "rules" / "los-alamos.toml").tensors()["board"].shape == (1, 6, 6)
    (path := tmp_path / "a.pgn").write_text('[Variant "grasshopper"]\n\n1. d4 *')
    assert [game.valid for game in adli.read(path)] == [False]
    assert [game.valid for game in adli.read(path, rules_path=FIXTURES / "rules")] == [True]
