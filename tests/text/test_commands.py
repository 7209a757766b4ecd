import pytest

from bot.text.commands import is_command


@pytest.mark.parametrize(
    "text",
    [
        *("!rank", "!RANK", "!8ball will it rain?", "!!top", "!hug<@12>", "!помощь", "?play x"),
        *(".help", ".np last week", "$wa", "$w", "m!play", "p!catch otter", "fm!top", ";;skip"),
        *("/roll 20", "-queue 2", "+rep <@12>", ",avatar", "%daily", "=stats"),
        *("@Babble say hi", "babble, how are you"),
        "!remind me in two hours that the bread is still in the oven\nand the tea",
    ],
)
def test_a_command_is_known_by_its_shape(text):
    assert is_command(text)


@pytest.mark.parametrize(
    "text",
    [
        *(".NET is fine", "!!! no way", "!!!what", "...what", "..well", "$5 is fine", "$5k?"),
        *("$HOME is unset", "/etc/fstab is broken", "/s", "+1", "-_-", "?", "!", "??what", ""),
        *(";p", "=D", "~hugs~", ">implying", "*sighs*", "no!stop", "sh!t", "wow! nice", "hi !rank"),
        *("babble on, little brook", "@babbler hi"),
        *("-eggs\n-milk", "-and that is how we came to live by the sea for a year"),
    ],
)
def test_talk_is_no_command(text):
    assert not is_command(text)
