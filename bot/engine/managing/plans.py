"""Many changes of settings as one plan, which can be looked at before it is carried out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bot.engine import audiences
from bot.engine.usecase import erases, reads, writes
from bot.store.chosen import channels, speaking_places
from bot.store.chosen.channels import Channel, Choice, Kind
from bot.store.scope import Store


@dataclass(frozen=True)
class Plan:
    """Only what is to change, so that it leaves alone what its maker was not shown."""

    visible: frozenset[int]  # the channels and categories that its maker can view
    learn: Mapping[int, bool] = field(default_factory=dict)
    speak: Mapping[int, bool] = field(default_factory=dict)
    chance: float | None = None


@dataclass(frozen=True)
class Layout:
    """The settings of the channels and categories that a plan's maker can view."""

    channels: dict[int, Channel]
    speaking_places: frozenset[int]  # the hidden ones too

    @property
    def learning(self) -> list[Channel]:
        return [each for each in self.channels.values() if each.learning_since]

    @property
    def speaking(self) -> list[Channel]:
        return [
            each
            for each in self.channels.values()
            if each.kind is Kind.CHANNEL
            and speaking_places.allow(self.speaking_places, each.id, each.parent)
        ]

    @property
    def joining_in(self) -> set[int]:
        """The channels that a plan's chance is for. Unless some are named, it is not for all."""
        return {each.id for each in (self.speaking if self.speaking_places else self.learning)}

    @property
    def chance(self) -> float | None:
        """None if no plan's chance gives those that the channels have."""
        chances = {each.id: each.chance for each in self.channels.values() if each.chance}
        if not chances:
            return 0.0
        chance, *others = set(chances.values())
        return chance if not others and chances.keys() == self.joining_in else None


@dataclass(frozen=True)
class Outcome:
    before: Layout
    after: Layout

    @property
    def started(self) -> list[Channel]:
        before = self.before.channels
        return [each for each in self.after.learning if not before[each.id].learning_since]

    @property
    def stopped(self) -> list[Channel]:
        after = self.after.channels
        return [each for each in self.before.learning if not after[each.id].learning_since]


@reads
def foresee(store: Store, plan: Plan, now: int) -> Outcome:
    return _foreseen(store, channels.every(store), plan, now)[0]


@writes
def carry_out(store: Store, plan: Plan, now: int) -> Outcome:
    known = channels.every(store)
    outcome, changed = _foreseen(store, known, plan, now)
    for channel in changed.values():
        if channel != known[channel.id]:
            audiences.save(store, channel)
    speaking_places.save(store, outcome.after.speaking_places)
    return outcome


@erases
def turn_off_category(store: Store, category: int, visible: frozenset[int], now: int) -> Outcome:
    """With the channels in it that were turned on by name."""
    inside = [each.id for each in channels.every(store).values() if each.parent == category]
    return carry_out(store, Plan(visible, dict.fromkeys([category, *inside], False)), now)


def _foreseen(
    store: Store, known: dict[int, Channel], plan: Plan, now: int
) -> tuple[Outcome, dict[int, Channel]]:
    """Also all the channels as they will be, since a hidden one stops with its category."""

    def in_sight(every: dict[int, Channel]) -> dict[int, Channel]:
        return {at: each for at, each in every.items() if at in plan.visible}

    before = Layout(in_sight(known), speaking_places.every(store))
    learn = {at: wanted for at, wanted in plan.learn.items() if at in plan.visible}
    every = dict(known)
    for channel in sorted(known.values(), key=lambda each: each.kind is not Kind.CATEGORY):
        if (choice := _choice(channel, every.get(channel.parent), learn)) is not None:
            every[channel.id] = audiences.switched(channel, choice, now)

    places = _speaking_places(before.speaking_places, plan)
    if plan.chance is not None:
        joining_in = Layout(in_sight(every), places).joining_in
        for at, channel in in_sight(every).items():
            every[at] = replace(channel, chance=plan.chance if at in joining_in else 0.0)
    return Outcome(before, Layout(in_sight(every), places)), every


def _choice(channel: Channel, category: Channel | None, learn: Mapping[int, bool]) -> Choice | None:
    """None if the plan does not touch it. `category` is as the plan leaves it."""
    if learn.get(channel.id):
        return Choice.ON
    is_taken_out = channel.id in learn and channel.choice is Choice.ON
    is_undecided = channel.choice in (Choice.NONE, Choice.FOLLOWS)
    if not (is_taken_out or (is_undecided and channel.parent in learn)):
        return None
    if audiences.may_follow(channel, category):
        return Choice.FOLLOWS
    return Choice.NONE if channel.parent in learn else Choice.OFF


def _speaking_places(before: frozenset[int], plan: Plan) -> frozenset[int]:
    wishes = {at: wanted for at, wanted in plan.speak.items() if at in plan.visible}
    places = frozenset(at for at in {*before, *wishes} if wishes.get(at, True))
    is_emptied = wishes and places.isdisjoint(plan.visible)
    return frozenset() if is_emptied else places
