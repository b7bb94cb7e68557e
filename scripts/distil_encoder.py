"""Build the table of word vectors that tailorbird_common.language.encoder reads.

It takes about five minutes on one core, in a virtual environment of its own:

    pip install . torch transformers jieba
    python scripts/distil_encoder.py --titles TITLES --postings POSTINGS --words FILE... -o FOLDER

common/tailorbird_common/language/word_vectors/README.md names the inputs of the built-in table.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tailorbird_common.language.vocabulary import Vocabulary, load_vocabulary
from tailorbird_common.language.words import is_stop_word

Matrix = NDArray[np.float64]

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The teacher's own vocabulary has few whole English words; this model's has the commonest.
ENGLISH_WORDS_FROM = "sentence-transformers/all-MiniLM-L6-v2"
CHINESE_WORDS_FROM_JIEBA = 20_000
DIMENSIONS = 192
BATCH_SIZE = 256
# Keeps the whitening from blowing up the directions that hold only noise.
SHRINKAGE = 1.0
PULL_OF_TRADE = 0.7
NEAREST_OCCUPATIONS = 3
ENGLISH_WORD = re.compile("[a-z]{2,}")
CHINESE_WORD = re.compile("[\u4e00-\u9fff]{1,4}")


def choose_words(word_files: list[Path], postings: list[str]) -> list[str]:
    """The common words of both languages, and the words of working life."""
    from transformers import AutoTokenizer

    english = AutoTokenizer.from_pretrained(ENGLISH_WORDS_FROM).get_vocab()
    tokens = (token.lstrip("▁") for token in AutoTokenizer.from_pretrained(TEACHER).get_vocab())
    dictionary = files("jieba").joinpath("dict.txt").read_text(encoding="utf-8").splitlines()
    frequencies = Counter({word: int(count) for word, count, _ in map(str.split, dictionary)})
    chinese = [*tokens, *dict(frequencies.most_common(CHINESE_WORDS_FROM_JIEBA))]
    words = {*filter(ENGLISH_WORD.fullmatch, english), *filter(CHINESE_WORD.fullmatch, chinese)}

    names = (name for term in load_vocabulary().terms for name in term.names)
    for text in map(str.lower, [*names, *(file.read_text("utf-8") for file in word_files)]):
        words.update(ENGLISH_WORD.findall(text))
        words.update(filter(CHINESE_WORD.fullmatch, re.findall(r"\w+", text)))
    # A word of only one posting is likely to be a slip or a name.
    uses = Counter(word for text in postings for word in set(ENGLISH_WORD.findall(text.lower())))
    return sorted(words | {word for word, count in uses.items() if count > 1})


def ask_teacher(words: list[str]) -> Matrix:
    """The teacher's vector for each word, as if it were a whole sentence."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(TEACHER), AutoModel.from_pretrained(TEACHER)
    vectors = np.zeros((len(words), model.config.hidden_size))
    by_length = np.argsort([len(tokens) for tokens in tokenizer(words)["input_ids"]])
    for start in range(0, len(words), BATCH_SIZE):
        rows = by_length[start : start + BATCH_SIZE]
        batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        with torch.inference_mode():
            mask = batch["attention_mask"][..., None]
            vectors[rows] = ((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy()
    return vectors


class Table:
    """Word vectors, and the steps that fit them to resumes and postings."""

    def __init__(self, words: list[str], vectors: Matrix) -> None:
        self.words, self.vectors = words, vectors
        self._rows = {word: row for row, word in enumerate(words) if not is_stop_word(word)}

    def encode(self, texts: Iterable[str]) -> Matrix:
        found = (ENGLISH_WORD.findall(text.lower()) for text in texts)
        rows = ([self._rows[word] for word in words if word in self._rows] for words in found)
        return unit(np.array([self.vectors[each].sum(0) for each in rows]))

    def centre_and_shorten(self) -> None:
        """Take away what marks a word as English or Chinese, and keep the main directions."""
        is_english = np.array([word.isascii() for word in self.words])
        for language in (is_english, ~is_english):
            self.vectors[language] -= self.vectors[language].mean(0)
        _, directions = np.linalg.eigh(np.cov(self.vectors.T))
        self.vectors = self.vectors @ directions[:, -DIMENSIONS:]

    def whiten_within(self, occupations: list[list[str]]) -> None:
        """Play down the ways in which titles of one occupation differ, such as rank."""
        titles = map(self.encode, occupations)
        spread = np.cov(np.vstack([vectors - vectors.mean(0) for vectors in titles]).T)
        variances, directions = np.linalg.eigh(spread)
        self.vectors = self.vectors @ directions / np.sqrt(variances + SHRINKAGE * variances.mean())

    def remove_shared_direction(self, postings: list[str]) -> None:
        """All postings sound alike, and that says nothing of the job."""
        shared = unit(self.encode(postings).mean(0))
        self.vectors -= np.outer(self.vectors @ shared, shared)

    def learn_terms(self, vocabulary: Vocabulary) -> None:
        """Draw each one-word name to its term and trade: the teacher takes Python for a snake."""
        terms = [term for term in vocabulary.terms if term.trade != "general"]
        meanings = self.encode(" ".join([term.name, *term.implies]) for term in terms)
        trades = np.array([term.trade for term in terms])
        for term, meaning in zip(terms, meanings, strict=True):
            pull = meaning + PULL_OF_TRADE * unit(meanings[trades == term.trade].mean(0))
            for name in {name.lower() for name in term.names} & self._rows.keys():
                if not vocabulary.is_everyday_word(name):
                    vector = self.vectors[self._rows[name]]
                    vector[:] = np.linalg.norm(vector) * unit(unit(vector) + pull)

    def specificity(self, occupations: list[list[str]]) -> Matrix:
        """How clearly each word points to some occupation, from 0 to 1."""
        centres = self.encode(" ".join(titles) for titles in occupations)
        nearest = np.sort(unit(self.vectors) @ centres.T)[:, -NEAREST_OCCUPATIONS:]
        return np.asarray(nearest.mean(1).clip(0, 1))

    def write(self, folder: Path, specificity: Matrix) -> None:
        scales = np.abs(self.vectors).max(1) / np.iinfo(np.int8).max
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "words.txt").write_text("\n".join(self.words) + "\n", encoding="utf-8")
        np.save(folder / "vectors.npy", (self.vectors / scales[:, None]).round().astype(np.int8))
        np.save(folder / "weights.npy", np.array([scales / scales.mean(), specificity], np.float16))


def unit(vectors: Matrix) -> Matrix:
    lengths: Matrix = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-9)


def read_occupations(path: Path) -> list[list[str]]:
    """The job titles of each occupation, from rows of a SOC code and a title under a header."""
    titles = defaultdict(list)
    for row in path.read_text(encoding="utf-8").splitlines()[1:]:
        code, title, *_ = row.split("\t")
        titles[code.partition(".")[0]].append(title)
    return list(titles.values())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--titles", type=Path, required=True, help="TSV: SOC code, job title")
    parser.add_argument("--postings", type=Path, required=True, help='lines of {"text": ...}')
    parser.add_argument("--words", type=Path, nargs="*", default=[], help="more words to know")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder to write")
    options = parser.parse_args()
    occupations = read_occupations(options.titles)
    with options.postings.open(encoding="utf-8") as lines:
        postings = [json.loads(line)["text"] for line in lines]

    words = choose_words([options.titles, *options.words], postings)
    table = Table(words, ask_teacher(words))
    table.centre_and_shorten()
    table.whiten_within(occupations)
    table.remove_shared_direction(postings)
    table.learn_terms(load_vocabulary())
    table.write(options.output, table.specificity(occupations))
    print(f"Wrote {len(words):,} words to {options.output}.")


if __name__ == "__main__":
    main()
