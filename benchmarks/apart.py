"""Whether one server can hurt another, through the real process. Each part yields table rows."""

import asyncio
import json
import statistics
import time
from functools import partial

from benchmarks import grow
from benchmarks.measure import BABBLE, spread
from benchmarks.running import bytes_written, learned, peak_megabytes, prepare, running
from tests.loopback import Discord, payloads, until
from tests.loopback.payloads import MEMBER

_EACH = 2_000  # messages in each of many servers
_ALONE = 2_000  # messages that arrive one by one, enough for several folds and merges
_UPLOAD_BYTES = 25_000_000
_PAUSE = 0.05


async def everything(chat, more, folder):
    texts = grow.texts(chat)
    for part in (forgetting, lone_messages, busy_neighbour, many_channels, start):
        async for figures in part(texts, more, folder / part.__name__):
            yield figures


async def _timed(awaitable):
    begun = time.perf_counter()
    await awaitable
    return time.perf_counter() - begun


async def _stored(discord, channel):
    """Answers once the server's queue is written, and writes nothing itself."""
    await discord.command(channel, "blocklist list")


async def forgetting(texts, _, folder):
    for servers in (10, 1000):
        async with Discord() as discord:
            channels = [discord.add_server() for _ in range(servers)]
            prepare(folder / str(servers), dict.fromkeys(channels, texts[:_EACH]))
            async with running(discord, folder / str(servers), "babble") as bot:
                await asyncio.sleep(3)  # for the work of starting
                seconds, before = [], bytes_written(bot)
                for author in range(1, 31):  # each of whom has one message
                    channel = channels[author % 10]
                    asked = discord.command(channel, "privacy forget", member=MEMBER + author)
                    seconds.append(await _timed(asked))
                written = (bytes_written(bot) - before) / len(seconds)
        name = f"Forgetting and wiping a message among {servers:,} servers"
        yield name, f"{1000 * statistics.median(seconds):.0f} ms, {written / 1e3:,.0f} KB"


async def lone_messages(texts, more, folder):
    for size in (5_000, len(texts)):
        async with Discord() as discord:
            channel = discord.add_server()
            prepare(folder / str(size), {channel: texts[:size]})
            async with running(discord, folder / str(size), "babble") as bot:
                before = bytes_written(bot)
                for text in more[:_ALONE]:
                    discord.say(channel, text)
                    await _stored(discord, channel)
                written = (bytes_written(bot) - before) / _ALONE
        yield f"Written for a message that arrives alone, at {size:,}", f"{written / 1e3:.0f} KB"


def _as_file(texts, most_bytes):
    data = "\n".join(json.dumps({"text": text}) for text in texts).encode()
    return data[:most_bytes].rpartition(b"\n")[0]


async def busy_neighbour(texts, more, folder):
    """A large server does its worst, and a small one asks for lines and deletes messages."""
    async with Discord() as discord:
        large, small = discord.add_server(), discord.add_server()
        secret = discord.add_channel(large.server)
        hidden = 3 * len(texts) // 10
        prepare(folder, {large: texts[hidden:], secret: texts[:hidden], small: texts[:_EACH]})
        (folder / "more.jsonl").write_bytes(_as_file(more, 10**9))
        upload = discord.attachment("chat.jsonl", _as_file(texts, _UPLOAD_BYTES))

        async def flood():
            asked = [
                ("chain next", {"words": "the"}),
                ("babble", {"lines": 8}),
                ("chain stats", {}),
            ]
            await asyncio.gather(
                *(discord.command(large, name, **how) for name, how in asked * 100)
            )

        async def terminal(*arguments):
            settings = {"DISCORD_TOKEN": ""}
            with discord.launch(folder, BABBLE, *arguments, **settings) as process:
                assert await process.ended() == 0, process.log

        async def delete():
            message = discord.say(small, "soon to be deleted")
            await _stored(discord, small)
            discord.delete(small, message)
            return await _timed(_stored(discord, small))

        async with running(discord, folder, "babble") as bot:
            for _ in range(300):  # so that it holds all that it will keep
                await discord.command(large, "babble")
            for name, work in {
                "300 of its heaviest requests": flood,
                "a 25 MB upload": lambda: discord.command(
                    large, "corpus add", name="a", file=upload
                ),
                "an import from the terminal": lambda: terminal(
                    "import", "more.jsonl", "--server", str(large.server)
                ),
                "doctor": lambda: terminal("doctor"),
                "forgetting a member who is in every volume": lambda: discord.command(
                    large, "privacy optout"
                ),
            }.items():
                task, lines, deletes = asyncio.create_task(_timed(work())), [], []
                while not task.done():
                    lines.append(await _timed(discord.command(small, "babble")))
                    deletes.append(await delete())
                    await asyncio.sleep(_PAUSE)
                yield (
                    f"Another server during {name} ({await task:.1f} s)",
                    f"`/babble` p99 {spread(lines)[1]:.0f} ms, "
                    f"slowest delete {1000 * max(deletes):.0f} ms",
                )
            yield "Peak memory through all that", f"{peak_megabytes(bot):.0f} MB"

            before = await learned(discord, large)
            discord.change(secret, permission_overwrites=payloads.only_for(secret, MEMBER + 1))
            seconds = await _timed(discord.command(large, "babble"))
            gone = before - await learned(discord, large)
            yield f"The next line after {gone:,} messages turn private", f"{1000 * seconds:.0f} ms"


async def many_channels(texts, _, folder):
    for count in (1, 30):
        async with Discord() as discord:
            server = discord.add_server().server
            channels = [discord.add_channel(server) for _ in range(count)]
            for channel in channels:
                discord.change(
                    channel, permission_overwrites=payloads.only_for(channel, MEMBER + 1)
                )
            shares = {channel: texts[:60_000][at::count] for at, channel in enumerate(channels)}
            prepare(folder / str(count), shares)
            async with running(discord, folder / str(count), "babble"):
                heard = await learned(discord, channels[0])
                seconds = [await _timed(discord.command(channels[0], "babble")) for _ in range(300)]
        yield (
            f"`/babble` from {heard:,} messages in {count} closed channel(s)",
            f"{spread(seconds)[0]:.1f} ms",
        )


async def start(texts, _, folder):
    for servers, each in ((100, 10), (1000, 10), (10_000, 1)):
        async with Discord() as discord:
            firsts = [discord.add_server() for _ in range(servers)]
            others = [
                discord.add_channel(first.server) for first in firsts for _ in range(each - 1)
            ]
            prepare(folder / str(servers), dict.fromkeys(firsts + others, texts[:20]))
            begun = time.perf_counter()
            async with running(discord, folder / str(servers), "babble") as bot:
                await until(partial(_answers, discord, firsts[-1]))
                seconds = time.perf_counter() - begun
                await asyncio.sleep(5)
                name = f"Start, with {servers * each:,} learning channels in {servers:,} servers"
                yield name, f"{seconds:.1f} s, {peak_megabytes(bot):.0f} MB"


async def _answers(discord, channel):
    return not (await discord.command(channel, "babble")).private
