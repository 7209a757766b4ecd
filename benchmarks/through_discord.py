"""The real process behind a gateway on loopback: live learning, and every feature's latency."""

import asyncio
import json
import random
import time

from benchmarks import grow
from benchmarks.measure import BABBLE, process, spread
from benchmarks.running import learned, longest_stall, megabytes, prepare, running
from benchmarks.side_by_side import seeds
from tests.loopback import Discord, until
from tests.loopback.payloads import MEMBER

_KNOWN = 1_000  # messages that each server has learned before a burst
_PAUSE = 0.1  # seconds between requests while other work goes on
_STREAM = 1_000  # messages a second, into the one server that is being asked


async def live(texts, folder, servers):
    """Messages a second for a bare bot and for Babble, how many were lost, and Babble's memory."""
    folder.mkdir()
    texts = [f"ok {text}" for text in texts if "||" not in text and "```" not in text]

    def events():
        rng = random.Random(1)
        return [discord.prepare(rng.choice(channels), text) for text in texts]

    async with Discord() as discord:
        channels = [discord.add_server() for _ in range(servers)]
        async with running(discord, folder, "bare", str(len(texts))) as bot:
            prepared, start = events(), time.perf_counter()
            discord.send(prepared)
            await bot.logged("Heard all")
            bare = len(texts) / (time.perf_counter() - start)
    async with Discord() as discord:  # another, or Babble would catch up on the first burst
        channels = [discord.add_server() for _ in range(servers)]
        prepare(folder, dict.fromkeys(channels, texts[:_KNOWN]))
        async with running(discord, folder, "babble", str(len(texts) + 1)) as bot:
            known = sum([await learned(discord, channel) for channel in channels])
            prepared, since, start = events(), len(bot.log), time.perf_counter()
            discord.send(prepared)
            discord.say(channels[0], "the last one")
            await bot.logged("Stored all")
            rate = len(texts) / (time.perf_counter() - start)
            stored = sum([await learned(discord, channel) for channel in channels])
            for channel in channels:
                await discord.command(channel, "babble")
            return (
                bare,
                rate,
                known + len(texts) + 1 - stored,
                megabytes(bot),
                longest_stall(bot, since),
            )


async def features(chat, more, folder):
    """Yields a name, the median and p99 in ms, and the event loop's longest stall meanwhile."""
    folder.mkdir()
    common, rare = seeds(chat)
    rng, texts = random.Random(1), grow.texts(more)
    async with Discord() as discord:
        channel = discord.add_server()
        past = discord.add_channel(channel.server)
        discord.add_history(past, texts[:50_000])
        server = "--server", str(channel.server)
        # One member gets a tenth of the messages, to be imitated and forgotten.
        with chat.open(encoding="utf-8") as lines, (folder / "chat.jsonl").open("w") as file:
            for number, record in enumerate(map(json.loads, lines)):
                print(json.dumps(record | ({} if number % 10 else {"author": MEMBER})), file=file)
        process(BABBLE, "import", folder / "chat.jsonl", *server, database=folder / "babble.db")

        async with running(discord, folder, "babble") as bot:

            async def timed(name, ask, times=100, going=None):
                since, seconds = len(bot.log), []
                while going() if going else len(seconds) < times:
                    start = time.perf_counter()
                    await ask()
                    seconds.append(time.perf_counter() - start)
                    await asyncio.sleep(_PAUSE if going else 0)
                return name, *spread(seconds), longest_stall(bot, since)

            def babble(**options):
                return lambda: discord.command(channel, "babble", **options)

            def word():
                return rng.choice(common + rare)

            def seeded(**options):
                return lambda: discord.command(channel, "babble", seed=word(), **options)

            def completing():
                return discord.autocomplete(channel, "babble", "seed", word()[: rng.randrange(4)])

            async def stored(act):
                act()
                await discord.command(channel, "chatter mute", minutes=0)  # waits for the queue

            await discord.command(channel, "learning on")
            for name, ask in {
                "/babble": babble(),
                "seed:": seeded(),
                "seed: anywhere:": seeded(anywhere=True),
                "unknown seed": lambda: babble(seed=word() + "qx")(),
                "autocomplete": completing,
                "user:": babble(user=MEMBER),
                "source:lyrics": babble(source="lyrics"),
                "source:lyrics lines:8": babble(source="lyrics", lines=8),
                "mix:lyrics": babble(mix="lyrics"),
                "lines:8": babble(lines=8),
                "wildness:tame": babble(wildness="tame"),
                "wildness:wild": babble(wildness="wild"),
                "/song": lambda: discord.command(channel, "song"),
                "/story": lambda: discord.command(channel, "story"),
                "/chain next": lambda: discord.command(channel, "chain next", words=word()),
                "/chain next words:the": lambda: discord.command(
                    channel, "chain next", words="the"
                ),
                "/chain stats": lambda: discord.command(channel, "chain stats"),
                "/privacy status": lambda: discord.command(channel, "privacy status"),
            }.items():
                yield await timed(name, ask)
            yield "memory after all that, MB", megabytes(bot), None, None

            blocked = ",".join(
                rng.sample(sorted({w for t in texts[:9999] for w in t.split() if w.isalpha()}), 500)
            )
            await discord.command(channel, "blocklist add", words=blocked)
            yield await timed("/babble, 500 blocked", babble())
            yield await timed(
                "/chain next, 500 blocked",
                lambda: discord.command(channel, "chain next", words="the"),
            )
            await discord.command(channel, "blocklist remove", words=blocked)

            ids = [discord.say(channel, text, MEMBER + 1) for text in texts[:1200]]
            await stored(lambda: None)
            yield await timed(
                "a message, until stored",
                lambda: stored(lambda: discord.say(channel, rng.choice(texts))),
            )
            yield await timed(
                "an edit, until stored",
                lambda: stored(lambda: discord.edit(channel, rng.choice(ids), rng.choice(texts))),
            )
            yield await timed(
                "a delete, until stored", lambda: stored(lambda: discord.delete(channel, ids.pop()))
            )
            yield await timed(
                "100 deleted, until stored",
                lambda: stored(lambda: discord.delete(channel, *[ids.pop() for _ in range(100)])),
                10,
            )

            async def stream():
                for start in range(0, 20 * _STREAM, _STREAM // 50):
                    for text in texts[start : start + _STREAM // 50]:
                        discord.say(channel, text, MEMBER + 2)
                    await asyncio.sleep(0.02)

            async def backfill():
                await discord.command(channel, "learning off")
                await discord.command(past, "learning on")
                reply = await discord.command(past, "learning backfill")
                await until(lambda: "finished" in reply.text, 900)

            async def import_beside():
                with discord.launch(folder, "babble", "import", str(more), *server) as importing:
                    await importing.ended()

            for name, work in {
                f"{_STREAM:,} messages a second stream in": stream,
                "50,000 are backfilled": backfill,
                "200,000 are imported": import_beside,
                "a tenth is forgotten": lambda: discord.command(channel, "privacy forget"),
            }.items():
                await stored(lambda: None)
                task, start = asyncio.create_task(work()), time.perf_counter()
                row = await timed(name, seeded(), going=lambda task=task: not task.done())
                await task
                yield f"seed:, while {name} ({time.perf_counter() - start:.0f} s)", *row[1:]
