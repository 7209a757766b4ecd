"""/help: one screen."""

from discord import app_commands

from bot.client import Babble
from cogs.shared.replies import Interaction, whisper

_HELP = """\
I learn which words follow which in this server, and make up new lines from that.
**For everyone**
`/babble` says a line. Add `seed:` to pick its first words, `source:` for lyrics or an uploaded \
text, `user:` to imitate a member, or `lines:` for a verse.
`/song` writes a whole song, and `/story` a short story.
`/chain next` shows what follows some words, and `/chain stats` how much I know.
`/privacy status` shows what I store of yours, and `/privacy optout` keeps your words out.
Mention me or reply to me, and I answer. Where I learn, starting with my name does that too.
Your own message's Apps menu has **Forget this message**.
**For admins**
`/setup` chooses where I learn and speak; I learn nowhere else. `/learning status` shows it all.
`/corpus add` uploads a book, lyrics or a list to speak from.
`/schedule add` posts a line, verse, song or story every day or week.
**For moderators**
**Where did this come from?** in the Apps menu of one of my lines finds the messages behind it.
`/learning forget` unlearns a member, a period, or the messages that hold some words.
`/blocklist add` keeps me from saying words, and `/chatter mute` silences me for a while."""


@app_commands.command(name="help", description="What this bot does, on one screen")
async def show_help(interaction: Interaction) -> None:
    await whisper(interaction, _HELP)


async def setup(bot: Babble) -> None:
    bot.tree.add_command(show_help)
