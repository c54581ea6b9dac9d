"""The commands that audit a search, and that check a text."""

from argparse import Namespace
from pathlib import Path

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, number
from bias_core.base.reading import read_file
from bias_core.base.text import columns, either
from bias_core.cli.files import with_paper, write_records, write_table
from bias_core.cli.output import notify, show
from bias_core.cli.plan import baseline_plan, own_lists, plan_of, project_of, study_of
from bias_core.cli.thresholds import judge, thresholds
from bias_core.debias import DEFAULT_METHOD
from bias_core.embeddings.encoding import read_lines
from bias_core.lexicon.groups import OWN, Groups, OwnAttribute, find_groups, group_test
from bias_core.lexicon.language import Language, load_language
from bias_core.lexicon.readers.cells import read_list_file
from bias_core.lexicon.readers.lists import read_pairs
from bias_core.lexicon.readers.search_files import MAX_SEARCH_BYTES, read_profiles, read_queries
from bias_core.lexicon.twins import pack_test
from bias_core.lexicon.word_lists import GENDER, Lexicon
from bias_core.results.notes import missing_note
from bias_core.results.other_system import MAX_ANSWER_BYTES, exchange
from bias_core.results.own_search import OwnSearch, twins_of
from bias_core.results.search_audit import SearchAudit, audit_search
from bias_core.results.text_check import CAUTION, check_text

_LISTED_PULLS = 15


def _groups(options: Namespace, language: Language) -> Groups | None:
    wanted = options.attribute
    if wanted == OWN:
        wanted = own_lists(options, language).attribute or OwnAttribute()
    elif wanted not in (GENDER, *language.other_attributes) and Path(wanted).is_file():
        first, second = zip(*read_pairs(read_list_file(Path(wanted))), strict=True)
        wanted = OwnAttribute(first, second)
    return find_groups(language, wanted)


def _own_search(options: Namespace, lexicon: Lexicon, groups: Groups | None = None) -> OwnSearch:
    kept = project_of(options).searches.get(lexicon.language.code, OwnSearch())
    kept = OwnSearch((), kept.queries) if groups else kept
    twins = options.twins and twins_of(
        read_profiles(read_file(options.twins, MAX_SEARCH_BYTES)), lexicon, groups
    )
    queries = options.queries and tuple(read_queries(read_file(options.queries, MAX_SEARCH_BYTES)))
    own = OwnSearch(twins or kept.twins, queries or kept.queries)
    if options.write_twins:
        rows = (
            own.twins
            or (
                group_test(lexicon.language, groups) if groups else pack_test(lexicon.language)
            ).twins
        )
        write_records(
            options,
            options.write_twins,
            [{"job": t.job, "man": t.man, "woman": t.woman} for t in rows],
        )
    return own


def _other_system(options: Namespace) -> SearchAudit | None:
    debiasing = options.method or options.recipe or options.set or options.strength is not None
    if debiasing or options.baseline or options.attribute != GENDER:
        raise InputError(
            "Another system is audited as it is, for gender: leave out --method, --strength, "
            "--set, --recipe, --baseline and --attribute."
        )
    if options.vectors and options.scores:
        raise InputError("Give --vectors or --scores, not both.")
    if not (options.vectors or options.scores) and (thresholds(options) or options.output):
        raise InputError("There is nothing to judge or write yet: add --vectors or --scores.")
    if not (options.lang or options.embedding):
        raise InputError("Name the texts' language with --lang.")
    language = study_of(options).language if options.embedding else load_language(options.lang)
    lexicon = own_lists(options, language).lexicon(language)
    texts = exchange(language, _own_search(options, lexicon))
    if options.write_texts:
        write_table(options, options.write_texts, texts.file, ("csv", "jsonl", "xlsx"))
    if options.vectors:
        return texts.with_vectors(read_file(options.vectors, MAX_ANSWER_BYTES))
    return options.scores and texts.with_scores(read_file(options.scores, MAX_ANSWER_BYTES))


def search(options: Namespace) -> int:
    """Audit a search, and judge it against any thresholds."""
    if options.write_texts or options.vectors or options.scores:
        if (found := _other_system(options)) is None:
            show(
                options,
                {"file": str(options.write_texts)},
                Message("Answer with --vectors or --scores."),
            )
            return 0
    elif options.embedding:
        plan = baseline_plan(options) if options.baseline else plan_of(options, DEFAULT_METHOD)
        groups = _groups(options, plan.study.language)
        own = _own_search(options, plan.study.lexicon, groups)
        found = audit_search(plan.study, plan.debiasers, plan.strength, own, groups)
    else:
        raise InputError(
            "Name an embedding, or use --write-texts for a system that cannot be loaded."
        )
    if stray := {name for _, name, _ in thresholds(options)} - {m.id for m in found.table.metrics}:
        raise InputError(
            "A search has no measure “{name}”: use {known}.",
            name=min(stray),
            known=either([m.id for m in found.table.metrics]),
        )
    if options.output:
        write_table(options, options.output, found.table.file)
    return judge(
        found.table,
        options,
        *with_paper(options, found.table.study, found, found.to_json(), repr(found)),
    )


def check(options: Namespace) -> None:
    """Show which words of a text pull it toward men or women."""
    found = check_text(study_of(options), "\n".join(read_lines(options.text).values()))
    pulls: list[list[str]] = [[Message("word"), Message("toward men")]]
    pulls += [[one.word, number(one.pull, "+.2f")] for one in found.pulls[:_LISTED_PULLS]]
    forms: list[list[str]] = [[Message("masculine"), Message("fair forms")]]
    forms += [[one.word, ", ".join(one.forms)] for one in found.fair_forms]
    notify([missing_note(found.missing), CAUTION])
    data = {
        name: [one._asdict() for one in getattr(found, name)] for name in ("pulls", "fair_forms")
    }
    text = "\n\n".join(columns(lines) for lines in (pulls, forms) if lines[1:])
    show(options, data | {"missing": found.missing, "caution": CAUTION}, text)
