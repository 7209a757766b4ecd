"""/learning forget: it shows some of the messages, asks, and then forgets."""

from dataclasses import replace

from bot.engine.finding import surveys
from bot.engine.finding.surveys import Survey
from bot.engine.learning import forget
from bot.model import EARLIEST
from bot.store.chosen.consent import Rule
from bot.volumes.finding import Phrase
from cogs.shared import dialogs, places, samples
from cogs.shared.guards import change, require_manager
from cogs.shared.replies import Interaction, counted, rewrite, think, whisper

_FOR_GOOD = "That is for good: reading history again does not bring them back."
_NONE_YET = "I have learned none of those, but forgetting keeps me from learning them later."
_NOT_SEARCHED = "-# I do not search the channels and private threads that you cannot read."


async def everything(interaction: Interaction) -> None:
    require_manager(interaction)
    found = await _survey(interaction, Rule())
    extent = "That is everything, corpora too."
    if answer := await _confirm(interaction, found, extent, check=require_manager):
        await _tell(answer, await change(answer, forget.forget_everything, answer.id))


async def by_rule(interaction: Interaction, rule: Rule) -> None:
    found = await _survey(interaction, rule)
    extent = _FOR_GOOD if found.messages else _NONE_YET
    if answer := await _confirm(interaction, found, extent):
        if rule.first == EARLIEST:  # with what was said while the question was open
            rule = replace(rule, last=answer.id)
        await _tell(answer, await change(answer, forget.forget, rule))


async def by_words(interaction: Interaction, rule: Rule, words: str) -> None:
    found = await _survey(interaction, rule, surveys.phrase_of(words))
    if not found.messages:
        await whisper(interaction, f"I found no learned message that holds that.\n{_NOT_SEARCHED}")
    elif answer := await _confirm(interaction, found, f"{_FOR_GOOD}\n{_NOT_SEARCHED}", words):
        gone = await change(answer, forget.forget_selection, found.selection)
        later = " New messages can teach me those words again, unless you use `/blocklist add`."
        await _tell(answer, gone, later)


async def _survey(interaction: Interaction, rule: Rule, phrase: Phrase | None = None) -> Survey:
    await think(interaction)
    server, viewer = places.server_of(interaction), samples.viewer(interaction)
    return await interaction.client.service.call(surveys.survey, server, viewer, rule, phrase)


async def _confirm(
    interaction: Interaction,
    found: Survey,
    extent: str,
    words: str = "",
    check: dialogs.Check | None = None,
) -> Interaction | None:
    lines = [f"Forget {counted(found.messages, 'message')}? {extent}"]
    lines += [samples.worded(interaction, sample, words) for sample in found.samples]
    if found.messages and not found.samples:
        lines.append("I may not show you any of them here.")
    elif more := found.messages - len(found.samples):
        lines.append(f"…and {more:,} more.")
    answer = await dialogs.ask(interaction, ["\n".join(lines)], ["Forget"], check)
    return answer and answer.interaction


async def _tell(answer: Interaction, gone: int, advice: str = "") -> None:
    await rewrite(answer, f"Forgot {counted(gone, 'message')}.{advice}")
