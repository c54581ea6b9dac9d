"""Cut data/samples from spaCy's large models.

Usage: python scripts/cut_samples.py MODELS DATASETS LANGUAGE...

MODELS holds the folders de_core_news_lg and en_core_web_lg (3.8.0). DATASETS is laid out like the
catalogue's benchmarks; only the choice of words is taken from it.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

import numpy as np

from bias_core.base.reading import decode
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.spelling import has_star
from bias_core.embeddings.store.library import open_embedding
from bias_core.embeddings.store.samples import SAMPLES, write_sample
from bias_core.geometry.neighbours import POOL
from bias_core.lexicon.classes import PERSON, WordClasses
from bias_core.lexicon.groups import pack_groups
from bias_core.lexicon.language import load_language
from bias_core.lexicon.twins import pack_test
from bias_core.lexicon.word_lists import Lexicon, load_lexicon
from bias_core.study.noun_gender import grammar_of

MODELS = {"de": "de_core_news_lg", "en": "en_core_web_lg"}
CREDITS = {
    "de": "fastText vectors trained by Explosion for spaCy's de_core_news_lg 3.8.0 (CC0)",
    "en": "GloVe Common Crawl vectors (Pennington, Socher and Manning 2014, PDDL), "
    "as in spaCy's en_core_web_lg 3.8.0",
}
DATASETS = {
    "de": "wordsim_de/* semeval17/*de* pairs_de/* weat/*erman* weat/bfh* weat/xweat* "
    "occupations/de_share* dictionaries/yacle* dictionaries/muse.en-de*",
    "en": "wordsim_en/* semeval17/en* bolukbasi/* gn_glove/* gp_debias/* sts/**/*.t* weat/cal* "
    "weat/*english* weat/xweat* occupations/us* occupations/mis* pairs_de/* zhou2019/*.tsv "
    "zhou2019/EN* dictionaries/yacle* dictionaries/muse.en-de*",
}


def _test_words(lexicon: Lexicon) -> list[str]:
    pairs = (*lexicon.attribute.definitional, *lexicon.attribute.terms)
    tests = [
        word
        for test in lexicon.attribute.tests.values()
        for word in test.x + test.y + test.a + test.b
    ]
    return [*tests, *(word for pair in pairs for word in pair)]


def _tokens(texts: Iterable[str]) -> list[str]:
    return [token for text in texts for token in re.findall(r"\w+(?:[-*'.]\w+)*", text)]


def _pack_words(lexicon: Lexicon) -> Iterator[str]:
    yield from (*lexicon.gender_specific, *lexicon.neutral, *lexicon.professions)
    yield from (entry.word for entry in lexicon.stereotypes)
    yield from (
        word for pairs in lexicon.attribute.held_out_terms.values() for p in pairs for word in p
    )
    yield from _tokens(word for words in lexicon.language.examples.values() for word in words)
    anchors = lexicon.language.anchors
    yield from (
        w for kinds in (anchors.singular, anchors.plural) for ws in kinds.values() for w in ws
    )
    for file, name in product(("search", "search_unseen"), ("gender", "proxy")):
        test = pack_test(lexicon.language, name, file)
        yield from _tokens(text for twin in test.twins for text in (twin.man, twin.woman))
        yield from _tokens(query.text for query in test.queries)
    for groups in pack_groups(lexicon.language).values():
        yield from _tokens(term for pair in (*groups.men, *groups.women) for term in pair)
        if lists := groups.weat:
            yield from lists.x + lists.y + lists.a + lists.b
    for name in ("occupations", "fair_forms", "translations"):
        yield from _tokens(cell for row in load_language("de").table(name) for cell in row)


def _person_words(full: Embedding, lexicon: Lexicon) -> Iterator[str]:
    """Yield the four main forms of each listed pair, and each gender-star form with its noun."""
    classes = WordClasses(full, lexicon)
    for row in lexicon.language.table("persons"):
        if row[0] in full.vocabulary.index and row[1] in full.vocabulary.index:
            yield from row[:4]
    for word in full.words:
        if has_star(word) and classes.sort(word) == PERSON and (found := classes.person(word)):
            yield from (word, *found.paradigm)
    for word, *_ in (*lexicon.occupations, *lexicon.language.table("fair_forms")):
        yield from found.paradigm if (found := classes.person(word)) else ()


def cut(language: str, models: Path, datasets: Path) -> None:
    """Write one sample: the words that must be in it, filled up with the most frequent ones."""
    full, lexicon = open_embedding(models / MODELS[language]), load_lexicon(load_language(language))
    vocabulary = full.vocabulary
    files = [path for pattern in DATASETS[language].split() for path in datasets.glob(pattern)]
    texts = [decode(path.read_bytes()) for path in files]
    exact = vocabulary.select(_test_words(lexicon)).rows
    wanted = {*exact, *vocabulary.select([*_tokens(texts), *_pack_words(lexicon)]).rows}
    if lexicon.language.genders:
        grammar = grammar_of(full, lexicon.language)
        wanted |= {*grammar.fitted.rows, *grammar.held_out.rows}
        wanted |= {*vocabulary.select(_person_words(full, lexicon), strict=True).rows}
    frequent = 0
    while len(wanted) < POOL:
        wanted.add(frequent)
        frequent += 1
    # word2vec files cannot hold white space in a word.
    rows = np.array([row for row in sorted(wanted) if not re.search(r"\s", full.words[row])])
    words = [full.words[row] for row in rows]
    target = SAMPLES / f"{language}.npz"
    write_sample(target, words, full.vectors(rows), rows.searchsorted(exact), CREDITS[language])
    print(f"{language}: {len(words):,} words, the first {frequent:,} without a gap")


if __name__ == "__main__":
    for code in sys.argv[3:]:
        cut(code, Path(sys.argv[1]), Path(sys.argv[2]))
