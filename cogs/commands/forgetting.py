"""/learning forget: it shows some of the messages, asks, and then forgets."""

from dataclasses import replace
from datetime import timedelta

from bot.engine.finding import surveys
from bot.engine.finding.surveys import Survey
from bot.engine.learning import forget
from bot.errors import Advice
from bot.model import EARLIEST, id_at
from bot.store.chosen.consent import Rule
from bot.volumes.finding import Phrase
from cogs.shared import dialogs, places, samples
from cogs.shared.guards import change, require_manager
from cogs.shared.replies import Interaction, counted, rewrite, think, whisper

_FOR_GOOD = "That is for good: reading history again does not bring them back."
_NONE_YET = (
    "I have learned no such message. Forget them all the same, so that reading history cannot "
    "teach them to me later?"
)
_NOT_SEARCHED = "-# I do not search the channels and private threads that you cannot read."
_RAID = timedelta(days=7)  # as far back as Discord lets a ban delete messages


async def everything(interaction: Interaction) -> None:
    require_manager(interaction)
    found = await _survey(interaction, Rule())
    question = _question(interaction, found, "That is everything, corpora too.")
    if answer := await _confirm(interaction, question, require_manager):
        await _tell(answer, await change(answer, forget.forget_everything, answer.id))


async def by_rule(interaction: Interaction, rule: Rule) -> None:
    check = None
    if not (rule.author or rule.channel) and rule.first < _raid_start(interaction):
        check = _require_manager_for_long_period
        check(interaction)
    found = await _survey(interaction, rule)
    question = _question(interaction, found, _FOR_GOOD) if found.messages else _NONE_YET
    if answer := await _confirm(interaction, question, check):
        if rule.first == EARLIEST:  # with what was said while the question was open
            rule = replace(rule, last=answer.id)
        await _tell(answer, await change(answer, forget.forget, rule))


async def by_words(interaction: Interaction, rule: Rule, words: str) -> None:
    found = await _survey(interaction, rule, surveys.phrase_of(words))
    if not found.messages:
        await whisper(interaction, f"I found no learned message that holds that.\n{_NOT_SEARCHED}")
        return
    question = _question(interaction, found, _FOR_GOOD, words)
    if answer := await _confirm(interaction, f"{question}\n{_NOT_SEARCHED}"):
        gone = await change(answer, forget.forget_selection, found.selection)
        later = " New messages can teach me those words again, unless you use `/blocklist add`."
        await _tell(answer, gone, later)


def _raid_start(interaction: Interaction) -> int:
    return id_at((interaction.created_at - _RAID).timestamp())


def _require_manager_for_long_period(interaction: Interaction) -> None:
    """Of all members and channels, it is `everything` by another name."""
    if not interaction.permissions.manage_guild:
        raise Advice(
            f"Forgetting everyone's messages from more than {_RAID.days} days ago takes the Manage "
            "Server permission. Give a later `since:`, or add `member:`, `channel:` or "
            "`containing:`."
        )


async def _survey(interaction: Interaction, rule: Rule, phrase: Phrase | None = None) -> Survey:
    await think(interaction)
    server, viewer = places.server_of(interaction), samples.viewer(interaction)
    return await interaction.client.service.call(surveys.survey, server, viewer, rule, phrase)


def _question(interaction: Interaction, found: Survey, extent: str, words: str = "") -> str:
    lines = [f"Forget {counted(found.messages, 'message')}? {extent}"]
    lines += [samples.worded(interaction, sample, words) for sample in found.samples]
    if found.messages and not found.samples:
        lines.append("I may not show you any of them here.")
    elif more := found.messages - len(found.samples):
        lines.append(f"…and {more:,} more.")
    return "\n".join(lines)


async def _confirm(
    interaction: Interaction, question: str, check: dialogs.Check | None = None
) -> Interaction | None:
    answer = await dialogs.ask(interaction, [question], ["Forget"], check)
    return answer and answer.interaction


async def _tell(answer: Interaction, gone: int, advice: str = "") -> None:
    await rewrite(answer, f"Forgot {counted(gone, 'message')}.{advice}")
