"""Runs adli over many files on Spark: a Parquet table of the games, and reports on them all.

    spark-submit examples/spark_job.py ADLI OUT_DIR FILE... [--report NAME]...

Every executor must find the binary, the files and OUT_DIR at the paths given.
"""

import argparse
import subprocess
from pathlib import Path

from pyspark.sql import SparkSession


def process(adli: str, out: Path, reports: list[str], index: int, file: str) -> dict[str, Path]:
    """One task. Each output appears whole or not at all, so Spark may retry it."""
    common = [file, "--threads", "1", "--quiet"]
    subprocess.run([adli, "convert", *common, "-o", out / "games" / f"part-{index:06}.parquet"], check=True)
    counts = {report: out / "counts" / f"{report}-{index:06}.json.zst" for report in reports}
    for report, path in counts.items():
        command = [adli, "stats", *common, "--report", report, "--save", str(path)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return counts


def run(spark: SparkSession, adli: str, out: Path, files: list[str], reports: list[str]) -> None:
    for folder in ("games", "counts"):
        (out / folder).mkdir(parents=True)
    tasks = spark.sparkContext.parallelize(list(enumerate(files)), len(files))
    # collect() keeps the order of the files, so the sum is that of one pass over them.
    counts = tasks.map(lambda task: process(adli, out, reports, *task)).collect()
    for report in reports:
        parts = [paths[report] for paths in counts]
        for form in ("json", "html"):
            subprocess.run([adli, "stats", "-o", out / f"{report}.{form}", "--merge", *parts], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adli")
    parser.add_argument("out", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--report", action="append", default=["summary"], help="one to make besides the summary")
    given = parser.parse_args()
    with SparkSession.builder.appName("adli").getOrCreate() as session:
        run(session, given.adli, given.out.resolve(), [str(file.resolve()) for file in given.files], given.report)
        session.read.parquet(f"{given.out}/games").groupBy("ruleset", "result").count().show()
