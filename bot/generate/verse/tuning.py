"""The limits and weights of verse. benchmarks/verse.py measures what they give."""

# The metre, in syllables
LINES_MEASURED = 21  # learned ones, whose median length it is
SINGABLE = range(7, 13)  # a song keeps to these, however long its source's lines are
FEWEST_TOKENS = 3  # a shorter line has no room for a join
SLACK = 1  # by which a line may differ from the metre, or from the line that it answers

# How much is tried
ENDINGS_READ = 1_500  # enough to rhyme most words
OPENINGS_TRIED = 5  # learned lines that first lines are drafted from, for each couplet
DRAFTS_READ = 4  # of each learned line
FIRSTS_TRIED = 2  # of their drafts, the best are answered
ENDINGS_TRIED = 4  # learned lines that rhyme, for each of those
GOOD_LINE = 0.55  # a couplet whose lines are worth this much ends the search
HOOK_SPOTS = 10

# What a line is worth, beside its join
SYLLABLE_OFF = 0.12  # for each beyond the slack
UNEVEN = 0.5  # a couplet, for each syllable beyond the slack
UNRHYMED = 1.5  # an answer. Almost any that rhymes is better
NO_RHYME_KNOWN = 1.0  # a first line
MISSING = 5.0  # an answer. Any at all is better
ON_TOPIC = 0.15
UNSINGABLE = 0.25  # for each number, path, bracket, emoji and the like
WEAK_RHYME = 0.15  # it ends on a word that takes no stress
GOING_ON = 0.15  # a couplet opens with "and" or the like
PHRASE_WORDS = 3
USED_PHRASE, USED_OPENING, USED_FIRST_WORD = 0.3, 0.25, 0.05  # for each earlier use
USED_RHYME, USED_LAST_WORD = 0.1, 1.0  # a sound may come back, but a word hardly
UNJOINED = -0.5  # in place of the join, for a part of one learned line

# A song
VERSE_COUPLETS, BRIDGE_COUPLETS = 2, 1
SONG_LINE_CHARACTERS = 75  # so that its 22 lines and its title fit one message
TITLE_SHARE = 0.3  # of its title's worth is added to a hook's
SCENE_LINES = 16
SCENES = 2  # around a seed
SONGS_TRIED = 3  # where blocked words meet across the ends of lines
