"""The limits and weights of stories. Worths are in the units of a join's."""

# How long
WORDS = range(215, 265)  # the sentence that passes this number brings it to at most 300
MOST_CHARACTERS = 1850  # of Discord's 2,000; the rest is for the title and a note
FEWEST_SENTENCES = 3  # less is no story
SENTENCE_TOKENS = range(13, 22)  # a longer one needs a second join, and seldom makes sense
FEWEST_TOKENS = 7
SENTENCE_CHARACTERS, SENTENCE_WORDS = 200, 26
PARAGRAPH_WORDS = range(25, 55)
SPEECHES = range(2, 5)  # in a row

# The cast
OTHERS = 3  # beside the lead
LEAD_MENTIONS = 2  # in a scene. With fewer, its most prominent word is the lead
CAST_CHARACTERS = 75  # of all names, which have to fit a button's id
FIRST_SCENE = 40  # lines, in which the others are found
AFTER_A_PREPOSITION = 0.3  # what such a mention counts, since it is often of a place
PLACES_READ = 5  # of a word, to tell whether it is a name
CAPITALISED_NOUNS, TITLE_CASE = 0.17, 0.5  # shares of capitals, from which they mean less

# The stock
SCENES, SCENE_LINES = 4, 16
LEAD_LINES, OTHER_LINES = 36, 50  # learned ones, with the lead and without, that are drafted from
FEW_SPOTS, FEW_SENTENCES = 6, 40  # with fewer, more ways to make one are tried
LINES_COMPOSED = 10
DRAFTS_READ = 3  # of each

# What a sentence is worth, beside its join
UNJOINED = -0.6  # in place of the join, for a part of one learned line
STRANGER = 2.0  # for each: so they come only where there is nothing else to say
UNFINISHED = 0.2  # its full stop was added
SHORT, SHORT_WORDS = 0.07, 7  # for each word fewer
NO_VERB = 0.4
COMMA = 0.09  # for each: the more clauses, the likelier that one is left hanging
INTERRUPTED = 0.3  # a speech that goes on after "said she" is seldom the same speech
HALF_A_QUESTION = 0.4  # it opens as a question or ends as one, but not both
UNREADABLE = 0.2  # for each number, path and the like
NAMED_TWICE = 0.4
WRONG_PRONOUN = 0.5
WRONG_PERSON, PERSONAL_SHARE = 0.6, 0.3  # "I" or "you" from a narrator who seldom says so

# And in its place
LEAD_NAMED = 0.7  # at the start of a paragraph, and at the story's end
SEED_FIRST = 0.4
CAST_NAMED = 0.2
GOING_ON = 0.4  # a paragraph opens with "but" or a pronoun
ON_TOPIC = 0.12
SPEAKER_NAMED = 0.3  # where an exchange begins
SAME_SPEAKER = 0.5  # as the speech before
QUESTION = 0.25  # is good to open an exchange with, and bad to answer or close one
PHRASE_WORDS = 4
USED_PHRASE, MOST_USED_PHRASES = 0.4, 1
USED_FIRST_WORD, NEAR_FIRST_WORD = 0.04, 0.5  # for each earlier use, and for one just before
NEAR_SENTENCES = 2
TOLD_BEFORE = 0.3  # for each phrase that the last part had
LEAST_WORTH = -1.2  # of a speech. Below it, the narrator goes on
