"""Noting who changed which setting. It compares them all, so no use case has to tell."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bot.engine.usecase import P, T, UseCase
from bot.model import Place
from bot.store import servers
from bot.store.chosen import changes, channels, consent, defaults, schedules, speaking_places
from bot.store.chosen.changes import Change, Setting
from bot.store.chosen.channels import Choice
from bot.store.scope import Store

Values = dict[tuple[Setting, Place], str]

_ON = "on"
_SERVER = Place()


def noted(use_case: UseCase[P, T], member: int, moment: int) -> UseCase[P, T]:
    """The use case, which also notes what it changes, in the same transaction."""

    def run(store: Store, /, *args: P.args, **kwargs: P.kwargs) -> T:
        before = _values(store)
        result = use_case(store, *args, **kwargs)
        for (setting, value), places in _differences(before, _values(store)).items():
            changes.add(store, Change(moment, member, setting, value, places))
        if store.unlearned:
            changes.add(store, Change(moment, member, Setting.FORGETTING, "", [_SERVER]))
        return result

    return UseCase(run, use_case.mode)


def _differences(before: Values, after: Values) -> dict[tuple[Setting, str], list[Place]]:
    found = defaultdict(list)
    for setting, place in before | after:
        if (value := after.get((setting, place), "")) != before.get((setting, place), ""):
            found[setting, value].append(place)
    return found


def _values(store: Store) -> Values:
    return {(setting, place): str(value) for setting, place, value in _settings(store) if value}


def _settings(store: Store) -> Iterator[tuple[Setting, Place, object]]:
    """Blocked words and a schedule's seed are left out, so that they are stored only once."""
    for each in channels.every(store).values():
        is_learning = each.learning_since or each.choice is Choice.ON
        yield Setting.LEARNING, each.place, is_learning and _ON
        yield Setting.SHARING, each.place, each.share and _ON
        yield Setting.CHATTER, each.place, each.chance and f"{each.chance:g}"
    for place, source in defaults.every(store).items():
        yield Setting.DEFAULT, place, source
    for place, number in Counter(each.place for each in schedules.every(store)).items():
        yield Setting.SCHEDULES, place, number
    yield Setting.SPEAKING, _SERVER, sorted(speaking_places.every(store))
    yield Setting.MUTE, _SERVER, servers.muted_until(store)
    yield Setting.BLOCKLIST, _SERVER, len(consent.blocked(store))
