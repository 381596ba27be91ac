"""The Arrow streams, through each library that takes them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import adli
import duckdb
import polars
import pyarrow
import pyarrow.parquet
import pytest
from support import FIXTURES, HISTORIC, INPUTS, INVALID_GAMES, LIMIT, command, games, plies, san_and_push, score

pytestmark = INVALID_GAMES

Rows = list[tuple[Any, ...]]


def by_pyarrow(table: adli.Table) -> Rows:
    whole = pyarrow.table(table)
    whole.validate(full=True)
    return [tuple(row.values()) for row in whole.to_pylist()]


def by_polars(table: adli.Table) -> Rows:
    return polars.DataFrame(table).rows()


def by_duckdb(table: adli.Table) -> Rows:
    return duckdb.execute('from "table"').fetchall()


def by_batches(table: adli.Table) -> Rows:
    return [tuple(row.values()) for batch in table for row in pyarrow.record_batch(batch).to_pylist()]


READERS: list[Callable[[adli.Table], Rows]] = [by_pyarrow, by_polars, by_duckdb, by_batches]


def expect(table: adli.Table, want: Rows) -> None:
    assert want
    for reader in READERS:
        assert reader(table) == want, reader.__name__


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.stem)
def test_moves_are_those_of_python_chess(path: Path) -> None:
    want = []
    for number, _, board, node in plies(path):
        legal = sorted(move.uci() for move in board.legal_moves)
        san = san_and_push(board, node.move)
        want.append((number, san, node.move.uci(), legal, board.is_check(), node.clock(), *score(node)))
    columns = ["game", "san", "uci", "legal_moves", "check", "clock_seconds", "eval_cp", "eval_mate"]
    expect(adli.moves(path, columns=columns, limit=LIMIT), want)


@pytest.mark.parametrize("path", INPUTS[:1] + INPUTS[6:], ids=lambda path: path.stem)
def test_games_are_those_of_python_chess(path: Path) -> None:
    want = []
    for game in games(path):
        rating = game.headers.get("WhiteElo", "")
        end = game.end().board()
        want.append((game.headers["Result"], int(rating) if rating.isdigit() else None, len(end.move_stack), end.fen()))
    expect(adli.games(path, columns=["result", "white_elo", "plies", "final_fen"], limit=LIMIT), want)


def test_hits_are_those_of_python_chess() -> None:
    path = INPUTS[0]
    want = [(number, node.board().fen()) for number, _, board, node in plies(path) if board.gives_check(node.move)]
    expect(adli.find("check", path, columns=["game", "fen"], all=True), want)
    expect(adli.find("check", path, columns=["game", "fen"]), sorted(dict(reversed(want)).items()))


def test_variations_are_searched_on_request(tmp_path: Path) -> None:
    (path := tmp_path / "a.pgn").write_text("1. e4 (1. d4) *")
    assert by_polars(adli.find('san == "d4"', path)) == []
    expect(adli.find('san == "d4"', path, columns=["ply"], variations=True), [(1,)])


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (adli.games(FIXTURES / "games"), ["convert"]),
        (adli.moves(FIXTURES / "games"), ["convert", "--table", "moves"]),
        (adli.find("mate", FIXTURES / "games"), ["find", "mate"]),
        (adli.games(FIXTURES / "games", sample=0.5, seed=7), ["convert", "--sample", "0.5", "--seed", "7"]),
        (adli.games(FIXTURES / "games", where="plies > 50", limit=3), ["convert", "--where=plies > 50", "--limit=3"]),
        (adli.games(FIXTURES / "games", rules="shatranj"), ["convert", "--rules", "shatranj"]),
        (adli.games(FIXTURES / "games", default_rules="atomic"), ["convert", "--default-rules", "atomic"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_tables_are_those_of_the_command(table: adli.Table, words: list[str], tmp_path: Path) -> None:
    command(*words, FIXTURES / "games", "-o", tmp_path / "a.parquet")
    want = pyarrow.parquet.read_table(tmp_path / "a.parquet")
    want = want.select([name for name in want.column_names if name != "adli_summary"])
    assert want.num_rows and table.columns == want.column_names
    assert pyarrow.schema(table).types == want.schema.types
    assert pyarrow.table(table).to_pylist() == want.to_pylist()


def test_a_table_with_no_rows_has_its_columns() -> None:
    table = adli.games(HISTORIC, columns=["white", "plies"], where="plies < 0")
    assert polars.DataFrame(table).schema == {"white": polars.String, "plies": polars.Int64}
    assert [reader(table) for reader in READERS] == [[]] * len(READERS)


def test_threads_and_compression_change_nothing(large: Path, tmp_path: Path) -> None:
    command("convert", large, "-o", tmp_path / "a.pgn.zst")
    columns = ["game", "white", "plies"]
    want = by_polars(adli.games(large, columns=columns, threads=1))
    expect(adli.games(tmp_path / "a.pgn.zst", columns=columns, threads=4), want)
    assert len(list(adli.games(large, columns=columns))) > 4
