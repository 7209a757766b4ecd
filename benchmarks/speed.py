"""Babble's speed and size beside markovify and cobe, in one run. Prints Markdown tables.

python -m benchmarks.speed CHAT.jsonl.gz
"""

import argparse
import asyncio
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import apart, command_line, grow, side_by_side, through_discord
from benchmarks.measure import RUNS
from benchmarks.tables import head, row

PARTS = ("peers", "cobe", "markup", "live", "apart", "discord", "commands")


def chart(ratios, size, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        [name.rsplit(",", 1)[0] + " (p99)" * ("p99" in name) for name in ratios],
        list(ratios.values()),
        color="#5865f2",
    )
    axes.bar_label(bars, fmt="%.1f×", padding=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(
        xscale="log", xlim=(0.5, 2 * max(ratios.values())), xlabel="markovify's figure ÷ Babble's"
    )
    axes.set_title(f"Babble beside markovify at {size:,} messages")
    axes.invert_yaxis()
    figure.savefig(path, dpi=110)


async def over_the_gateway(parts, chat, more, folder):
    if "live" in parts:
        cobe = side_by_side.contender("cobe_live", chat, folder / "live.cobe")["output"]
        head("Servers", "Babble /s", "cobe /s", "Bare discord.py /s", "Lost", "MB", "Stall, ms")
        texts = grow.texts(more)[:100_000]
        for servers in (200, 1000):
            runs = [
                await through_discord.live(texts, folder / f"{servers}-{run}", servers)
                for run in range(RUNS)
            ]
            bare, rate, *rest = zip(*runs, strict=True)
            row(servers, median(rate), cobe, median(bare), *map(max, rest))
    if "apart" in parts:
        head("Beside other servers", "Figure")
        async for figures in apart.everything(chat, grow.texts(more), folder / "apart"):
            row(*figures)
    if "discord" in parts:
        head("Through Discord", "Median, ms", "p99, ms", "Longest stall, ms")
        async for figures in through_discord.features(chat, more, folder / "discord"):
            row(*figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2_000, 20_000, 200_000, 1_000_000])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--chart", type=Path, help="where to draw the last size's ratios")
    arguments = parser.parse_args()
    parts, real = arguments.parts, grow.real_messages(arguments.chat)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size in arguments.sizes:
            chat = grow.write(real, size, folder / f"{size}.jsonl")
            if "peers" in parts:
                head(f"{size:,} messages", "Babble", "Peer", "Its figure", "Ratio")
                rows = side_by_side.compare(chat, size, folder, "cobe" in parts)
                for figures in rows:
                    row(*figures, figures[3] and figures[3] / figures[1])
            if "markup" in parts and size >= side_by_side.RACED_FROM:
                marked = grow.write(grow.with_markup(real), size, folder / "markup.jsonl")
                head(f"{size:,} messages with markup", "Babble", "markovify", "Ratio")
                ours, theirs = side_by_side.race(
                    marked, folder / "markup.db", folder / "markup.json"
                )
                row(
                    "Import, s",
                    ours["seconds"],
                    theirs["seconds"],
                    theirs["seconds"] / ours["seconds"],
                )
        if arguments.chart:
            ratios = {
                what: theirs / ours
                for what, ours, peer, theirs in rows
                if peer == "markovify" and theirs
            }
            chart(ratios, size, arguments.chart)
        more = grow.write(real, 200_000, folder / "more.jsonl", seed=2, skip=len(real) // 2)
        asyncio.run(over_the_gateway(parts, chat, more, folder))
        if "commands" in parts and "peers" in parts:
            head("Command", "Seconds", "MB")
            for figures in command_line.commands(chat, folder / f"{size}.db", folder / "commands"):
                row(*figures)


if __name__ == "__main__":
    main()
