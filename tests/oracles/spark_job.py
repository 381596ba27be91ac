"""Runs examples/spark_job.py on a local Spark, and compares what it leaves with one plain run.

Usage: python spark_job.py WHEEL [CORPUS_DIR]. Needs pyspark, duckdb, Java, and that wheel installed.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parents[2]
REPORTS = ["summary", "players", "crosstable", "openings", "pieces", "match", "accuracy", "clocks", "ratings"]
# Clocks and scores; a file that is not UTF-8; and games that two files spell differently.
ARCHIVES = ["lichess-db-2021-10", "otb-dortmund", "otb-london1851", "otb-world-matches"]


def serve_once(pipe: Path, source: Path) -> None:
    """Stands in for a file, and is gone as soon as it has been opened."""
    with pipe.open("wb") as writer:
        pipe.unlink()
        writer.write(source.read_bytes())


def content(report: Path) -> bytes:
    """All but what a page has from the files themselves: their names, their warnings and its sample games."""
    own = rb'<p class="source">.*?</p>|<p class="note">Warning: .*?</p>\n?|<script type="application/json".*\n'
    return re.sub(own, b"", report.read_bytes())


def main() -> None:
    wheel, adli = Path(sys.argv[1]).resolve(), [sys.executable, "-m", "adli"]
    sources = sorted((ROOT / "fixtures" / "stats").glob("*.pgn"))
    if len(sys.argv) > 2:
        sources += [Path(sys.argv[2], "bulk", f"{name}.pgn").resolve() for name in ARCHIVES]
    environment = os.environ | {
        "PYSPARK_PYTHON": sys.executable,
        "PYSPARK_SUBMIT_ARGS": "--master local[2] --conf spark.ui.enabled=false pyspark-shell",
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    with tempfile.TemporaryDirectory() as scratch:
        out, plain = Path(scratch, "spark"), Path(scratch)
        files = [plain.resolve() / source.name for source in sources]
        for file, source in zip(files, sources, strict=True):
            os.mkfifo(file)
            threading.Thread(target=serve_once, args=[file, source], daemon=True).start()
        job = [sys.executable, str(ROOT / "examples" / "spark_job.py"), str(wheel), str(out), *map(str, files)]
        job += [f"--report={report}" for report in REPORTS[1:]]
        subprocess.run(job, check=True, cwd=scratch, env=environment)

        for file, source in zip(files, sources, strict=True):
            file.symlink_to(source)
        names = [file.relative_to("/") for file in files]
        subprocess.run([*adli, "convert", "--quiet", *names, "-o", plain / "games.parquet"], check=True, cwd="/")
        for report, name in [(report, f"{report}.{form}") for report in REPORTS for form in ("json", "html")]:
            command = [*adli, "stats", "--quiet", "--report", report, *map(str, names), "-o", str(plain / name)]
            subprocess.run(command, check=True, cwd="/")
            if content(out / name) != content(plain / name):
                sys.exit(f"{name}: Spark's differs from one plain run's")

        parts, whole = (
            duckdb.read_parquet(str(path)).order("file, game").fetchall()
            for path in (out / "games" / "*.parquet", plain / "games.parquet")
        )
        games = json.loads((out / "summary.json").read_text())["games"]
        if parts != whole or len(parts) != games or games == 0:
            sys.exit(f"the tables differ: {len(parts)} rows from Spark, {len(whole)} from one run, {games} counted")
        if not any(str(row[-1]).startswith("chess:") for row in parts):
            sys.exit("Spark's tables have no summaries")
    print(f"Spark equals one plain run: {games} games in {len(files)} files")


if __name__ == "__main__":
    main()
