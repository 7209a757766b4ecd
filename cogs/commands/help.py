"""/help: one screen."""

from discord import app_commands

from bot.client import Babble
from cogs.shared.replies import Interaction, whisper

_HELP = """\
I learn which words follow which in this server, and make up new lines from that.
**For everyone**
`/babble` says a line. Add `seed:` to pick its first words (`anywhere:` lets them stand anywhere), \
`source:` for lyrics or a corpus, `mix:` to blend in a second one, `user:` to imitate a member, \
`lines:` for a verse or paragraph, `wildness:` for more or less sense.
`/song` writes a whole song, and `/story` a short story.
`/chain next` shows what follows some words, and `/chain stats` how much I know.
`/privacy` shows, exports or forgets your words, opts you out, or refuses imitation.
Mention me or reply to me, and I answer. A message's Apps menu has **Forget this message**.
**With Manage Server**
`/learning on` starts learning in a channel; I learn nowhere else. \
Also `off`, `status`, `backfill` (learn its history) and `forget`.
`/corpus` adds stories, lyrics or lists as sources, and makes one a channel's default.
`/schedule` posts a line, verse, song or story every day or week.
`/blocklist` keeps me from saying words or phrases.
`/chatter` lets me chime in by chance, or mutes me."""


@app_commands.command(name="help", description="What this bot does, on one screen")
async def show_help(interaction: Interaction) -> None:
    await whisper(interaction, _HELP)


async def setup(bot: Babble) -> None:
    bot.tree.add_command(show_help)
