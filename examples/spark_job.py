"""Runs adli over many files on Spark: a Parquet table of the games, and reports on them all.

    spark-submit examples/spark_job.py WHEEL OUT_DIR FILE... [--report NAME]...

Spark sends adli's wheel to each executor. They must all find the files and OUT_DIR at the paths given.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark import SparkFiles
from pyspark.sql import SparkSession


def install(wheel: str) -> Path:
    """Installs the wheel once for each executor, among the files that Spark removes when the job ends."""
    target = Path(SparkFiles.getRootDirectory(), "adli-installed").resolve()
    if not target.exists():
        fresh = Path(tempfile.mkdtemp(dir=target.parent))
        # The command needs none of the package's dependencies, so nothing is downloaded.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
        subprocess.run([*pip, "--target", str(fresh), SparkFiles.get(wheel)], check=True)
        try:
            fresh.rename(target)
        except OSError:
            # Another task of this executor may have come first.
            if not target.exists():
                raise
    return target


def adli(wheel: str, *words: str | Path, folder: str | None = None) -> None:
    environment = os.environ | {"PYTHONPATH": str(install(wheel))}
    command = [sys.executable, "-m", "adli", *words]
    subprocess.run(command, check=True, cwd=folder, env=environment, stdout=subprocess.DEVNULL)


def process(wheel: str, out: Path, reports: list[str], index: int, file: str) -> dict[str, Path]:
    """One task. Each output appears whole or not at all, so Spark may retry it."""
    counts = {report: out / "counts" / f"{report}-{index:06}.json.zst" for report in reports}
    with tempfile.TemporaryDirectory() as folder:
        # The file is fetched once. Its copy keeps its path, but for the root, as its name in the table.
        name = Path(*Path(file).parts[1:])
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        with open(file, "rb") as source, Path(folder, name).open("wb") as copy:
            shutil.copyfileobj(source, copy)
        table = out / "games" / f"part-{index:06}.parquet"
        adli(wheel, "convert", "--threads", "1", "-o", table, "--", name, folder=folder)
        for report, path in counts.items():
            options = ["--threads", "1", "--quiet", "--report", report, "--save", str(path)]
            adli(wheel, "stats", *options, "--", name, folder=folder)
    return counts


def run(spark: SparkSession, wheel: Path, out: Path, files: list[str], reports: list[str]) -> None:
    for folder in ("games", "counts"):
        (out / folder).mkdir(parents=True)
    spark.sparkContext.addFile(str(wheel))
    tasks = spark.sparkContext.parallelize(list(enumerate(files)), len(files))
    # collect() keeps the order of the files, so the sum is that of one pass over them.
    counts = tasks.map(lambda task: process(wheel.name, out, reports, *task)).collect()
    for report in reports:
        parts = [paths[report] for paths in counts]
        for form in ("json", "html"):
            adli(wheel.name, "stats", "-o", out / f"{report}.{form}", "--merge", *parts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--report", action="append", default=["summary"], help="one to make besides the summary")
    given = parser.parse_args()
    with SparkSession.builder.appName("adli").getOrCreate() as session:
        files = [str(file.resolve()) for file in given.files]
        run(session, given.wheel.resolve(), given.out.resolve(), files, given.report)
        session.read.parquet(f"{given.out}/games").groupBy("ruleset", "result").count().show()
