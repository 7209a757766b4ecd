"""Things to say."""

STORY = [
    "The lighthouse keeper climbed the stairs before dawn, and the gulls followed him all the way",
    "to the top. Mr. Reed climbed the hill behind the harbour with a basket of warm bread. The",
    "keeper waved to the boats in the harbour. Nobody in the village had seen the boats come home",
    "before dawn. The gulls circled the basket of fish until the keeper rang the bell. It rained.",
]


def chatter(size):
    """Different messages of eight words that have many phrases in common."""
    who = ["the baker", "our coach", "my cousin", "that goose", "a tourist"]
    did = ["carried", "forgot", "painted", "counted", "ordered", "juggled", "buried"]
    what = ["plums", "ladders", "trumpets"]
    where = ["at the harbour", "under the bridge", "after the parade", "during the storm"]
    return [f"{who[n % 5]} {did[n % 7]} {n} {what[n % 3]} {where[n % 4]}" for n in range(size)]
