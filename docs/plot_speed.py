#!/usr/bin/env python3
"""Plots the output of `luge bench --csv`: plot_speed.py RESULTS.csv PICTURE.svg"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Curves = dict[str, dict[int, float]]  # TFLOP/s by contender, then by order

COLOURS = {"luge": "#c0392b", "cusolver": "#2c6fad"}
DASHES = {"resident": "-", "pinned": ":", "": "--"}
COLUMNS = {"precision", "routine", "n", "contender", "gflops"}


def read_results(path: Path) -> dict[str, Curves]:
    """Skips rows without a rate, and luge's variants."""
    results: dict[str, Curves] = defaultdict(lambda: defaultdict(dict))
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = csv.DictReader(file, restval="")
        if missing := COLUMNS - set(rows.fieldnames or ()):
            raise ValueError(f"no column {', '.join(sorted(missing))} in the first line")
        for row in rows:
            if row["gflops"] and not row.get("variant"):
                curve = results[row["precision"] + row["routine"]][row["contender"]]
                curve[int(row["n"])] = float(row["gflops"]) / 1000
    if not results:
        raise ValueError("no results")
    return results


def draw(axes: Axes, routine: str, curves: Curves) -> None:
    for contender, curve in curves.items():
        library, _, memory = contender.partition("-")
        orders = sorted(curve)
        axes.plot(
            orders,
            [curve[n] for n in orders],
            label=contender,
            color=COLOURS.get(library, "grey"),
            linestyle=DASHES.get(memory, "-."),
            marker="o",
            markersize=3,
        )
    orders = sorted({n for curve in curves.values() for n in curve})
    axes.set_xscale("log", base=2)
    axes.set_xticks(orders, [str(n) for n in orders])
    axes.set(title=routine, xlabel="n", ylabel="TFLOP/s", ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, fontsize="small")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    try:
        results = read_results(arguments.results)
    except (OSError, ValueError) as error:
        parser.error(f"{arguments.results}: {error}")

    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(5 * len(results), 3.8), layout="constrained")
    for index, (routine, curves) in enumerate(results.items()):
        draw(figure.add_subplot(1, len(results), index + 1), routine, curves)
    figure.savefig(arguments.picture)


if __name__ == "__main__":
    main()
