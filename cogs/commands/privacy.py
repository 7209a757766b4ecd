"""/privacy: a member's say over their own words."""

import gzip
import io
from asyncio import to_thread

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import Babble
from bot.engine import privacy
from bot.engine.learning import export
from bot.errors import BabbleError
from cogs.shared import pacing, places
from cogs.shared.replies import Interaction, counted, mentions, think, whisper

_MOST_NAMED = 40  # channels, which take half of a message


class Privacy(commands.GroupCog, name="privacy", description="See and control your own words"):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service

    @app_commands.command(description="What is stored about you, and where the bot learns")
    async def status(self, interaction: Interaction) -> None:
        pacing.LOOKING.keep(interaction)
        await think(interaction)
        me = await self.service.call(privacy.standing, *_member(interaction))
        visible = [
            channel.id
            for channel in map(self.bot.get_channel, me.learning)
            if isinstance(channel, places.Channel) and places.is_in_sight(interaction, channel)
        ]
        can = "can" if me.imitable else "cannot"
        policy = self.bot.settings.privacy_url
        lines = [
            f"I store {counted(me.messages, 'message')} of yours from this server: the words, "
            "with your id and the ids of each message and its channel.",
            "You have opted out, so I learn nothing from you."
            if me.opted_out
            else "`/privacy optout` forgets them and stops me learning from you.",
            f"Members {can} have me imitate you."
            + ("" if me.opted_out else " `/privacy imitation` changes that."),
            f"Privacy policy: <{policy}>"
            if policy
            else "My owner has not linked a privacy policy.",
            f"Learning is on in {mentions(visible, _MOST_NAMED)}."
            if visible
            else "I am not learning in any channel that you can view.",
        ]
        await whisper(interaction, "\n".join(lines))

    @app_commands.command(description="Forget your messages, and never learn from or imitate you")
    async def optout(self, interaction: Interaction) -> None:
        await think(interaction)
        gone = await self.service.call(privacy.opt_out, *_member(interaction))
        await whisper(
            interaction,
            f"You have opted out, and I forgot {counted(gone, 'message')} of yours. I keep only "
            "your id, to remember that. `/privacy optin` undoes it from then on.",
        )

    @app_commands.command(description="Let the bot learn from you again, from now on")
    async def optin(self, interaction: Interaction) -> None:
        pacing.FORGETTING.keep(interaction)  # here, because an opt-out is never refused
        await think(interaction)
        await self.service.call(privacy.opt_in, *_member(interaction), interaction.id)
        await whisper(interaction, "I learn from what you say from now on, where learning is on.")

    @app_commands.command(description="Forget your messages so far, but go on learning")
    async def forget(self, interaction: Interaction) -> None:
        pacing.FORGETTING.keep(interaction)
        await think(interaction)
        gone = await self.service.call(privacy.forget_own, *_member(interaction), interaction.id)
        await whisper(interaction, f"I forgot {counted(gone, 'message')} of yours, for good.")

    @app_commands.command(description="Allow or refuse being imitated with /babble user:")
    @app_commands.describe(allow="False refuses it; your words are still learned")
    async def imitation(self, interaction: Interaction, allow: bool) -> None:
        if allow:  # a refusal, like an opt-out, is always taken
            pacing.FORGETTING.keep(interaction)
        await think(interaction)
        await self.service.call(privacy.allow_imitation, *_member(interaction), allow)
        text = (
            "Members can have me imitate you, unless you have opted out."
            if allow
            else "Nobody can have me imitate you now."
        )
        await whisper(interaction, text)

    @app_commands.command(description="Get your stored text as a file")
    async def export(self, interaction: Interaction) -> None:
        pacing.EXPORTING.keep(interaction)
        await think(interaction)
        data, name = (
            await self.service.call(export.export_member, *_member(interaction)),
            "babble.jsonl",
        )
        if not data:
            raise BabbleError("I store no messages of yours from this server.")
        if len(data) > interaction.filesize_limit:
            data, name = await to_thread(gzip.compress, data), name + ".gz"
        if len(data) > interaction.filesize_limit:
            raise BabbleError("Your text is too large for Discord. My owner can export it for you.")
        file = discord.File(io.BytesIO(data), name)
        await whisper(interaction, "Your stored text, one message a line.", file=file)


def _member(interaction: Interaction) -> tuple[int, int]:
    return places.server_of(interaction), interaction.user.id


async def setup(bot: Babble) -> None:
    await bot.add_cog(Privacy(bot))
