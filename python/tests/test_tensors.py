"""The NumPy batches."""

from pathlib import Path
from typing import Any

import adli
import chess
import numpy
import pytest
from numpy.typing import NDArray
from support import FIXTURES, INPUTS, INVALID_GAMES, LIMIT, plies, score

pytestmark = INVALID_GAMES

Arrays = dict[str, NDArray[Any]]


def joined(batches: list[Arrays]) -> Arrays:
    return {name: numpy.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def encoded(board: chess.Board, move: chess.Move, symbols: str) -> list[int]:
    made = move.promotion or move.drop
    return [move.from_square, move.to_square, symbols.index(chess.Piece(made, board.turn).symbol()) if made else 0]


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.stem)
def test_arrays_are_those_of_python_chess(path: Path) -> None:
    start = next(adli.read(path, limit=1)).start
    assert start is not None
    symbols, rows, legal = start.symbols, [], []
    for number, game, board, node in plies(path):
        pieces = [symbols.index(piece.symbol()) if (piece := board.piece_at(at)) else 0 for at in chess.SQUARES]
        in_hand = "".join(
            str(pocket).upper() if color else str(pocket) for color, pocket in enumerate(getattr(board, "pockets", []))
        )
        rights = (board.has_kingside_castling_rights, board.has_queenside_castling_rights)
        ratings = [game.headers.get(tag, "") for tag in ("WhiteElo", "BlackElo")]
        moves = sorted(encoded(board, move, symbols) for move in board.legal_moves)
        legal += moves
        rows.append(
            {
                "board": numpy.reshape(pieces, (8, 8)),
                "white_to_move": board.turn,
                "castling": [has(color) for color in (chess.WHITE, chess.BLACK) for has in rights],
                "en_passant": board.ep_square if board.has_legal_en_passant() else -1,
                "halfmoves": board.halfmove_clock,
                "pockets": [in_hand.count(symbol) for symbol in symbols[1:]],
                "move": encoded(board, node.move, symbols),
                "game": number,
                "ply": node.ply() - game.ply(),
                "result": {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}.get(game.headers["Result"]),
                "white_elo": int(ratings[0]) if ratings[0].isdigit() else None,
                "black_elo": int(ratings[1]) if ratings[1].isdigit() else None,
                "clock_seconds": node.clock(),
                "eval_cp": score(node)[0],
                "eval_mate": score(node)[1],
                "eval_cp_before": score(node.parent)[0] if node.parent is not game else None,
                "eval_mate_before": score(node.parent)[1] if node.parent is not game else None,
                "legal_counts": len(moves),
            }
        )
    got = joined(list(adli.tensors(path, batch_size=37, legal_moves=True, limit=LIMIT)))
    assert got.pop("legal_moves").tolist() == legal
    assert list(got) == list(rows[0])
    for name, array in got.items():
        numpy.testing.assert_array_equal(array, numpy.array([row[name] for row in rows], array.dtype), name)


@pytest.mark.parametrize("path", sorted((FIXTURES / "games").glob("*.pgn")), ids=lambda path: path.stem)
def test_every_ruleset_has_the_board_of_its_positions(path: Path) -> None:
    game = next(adli.read(path, limit=1))
    assert game.start is not None and game.moves
    arrays = joined(list(adli.tensors(path, limit=1)))
    positions = [game.start] + [move.position for move in game.moves[:-1]]
    for row, (board, position) in enumerate(zip(arrays["board"], positions, strict=True)):
        squares = zip(*board.nonzero(), strict=True)
        pieces = {f"{chr(97 + file)}{rank + 1}": position.symbols[board[rank, file]] for rank, file in squares}
        assert pieces == position.pieces()
        alone = position.tensors()
        assert arrays["move"][row].tolist() in alone.pop("legal_moves").tolist()
        assert alone.pop("legal_counts").tolist() == [len(position.legal_moves())]
        for name, array in alone.items():
            numpy.testing.assert_array_equal(array[0], arrays[name][row], name)


def test_batches_have_one_size_at_any_number_of_threads(large: Path) -> None:
    one, four = (list(adli.tensors(large, batch_size=1000, threads=threads)) for threads in (1, 4))
    assert {batch["board"].shape for batch in four[:-1]} == {(1000, 8, 8)}
    assert four[0]["board"].dtype == numpy.uint8 and "legal_moves" not in four[0]
    numpy.testing.assert_equal(one, four)
    numpy.testing.assert_equal([joined(one)], list(adli.tensors(large, batch_size=10**15)))


def test_another_kind_of_game_is_refused_after_the_rows_before_it() -> None:
    paths = [FIXTURES / "games" / f"{name}.pgn" for name in ("chess", "shatranj")]
    batches = adli.tensors(paths, batch_size=10**6)
    assert len(next(batches)["board"]) == sum(game.plies for game in adli.read(paths[0]))
    with pytest.raises(ValueError, match=r"shatranj.pgn:\d+: game 1 is shatranj, which has other pieces than chess"):
        next(batches)
