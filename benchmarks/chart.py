"""Draws the first table of docs/performance.md to docs/performance.svg. It needs matplotlib."""

from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).resolve().parent.parent / "docs"
SERIES = {"AVX2": "#1f6f8b", "SSE": "#a5d3e2", "ozz": "#d9822b"}


def read_table() -> dict[str, list[float]]:
    """The workloads that have a figure in every series."""
    text = (DOCS / "performance.md").read_text(encoding="utf-8")
    lines = text[text.index("\n|") :].strip().split("\n\n")[0].splitlines()[2:]
    rows = [[cell.strip(" `") for cell in line.split("|")[1:]] for line in lines]
    cells = {row[0]: row[1 : 1 + len(SERIES)] for row in rows}
    return {
        name: [float(cell.replace(",", "")) for cell in own]
        for name, own in cells.items()
        if all(own)
    }


def main() -> None:
    """One panel for each workload, on a scale of its own."""
    table = read_table()
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sinew"})
    figure, panels = plt.subplots(1, len(table), figsize=(10, 2), sharey=True)
    for panel, (name, times) in zip(panels, table.items(), strict=True):
        bars = panel.barh(list(SERIES), times, color=list(SERIES.values()))
        panel.bar_label(bars, fmt="{:,.0f}", padding=3)
        panel.set(title=name, xticks=[], xlim=(0, max(times) * 1.3), ylim=(2.6, -0.6))
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    figure.supxlabel("Nanoseconds for each character; shorter is better", fontsize=10)
    figure.tight_layout()
    figure.savefig(DOCS / "performance.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
