"""Three measures of a set of lines that pull against each other. None uses Babble's tokenizer."""

import math
import re
import statistics
from collections import Counter

import regex
import torch
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from transformers import AutoModelForCausalLM, AutoTokenizer

_COMMON_WORDS = 300
_EMOJI = regex.compile(r"\p{ExtPict}|<a?:\w+:\d+>|[:;]-?[()DPp/]")
_BATCH = 32


def words(line):
    """Without case or punctuation."""
    return re.sub(r"[^\w\s]", "", line.casefold()).split()


def sized(lines, fewest, most):
    return [line for line in lines if fewest <= len(line.split()) <= most]


def told_apart(made, real, corpus):
    """The AUC of a classifier that sees only a line's surface; at 0.5 it cannot tell."""
    counts = Counter(word for text in corpus for word in words(text))
    common = {word for word, _ in counts.most_common(_COMMON_WORDS)}

    def surface(line):
        own = words(line) or [""]
        frequencies = [math.log(counts[word] + 1) for word in own]
        return [
            len(line.split()),
            len(line),
            statistics.mean(frequencies),
            min(frequencies),
            statistics.mean(word not in common for word in own),
            line[0].isupper(),
            bool(re.match(r"<?@|\S+[:,] ", line)),
            *(line.endswith(mark) for mark in ".?!)"),
            line[-1].isalnum(),
            len(_EMOJI.findall(line)),
            len(re.findall(r"[.!?]+\s", line)),
        ]

    classifier = HistGradientBoostingClassifier(max_depth=3, max_iter=100, random_state=1)
    folds = StratifiedKFold(5, shuffle=True, random_state=1)
    labels = [1] * len(made) + [0] * len(real)
    surfaces = list(map(surface, [*made, *real]))
    return cross_val_score(classifier, surfaces, labels, cv=folds, scoring="roc_auc").mean()


def copies(lines, corpus):
    """The share of lines that are a whole message but no catchphrase, or nearly all from one."""
    said = Counter(" ".join(words(text)) for text in corpus)
    everything = "\n".join(f" {text} " for text in said)

    def is_copy(own):
        times = said[" ".join(own)]
        if len(own) >= 4 and times and not (len(own) <= 5 and times >= 3):
            return True
        size = min(int(0.7 * len(own)), 15) + 1
        runs = (" ".join(own[at : at + size]) for at in range(len(own) - size + 1))
        return len(own) >= 8 and any(f" {run} " in everything for run in runs)

    return statistics.mean(is_copy(words(line)) for line in lines)


class LanguageModel:
    def __init__(self, name):
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        self._model = AutoModelForCausalLM.from_pretrained(name).eval()

    def token_counts(self, corpus):
        return Counter(token for ids in self._tokenizer(corpus).input_ids for token in ids)

    def coherence(self, lines, token_counts):
        """Each line's SLOR: how much likelier its tokens are in their order than by themselves."""
        total = token_counts.total()
        encoded = self._tokenizer(lines).input_ids
        by_length = sorted(range(len(lines)), key=lambda at: len(encoded[at]))
        scores = [0.0] * len(lines)
        for start in range(0, len(lines), _BATCH):
            batch = by_length[start : start + _BATCH]
            in_order = self._log_probabilities([encoded[at] for at in batch])
            for at, together in zip(batch, in_order, strict=True):
                alone = sum(math.log((token_counts[token] + 1) / total) for token in encoded[at])
                scores[at] = (together - alone) / len(encoded[at])
        return scores

    def _log_probabilities(self, encoded):
        rows = [torch.tensor([self._tokenizer.eos_token_id, *ids]) for ids in encoded]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-100)
        with torch.inference_mode():
            logits = self._model(ids.clamp(min=0)).logits[:, :-1]
            losses = torch.nn.functional.cross_entropy(
                logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none"
            )
        return (-losses.view(len(rows), -1).sum(1)).tolist()
