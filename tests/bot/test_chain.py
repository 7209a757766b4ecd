"""/chain: the counts, as a chart and as totals."""


async def test_the_chart_shows_the_conditional_frequencies_ignoring_case(server):
    await server.say("The brown dog jumped over the brown dog at the park.")
    assert (await server.run("chain next", words="THE")).content.splitlines()[1:] == [
        "`████████████  67% 2` brown",
        "`██████░░░░░░  33% 1` park",
    ]
    assert await server.chart("park") == {".": 1}
    assert await server.chart("the brown dog") == {"jumped": 1, "at": 1}


async def test_the_chart_shows_line_ends_and_sums_up_the_rare(server):
    await server.flood(["pick", "pick", *(f"pick card{number}" for number in range(20))])
    reply = await server.run("chain next", words="pick")
    assert "2` *end of line*" in reply.content and reply.content.endswith("and 9 rarer")


async def test_the_chart_shows_a_mention_as_a_name_and_markup_as_marks(server):
    await server.say(f"thanks {server.other.mention}", "thanks **so** much")
    assert await server.chart("thanks") == {server.other.mention: 1, r"\*\*": 1}


async def test_words_in_an_order_never_seen_are_not_echoed_in_public(server):
    await server.say("admins are lovely", "slugs are slimy")
    assert (await server.run("chain next", words="admins are slimy")).ephemeral


async def test_the_chart_of_an_untaught_server_suggests_no_word_that_it_would_refuse(server):
    assert await server.suggestions("lov", command="chain next", option="words") == []


async def test_stats_count_messages_words_and_transitions(server):
    await server.say("rain again", "Rain today")
    assert (await server.run("chain stats")).content == (
        "Messages: **2**\nDifferent words: **3**\nSteps from one word to the next: **6**"
    )
