"""Lengths, hashes and similarities of review text."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from earlyrev import ReviewLog
from earlyrev.logs._readers import loading
from earlyrev.logs._readers.text import MIN_REVIEWS_PER_WORD, STOP_WORDS


def one_users(texts, **columns):
    rows = {"user": "u", "product": range(len(texts)), "rating": 5, "time": "2014-01-13"}
    return ReviewLog.from_frame(pd.DataFrame({**rows, "text": texts, **columns}))


def test_similarity_matches_scikit_learn(monkeypatch):
    monkeypatch.setattr(loading, "TEXT_BATCH", 64)
    rng, n = np.random.default_rng(0), 300
    words = np.array(["the", "And", *(f"W{i}é" for i in range(400))])
    texts = [" ".join(words[rng.zipf(1.3, rng.integers(1, 20)) % 402]) for _ in range(n)]
    users = rng.integers(0, 80, n)
    days = pd.date_range("2014-01-01", periods=n)
    log = one_users(texts, user=users, time=days)

    model = TfidfVectorizer(stop_words=STOP_WORDS.split(), min_df=MIN_REVIEWS_PER_WORD)
    vectors = model.fit_transform(texts).toarray()
    has_words = vectors.any(axis=1)
    others = (users[:, None] == users) & ~np.eye(n, dtype=bool) & has_words & has_words[:, None]
    expected = pd.DataFrame(vectors @ vectors.T).where(others).mean(axis=1)
    found = log.to_frame().sort_values("time")
    assert expected.isna().any()
    np.testing.assert_allclose(found["text_similarity"], expected, atol=1e-6)
    assert list(found["length"]) == [len(text.split()) for text in texts]


def test_the_hash_sees_only_the_words():
    same = ["Don't buy Café!", "don\u2019t\xa0BUY<br />CAFE\u0301", " don&#39;t, buy... café"]
    log = one_users([*same, "buy don't café", "?!", None])
    np.testing.assert_array_equal(log["length"], [3, 3, 3, 3, np.nan, np.nan])
    assert list(pd.factorize(log["text_hash"])[0]) == [0, 0, 0, 1, 2, 2]
    assert log["text_hash"][-1] == 0


def test_duplicates_take_no_part_in_similarity():
    log = one_users(
        ["warm tone", "warm tone", "warm tone", "tone warm"],
        product=["a", "a", "b", "c"],
        time=["2014-01-13", "2014-01-20", "2014-01-13", "2014-01-13"],
    )
    np.testing.assert_allclose(log["text_similarity"], [1, np.nan, np.nan, 1], atol=1e-6)
