"""Asks the same questions of tables that other programs have written or edited, and of their games as JSONL.

Usage: questions.py ADLI [CORPUS]

CORPUS has real archives under bulk/. Without it, the fixtures serve.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import duckdb
import polars
import pyarrow.parquet

ROOT = Path(__file__).resolve().parents[2]
FILTERS = [
    'white_elo >= 2500 and result == "0-1"',
    "black_elo < 1700 or not white_elo",
    "not white_elo > 2400",
    "rating_band == 2200",
    'date >= "2020.06" and eco ~ "^B"',
    "year == 2001",
    "tag.Board == 2",
    "game > 1000 and game <= 1010",
    'any(material("KRPvKR"))',
]
SEARCH = 'reaches("rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR") and white_elo > 2000'
TYPED = """white, black, result, white_elo::double as WhiteElo, black_elo::int as BlackElo, eco as ECO,
    try_strptime(date, '%Y.%m.%d')::date as UTCDate, game % 4 as Board, movetext"""
WHOLE = """'[WhiteElo "2600"] [Date "2001.01.01"] ' || movetext"""
QUERIES = {
    "edited": "select * replace (white_elo + 100 as white_elo, lag(movetext) over () as movetext) from own where valid",
    "typed": f"select {TYPED} from own where valid order by WhiteElo",
    "dated": f"select {TYPED} from own where valid order by UTCDate",
    "whole games": f"select white_elo, year, result, if(game % 50 = 0, {WHOLE}, movetext) as pgn from own order by 1",
}


def adli(*arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([sys.argv[1], *map(str, arguments), "--quiet"], capture_output=True)


def tables(own: Path) -> Iterator[Path]:
    yield own
    polars.read_parquet(own).reverse().write_parquet(path := own.with_stem("polars"), row_group_size=500)
    yield path
    duckdb.read_parquet(str(own)).create_view("own")
    for name, query in QUERIES.items():
        table = duckdb.execute(query).to_arrow_table()
        pyarrow.parquet.write_table(table, path := own.with_stem(name), row_group_size=200)
        yield path
    path = own.with_stem("duckdb")
    duckdb.execute(f"copy ({QUERIES['edited']}) to '{path}'")
    yield path


def answers_agree(table: Path) -> int:
    games = table.with_suffix(".jsonl")
    adli("convert", table, "-o", games)
    questions = [["find", SEARCH, "--columns", "game,ply,white,fen"]]
    for columns in ("game,white,plies,final_fen", "game,white,result,white_elo,year"):
        questions += [["convert", "--to", "csv", "--columns", columns, "--where", where] for where in FILTERS]
    rows = 0
    for question in questions:
        got, want = (adli(*question, path).stdout for path in (table, games))
        if got != want or not want:
            sys.exit(f"{table.name}: another answer to {question}")
        rows += want.count(b"\n") - 1
    return rows


def groups_are_skipped(table: Path) -> None:
    """The first row group has the lowest ratings. Once it is spoiled, only a job that needs it can tell."""
    question = ["convert", str(table), "--where", "white_elo > 2700"]
    want = adli(*question).stdout
    group = pyarrow.parquet.read_metadata(table).row_group(0)
    size = sum(group.column(at).total_compressed_size for at in range(group.num_columns))
    with table.open("r+b") as file:
        file.seek(len(b"PAR1"))
        file.write(bytes(size))
    got = adli(*question)
    if (got.returncode, got.stdout) != (0, want) or adli("check", table).returncode != 2:
        sys.exit("a row group was read in vain, or its damage went unnoticed")


def main() -> None:
    sources = sorted((ROOT / "fixtures" / "stats").glob("*.pgn"))
    if len(sys.argv) > 2:
        sources += [Path(sys.argv[2], "bulk", f"{name}.pgn") for name in ("twic1599", "otb-scarborough-2001")]
    with tempfile.TemporaryDirectory() as folder:
        own = Path(folder, "own.parquet")
        adli("convert", *sources, "-o", own)
        for table in tables(own):
            print(f"{table.name}: {answers_agree(table)} rows of answers agree")
        if len(sys.argv) > 2:
            groups_are_skipped(own.with_stem("typed"))


if __name__ == "__main__":
    main()
