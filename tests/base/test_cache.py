"""Who owns results, how much is kept, and what may touch the disk."""

import gc
import sqlite3
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

import bias_core
from bias_core.base import cache, disk_cache
from bias_core.base.cache import forget, is_remembered, kept_bytes, memoized
from bias_core.base.disk_cache import stored
from bias_core.base.keys import source_key
from bias_core.debias import prepare
from bias_core.lexicon.saved import UserLists
from bias_core.study import Seed


@memoized
def megabytes(owner, count):
    return np.zeros(count * 10**6, np.uint8)


def upload_of(study, name="upload"):
    rows = np.arange(len(study.embedding))
    copy = bias_core.Embedding.of(study.embedding.words, np.tanh(study.embedding.vectors(rows)))
    return replace(copy, name=name, key=source_key(name, private=True))


def saved_results(home):
    if not (path := home / "cache" / "results" / "cache.db").exists():
        return 0
    with sqlite3.connect(path) as database:
        return database.execute("SELECT COUNT(*) FROM Cache").fetchone()[0]


def test_dropping_a_study_frees_its_fits_and_no_others(small_en):
    own = replace(
        small_en, lexicon=UserLists("en").changed(protected=("x",)).lexicon(small_en.language)
    )
    edit, shared = (
        weakref.ref(prepare(own, "leace").edit),
        weakref.ref(prepare(small_en, "leace").edit),
    )
    gc.collect()
    assert edit() is prepare(replace(own), "leace").edit
    del own
    gc.collect()
    assert edit() is None
    assert shared() is not None


def test_one_budget_bounds_all_owners_and_drops_the_least_recently_used(
    small_en, tiny, monkeypatch
):
    monkeypatch.setattr(cache, "_PRECIOUS_USES", 0)  # Other tests have left slow fits.
    monkeypatch.setattr(cache, "BUDGET_BYTES", 10_000_000)
    for owner, count in ((small_en, 4), (tiny, 3), (small_en, 4), (None, 5)):
        megabytes(owner, count)
    assert 9_000_000 <= kept_bytes() <= 10_000_000
    assert is_remembered(megabytes, small_en, 4)
    assert not is_remembered(megabytes, tiny, 3)


def test_what_an_edit_holds_counts_toward_the_budget(small_en):
    study = replace(small_en, seed=Seed("unsupervised"))
    assert prepare(study, "ran").edit
    assert study.fits.weight > 2 * small_en.embedding.vectors(study.pool).nbytes


def test_forgetting_an_upload_frees_it_from_a_shared_study(small_en):
    upload = upload_of(small_en)
    bias_core.compare(small_en, "external", 0.5, other=upload)
    key, vocabulary = upload.key, weakref.ref(upload.vocabulary)
    del upload
    gc.collect()
    assert vocabulary() is not None
    forget(key)
    gc.collect()
    assert vocabulary() is None


def test_threads_that_ask_at_once_share_one_computation():
    calls = []
    slow = memoized(lambda: time.sleep(0.1) or calls.append(1))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: slow(), range(4)))
    assert calls == [1]


def test_nothing_that_is_made_from_a_private_input_reaches_the_disk(home, small_en, small_de):
    upload = upload_of(small_en)
    wide = replace(upload, key=source_key("wide", private=True), dimensions=41)
    wide = replace(wide, read=lambda rows: np.pad(upload.vectors(rows), ((0, 0), (0, 1))))
    bias_core.compare(small_de, "shift-ori", metrics="wpeat")
    public = saved_results(home)
    assert public > 0
    bias_core.compare(bias_core.load(upload), "transport")
    bias_core.compare(small_de, "shift-ori", metrics="wpeat", words="Technik")
    narrowed = prepare(small_en, "external", {"other": wide}).study
    bias_core.compare(narrowed, "hard")
    assert saved_results(home) == public


def test_keys_hold_the_order_of_the_held_out_lists_and_the_partner(de, small_en):
    turned = dict(reversed(de.attribute.held_out_terms.items()))
    lexicon = replace(de.lexicon, attribute=structs.replace(de.attribute, held_out_terms=turned))
    studies = [de, replace(de, lexicon=lexicon), replace(de, english=small_en.embedding)]
    assert studies[0].unseen != studies[1].unseen
    assert len({study.key for study in studies}) == 3


def test_a_stored_result_is_stale_once_a_sample_changes(home, tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "DATA", tmp_path)
    monkeypatch.setattr(disk_cache, "home", lambda: home.parent.parent / "apart")
    monkeypatch.setattr(disk_cache, "_installation", disk_cache._installation.__wrapped__)

    def read():
        return (tmp_path / "en.npz").read_text()

    for text in ("first", "recut"):
        (tmp_path / "en.npz").write_text(text)
        assert stored(read)() == text


@pytest.mark.parametrize("step", [1, 509])
def test_a_stored_result_survives_damage(home, step):
    calls = []

    def work():
        calls.append(1)
        return "a result that can be found"

    assert stored(work)() == stored(work)() and calls == [1]
    path = home / "cache" / "results" / "cache.db"
    good = path.read_bytes()
    start = good.index(b"a result") if step == 1 else 0
    for position in range(start, len(good), step)[:80]:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(good[:position] + bytes([good[position] ^ 0x41]) + good[position + 1 :])
        assert stored(work)() == "a result that can be found"
    assert len(calls) > 1


def test_a_result_that_grows_after_it_was_kept_counts_in_full(small_en):
    @memoized
    def growing(owner, number):
        return []

    growing(small_en, -1).append(np.zeros(50 * 10**6, np.uint8))
    for number in range(100):
        growing(small_en, number)
    weights = [e.weight for call, e in small_en.fits.entries.items() if call[0] is growing]
    assert max(weights) > 50 * 10**6


def test_quick_results_do_not_push_a_slow_fit_out(small_en, monkeypatch):
    @memoized
    def slow(owner):
        time.sleep(1.05)

    monkeypatch.setattr(cache, "BUDGET_BYTES", 30 * 10**6)
    slow(small_en)
    for count in range(10, 16):
        megabytes(small_en, count)
    assert is_remembered(slow, small_en)
    assert not is_remembered(megabytes, small_en, 10)
