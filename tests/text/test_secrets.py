import random
import string

import pytest

from bot.text.clean import clean
from bot.text.secrets import holds_secret
from bot.text.tokens import tokenize, untokenize

BASE62 = string.ascii_letters + string.digits


def made_up(length, alphabet=BASE62):
    return "".join(random.Random(length).choices(alphabet, k=length))


PHONES = [
    *("415-555-0132", "(415) 555-0132", "415.555.0132", "415 555 0132", "4155550132"),
    *("1-800-555-0199", "+1 (415) 555-0132", "+14155550132", "+44 7700 900123", "07700 900123"),
    *("+49 (0)30 23125678", "030/23125678", "06 39 98 12 34", "06.39.98.12.34", "090-5550-1234"),
    *("０９０−５５５０−１２３４", "139 5550 1234", "98765 43210", "0044 20 7946 0123"),
]
CARDS = [
    *(gap.join(["4111", "1111", "1111", "1111"]) for gap in ("", " ", "-")),
    " ".join(["3782", "822463", "10005"]),
    " ".join(["1234", "5678", "9012", "3456"]),
    " ".join(["DE00", "1234", "5678", "9012", "3456", "78"]),
]
KEYS = [
    "sk" + "-" + made_up(24, string.ascii_lowercase),
    "sk" + "-proj-" + made_up(48),
    "gh" + "p_" + made_up(36),
    "AK" + "IA" + made_up(16, string.ascii_uppercase),
    ".".join(map(made_up, (24, 6, 38))),
    "-".join(map(made_up, (11, 12, 13))),
    "-".join(["JESCP", "G3DUC", "NKEZA"]),
    "-".join(made_up(length, "0123456789abcdef") for length in (8, 4, 4, 4, 12)),
    made_up(32, "0123456789abcdef"),
    made_up(30, string.ascii_lowercase + string.digits),
    made_up(24),
]
PASSWORD = "Gr4" + "vyBoat"


@pytest.mark.parametrize("secret", PHONES + CARDS + KEYS)
def test_a_secret_goes_and_the_rest_stays(secret):
    for frame in ("{}", "`{}`", "**{}**,", '("{}")', "{}."):
        text = f"here {frame.format(secret)} have fun"
        assert holds_secret(text)
        assert clean(text) == "here have fun"


@pytest.mark.parametrize(
    ("label", "value"),
    [
        *((label, PASSWORD) for label in ("the wifi password is", "PW:", "my password's")),
        *((label, PASSWORD) for label in ("password for the router is", "**Password:**", "pass:")),
        *((label, PASSWORD) for label in ("changed my password to", "das Passwort ist", "пароль")),
        *((label, PASSWORD) for label in ("la contraseña es", "API_KEY =", "the token is")),
        *(("password is", value) for value in ("otter7", "p@ssage", '"open sesame"', "`otter`")),
        *((label, "4821") for label in ("my pin is", "door code", "the passcode is")),
        ("password is", "red-otter-tea-spoon"),
        ("cvv", "123"),
        ("card number:", "1234" * 4),
        ("call me on", "555-0132"),
        ("my number is", "612 345 678"),
    ],
)
def test_what_is_named_as_a_secret_goes(label, value):
    assert clean(f"{label} {value} by the way") == f"{label} by the way"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"password:\n{PASSWORD}\nenjoy", "password:\nenjoy"),
        (f"password  is {PASSWORD} ", "password is"),
        ("ring 415\u00a0555\u00a00132", "ring"),
        ("room 12 415 555 0132", "room 12"),
        ("password: otter", "password:"),
        (f"パスワードは{PASSWORD}です", "パスワードは です"),
        ("電話は090-5550-1234です", "電話は です"),
        ("415-555\u200b-0132 <:wave:1>", "<:wave:1>"),
        ("415-555-0132/415-555-0133 both work", "/ both work"),
        (f"{CARDS[1]} 12/31", "12/31"),
        (f"415 555 {KEYS[0]} 0132 ok", "ok"),
        ("415-555-0132 - ring twice", "ring twice"),
        (f"use {KEYS[0]}.thx", "use thx"),
    ],
)
def test_secrets_go_wherever_they_stand(text, expected):
    assert clean(text) == clean(expected) == expected


def test_a_text_that_keeps_forming_secrets_is_dropped():
    assert clean("password is " + f"{PASSWORD} " * 50) == ""


@pytest.mark.parametrize(
    "text",
    [
        *("we won 21-15 21-18 25-23", "scored 9876543210", "4815162342 points", "1,234,567,890"),
        *("$1299.99 or €1 250 000", "$4155550132", "5000000000", "2147483647", "+3.14159265358"),
        *("2024-03-15 10:30:45", "15.03.2024 12:30", "03-15-2024", "call me 2024-03-15"),
        *("2019 2020 2021 2022", "1700000123", "1700000123456", "256 512 1024", "1000-2500"),
        *("2.6.32-24-generic", "v10.0.19045.3803", "192.168.100.200:25565", "10.0.0.1/24"),
        *("+3.14159265", "4155550132415551", "05.03.2024 12 noon"),
        *("<@415555013241555501> 415555013241555501", "<t:4155550132:R>"),
        f"<a:{made_up(24)}:415555013241555501>",
        *("pneumonoultramicroscopicsilicovolcanoconiosis", "AbstractSingletonProxyFactoryBean2"),
        *("IMG_20240315_103045.jpg", made_up(32, "0123456789abcdef") + ".png"),
        *("asdkjfhaskjdfhaksjdfhlaksjdhf", "ASDKJFHaskdjfhASKDJFH", "asd8f7a9sd8f7a9sd87fa9sd8f7"),
        *("wHaTaReYoUdOiNgUpHeRe", "a" * 40, "the password is wrong", "password is case-sensitive"),
        *("password is <:kekw:12>", "password is /etc/shadow", "the key is F12", "pass 1000 to it"),
        *("error code is 4821", "my keyboard is k120pro", "password: that is what it asks"),
    ],
)
def test_what_only_resembles_a_secret_stays(text):
    assert not holds_secret(text)
    assert clean(text) == text


def test_stored_tokens_lose_their_secrets_and_nothing_else():
    stored = ["ring", "(\x1f", "415", "\x1f)", "555-0132", "or", "</call\ufdd0me:12>", "\x1f!"]
    assert tokenize(untokenize(stored)) == [[stored[0], *stored[5:]]]
