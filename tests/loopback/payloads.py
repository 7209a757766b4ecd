"""Discord's objects, with the fields that discord.py needs."""

from dataclasses import dataclass

BOT = 900_000_000_000_000_001  # the application's id too
MEMBER = 800_000_000_000_000_001
_MOMENT = "2024-01-01T00:00:00+00:00"
VIEW, SEND, ATTACH, HISTORY = 1 << 10, 1 << 11, 1 << 15, 1 << 16
_USUAL = VIEW | SEND | ATTACH | HISTORY
_OBFUSCATED = 1 << 17
_MANAGE_SERVER = 1 << 5
_CONTENT_INTENT = 1 << 19


@dataclass(frozen=True)
class Channel:
    """A channel or thread."""

    server: int
    id: int


def user(user_id: int) -> dict:
    return {
        "id": str(user_id),
        "username": f"user{user_id % 10_000}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT,
    }


def membership() -> dict:
    return {"roles": [], "joined_at": _MOMENT, "deaf": False, "mute": False, "flags": 0}


def application(content_intent: bool) -> dict:
    return {
        "id": str(BOT),
        "name": "Babble",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(MEMBER),
        "verify_key": "",
        "flags": _CONTENT_INTENT * content_intent,
    }


def channel(place: Channel, last_message: int | None = None) -> dict:
    return {
        "id": str(place.id),
        "guild_id": str(place.server),
        "type": 0,
        "name": "general",
        "position": 0,
        "permission_overwrites": [],
        "last_message_id": last_message and str(last_message),
    }


def only_for(place: Channel, member: int) -> list[dict]:
    """The overwrites of a channel that one member and the bot can view."""
    denial = {"id": str(place.server), "type": 0, "allow": "0", "deny": str(VIEW)}
    allowed = (
        {"id": str(each), "type": 1, "allow": str(VIEW), "deny": "0"} for each in (member, BOT)
    )
    return [denial, *allowed]


def obfuscated(whole: dict) -> dict:
    """A channel as the gateway shows it to a bot that cannot view it."""
    denial = {"id": whole["guild_id"], "type": 0, "allow": "0", "deny": str(VIEW)}
    kept = {name: whole[name] for name in ("id", "guild_id", "type", "position")}
    return kept | {"name": "___hidden___", "flags": _OBFUSCATED, "permission_overwrites": [denial]}


def archived_thread(parent: Channel) -> dict:
    """What it has beyond a channel."""
    archive = {"archived": True, "archive_timestamp": _MOMENT, "auto_archive_duration": 60}
    counts = {"message_count": 0, "member_count": 0}
    ids = {"parent_id": str(parent.id), "owner_id": str(MEMBER)}
    return {"type": 11, "thread_metadata": archive} | counts | ids


def server(server_id: int, channels: list[dict]) -> dict:
    return {
        "id": str(server_id),
        "name": "A server",
        "unavailable": False,
        "owner_id": str(MEMBER),
        "member_count": 2,
        "roles": [{"id": str(server_id), "name": "@everyone", "permissions": str(_USUAL)}],
        "members": [membership() | {"user": user(BOT)}],
        "channels": channels,
    }


def message(place: Channel, message_id: int, text: str, author: int, edited: str = "") -> dict:
    return {
        "id": str(message_id),
        "channel_id": str(place.id),
        "guild_id": str(place.server),
        "type": 0,
        "content": text,
        "author": user(author),
        "member": membership(),
        "timestamp": _MOMENT,
        "edited_timestamp": edited or None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        "attachments": [],
        "embeds": [],
    }


def interaction(
    place: Channel, interaction_id: int, member: int, name: str, options: dict, focused: str
) -> dict:
    """A slash command from a manager; with `focused`, a request to complete that option."""
    types = {str: 3, int: 4, bool: 5, float: 10, dict: 11}
    given = [
        {"name": option, "type": types[type(value)], "value": value, "focused": option == focused}
        for option, value in options.items()
    ]
    resolved = {}
    for option in given:
        if option["name"] == "user":
            option |= {"type": 6, "value": str(option["value"])}
            resolved = {"users": {option["value"]: user(int(option["value"]))}}
        elif isinstance(option["value"], dict):
            resolved, option["value"] = {"attachments": {"1": option["value"]}}, "1"
    command, _, subcommand = name.partition(" ")
    if subcommand:
        given = [{"name": subcommand, "type": 1, "options": given}]
    permissions = str(_USUAL | _MANAGE_SERVER)
    return {
        "id": str(interaction_id),
        "token": str(interaction_id),
        "application_id": str(BOT),
        "type": 4 if focused else 2,
        "version": 1,
        "guild_id": str(place.server),
        "channel": channel(place),
        "member": membership() | {"user": user(member), "permissions": permissions},
        "app_permissions": str(_USUAL),
        "attachment_size_limit": 10 << 20,
        "data": {"id": "1", "name": command, "type": 1, "options": given, "resolved": resolved},
    }
