"""Compares the figures of `adli stats` with those that DuckDB computes from the exported tables.

Usage: python stats_duckdb.py PATH_TO_ADLI [CORPUS_DIR]
"""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

ROOT = Path(__file__).resolve().parents[2]

COLUMNS = "ruleset,valid,year,white,black,result,white_elo,black_elo,eco,opening,termination,plies,ending,claims"
COLUMNS += ",event,tag.FEN"

VIEWS = """
create view scored as
    select *, case result when '1-0' then 1 when '1/2-1/2' then 0.5 when '0-1' then 0 end::double as points,
        case when valid and ending is null and result = '1/2-1/2' then split_part(claims, ' ', 1) end as claim,
        valid and plies < 2 and result in ('1-0', '0-1') and termination is distinct from 'Normal'
            and "tag.FEN" is null
            and 2 * count(*) filter (plies = 0 and result <> '*') over same_event
                <= count(*) filter (result <> '*') over same_event as is_forfeit
    from games window same_event as (partition by regexp_replace(event, '^Round [0-9]+:.*', ''));
create view sides as
    select * replace (case when not is_forfeit then their_elo end as their_elo) from (
        select white as player, white_elo as elo, black_elo as their_elo, points, true as is_white, is_forfeit
        from scored union all select black, black_elo, white_elo, 1 - points, false, is_forfeit from scored);
"""

TOTALS = """
    count(*) as games, count(*) filter (valid) as valid, count(*) filter (not valid) as invalid,
    coalesce(sum(plies) filter (valid), 0) as plies, avg(plies) filter (valid) as mean_plies,
    avg(points) as white_score,
    round((coalesce(sum(white_elo), 0) + coalesce(sum(black_elo), 0))
        / nullif(count(white_elo) + count(black_elo), 0)) as mean_rating
"""

# Each gives a row for everything that the summary counts under that name.
COUNTS = {
    "results": "select result from games",
    "endings": "select ending from games where valid",
    "claims": "select claim from scored",
    "terminations": """select coalesce(lower(regexp_replace(termination, '^.* won ', 'won ')), 'not stated')
        from scored where valid and ending is null and claim is null""",
    "lengths": "select plies // 10 * 10 from games where valid",
    "years": "select year from games",
    "ratings": "select elo // 50 * 50 from sides",
    "rulesets": "select ruleset from games",
    "openings": "select coalesce(opening, eco) from games",
    "opening_families": """select trim(regexp_replace(coalesce(opening, name, eco), '[:,].*', ''))
        from games left join (select eco, first(name) as name from codes group by eco) using (eco)""",
    "players": "select player from sides",
}

PLAYERS = """
select player, count(*) as games, count(*) filter (points = 1) as wins, avg(points) as score,
    avg(points) filter (is_white) as white_score, avg(points) filter (not is_white) as black_score,
    round(avg(elo)) as rating, round(avg(their_elo) filter (points is not null)) as opponent_rating,
    round(avg(their_elo) filter (points is not null) + margin(avg(points) filter (their_elo is not null)))
        as performance
from sides where player <> 'bye' group by player order by games desc, player
"""

MARGIN = """create macro margin(p) as
    case p when 0 then -800 when 1 then 800 else greatest(-800, least(800, 400 * log10(p / (1 - p)))) end"""


def rows(database: duckdb.DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    result = database.sql(query)
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]


def differences(what: str, expected: list[dict[str, Any]], found: list[dict[str, Any]]) -> Iterator[str]:
    if len(expected) != len(found):
        yield f"{what}: {len(found)} rows, not {len(expected)}"
    for ours, theirs in zip(found, expected, strict=False):
        for name, value in theirs.items():
            is_close = isinstance(value, float) and math.isclose(ours[name] or 0, value, abs_tol=1e-6)
            if ours[name] != value and not (is_close and ours[name] is not None):
                yield f"{what}: {name} is {ours[name]}, not {value}"


def check(adli: str, file: Path, table: Path) -> Iterator[str]:
    def run(*arguments: str) -> str:
        return subprocess.run([adli, *arguments, "--quiet", file], check=True, stdout=subprocess.PIPE).stdout.decode()

    run("convert", "--columns", COLUMNS, "-o", str(table))
    database = duckdb.connect()
    database.read_parquet(str(table)).create_view("games")
    database.read_csv(str(ROOT / "src" / "query" / "openings" / "eco.tsv"), sep="\t", quotechar="").create_view("codes")
    database.execute(VIEWS + MARGIN)

    summary = json.loads(run("stats", "--format", "json", "--by", "year", "--top", "1000000"))
    yield from differences("totals", rows(database, f"select {TOTALS} from scored"), [summary])
    by_year = rows(database, f"select year, {TOTALS} from scored group by year order by year nulls last")
    yield from differences("by year", by_year, summary["groups"])
    for name, query in COUNTS.items():
        counts = database.sql(f"select key::text, count(*) from ({query}) t(key) where key is not null group by key")
        if dict(counts.fetchall()) != {key: count for key, count in summary[name].items() if count}:
            yield f"{name} differ"
    players = json.loads(run("stats", "--format", "json", "--report", "players"))["players"]
    yield from differences("players", rows(database, PLAYERS), players)


def main() -> None:
    files = sorted((Path(sys.argv[2], "bulk") if len(sys.argv) > 2 else ROOT / "fixtures" / "stats").glob("*.pgn"))
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "games.parquet")
        faults = [f"{file.name}: {fault}" for file in files for fault in check(sys.argv[1], file, table)]
    if faults or not files:
        sys.exit("\n".join(faults[:50]) or "there is no file to compare")
    print(f"the statistics of {len(files)} files equal DuckDB's")


if __name__ == "__main__":
    main()
