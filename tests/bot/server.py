"""What people do with the bot in a simulated server."""

import json
from itertools import count

from bot.model import SERVER
from tests.bot.grounds import Grounds
from tests.engine.helpers import exported

_numbers = count()


class Server(Grounds):
    async def channel(self, *, learning=False, **options):
        channel = await super().channel(**options)
        if learning:
            await self.run("learning on", channel)
        return channel

    async def say(self, *texts, where=None, by=None, **options):
        """Post the messages one by one; returns the last."""
        for text in texts:
            message = await (by or self.member).send(where or self.general, text, **options)
        return message

    async def run(self, command, where=None, by=None, **options):
        """The reply to a slash command, by the admin unless another member is named."""
        result = await (by or self.admin).slash(where or self.general, command, **options)
        return _reply(result)

    async def click(self, reply, label, by=None):
        return _reply(await (by or self.admin).click(reply, label=label))

    async def use_menu(self, name, message, by, where=None):
        return _reply(await by.context_menu(where or self.general, name, message))

    async def pick(self, panel, picker, *values, by=None):
        return _reply(await (by or self.admin).select(panel, values, custom_id=picker))

    async def set_up(self, by=None, **pickers):
        panel = await self.run("setup", by=by)
        for picker, values in pickers.items():
            await self.pick(panel, picker, *values, by=by)
        return await self.click(panel, "Save", by)

    async def pages(self, reply, by=None):
        pages = [reply.content]
        while "Next page" in labels(reply):
            await self.click(reply, "Next page", by)
            if reply.content == pages[0]:
                break
            pages.append(reply.content)
        return pages

    async def status(self, by=None):
        return "\n".join(await self.pages(await self.run("learning status", by=by), by))

    async def learns_in(self, channel):
        text = f"said as number {next(_numbers)}"
        await self.say(text, where=channel)
        return text in self.learned()

    async def forget(self, **options):
        """/learning forget, confirmed."""
        return await self.click(await self.run("learning forget", **options), "Forget")

    async def upload(self, name, lines, file="upload.txt", **options):
        data = "\n".join(lines).encode()
        return await self.run("corpus add", name=name, file=(file, data), **options)

    async def upload_export(self, name, messages, channel_id, **options):
        """Upload messages, given as pairs of id and text, as an export of a channel."""
        common = {"author": str(self.member.id), "channel": str(channel_id)}
        lines = [json.dumps({"id": str(id_), "text": text, **common}) for id_, text in messages]
        return await self.upload(name, lines, "export.jsonl", **options)

    async def suggestions(self, typed, where=None, command="babble", option="seed", **filled):
        where = where or self.general
        choices = await self.admin.autocomplete(where, command, option, typed, **filled)
        return [choice["value"] for choice in choices]

    async def lines(self, times=1, **options):
        """The text of several public replies to /babble."""
        replies = [await self.run("babble", **options) for _ in range(times)]
        assert not any(reply.ephemeral for reply in replies), replies
        return [reply.content for reply in replies]

    async def line(self, **options):
        return (await self.lines(**options))[0]

    async def chart(self, words, **options):
        """/chain next as each follower's count."""
        reply = await self.run("chain next", words=words, **options)
        assert not reply.ephemeral, reply
        rows = [row.split("`", 2) for row in reply.content.splitlines() if row.startswith("`")]
        return {word.strip(): int(bar.split()[-1].replace(",", "")) for _, bar, word in rows}

    async def knows(self, word, where=None, **options):
        """Whether a word can be had here. Every way of asking for it must agree."""
        near_miss = await self.run("babble", where, seed=word + "q", **options)
        ways = {
            not (await self.run("babble", where, seed=word, **options)).ephemeral,
            not (await self.run("chain next", where, words=word, **options)).ephemeral,
            word in await self.suggestions(word[:3], where, **options),
            word in near_miss.content.partition("known words: ")[2].split(", "),
        }
        assert len(ways) == 1
        return ways.pop()

    def learned(self, source=SERVER):
        """The stored messages of all audiences, oldest first."""
        with self.world.session() as session:
            return exported(session, self.id, source)

    async def answer_to(self, text, where=None, **options):
        """What the bot posts after a message, if anything."""
        before = len(self.bot_posts(where))
        await self.say(text, where=where, **options)
        posts = self.bot_posts(where)[before:]
        assert len(posts) <= 1
        return posts[0] if posts else None


def controls(reply):
    return [each for row in reply.components for each in row["components"]]


def labels(reply):
    return [each.get("label") for each in controls(reply)]


def _reply(result):
    assert result.acknowledged
    return result.followups[-1] if result.followups else result.response
