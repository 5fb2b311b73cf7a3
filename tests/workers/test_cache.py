from nativelike.workers import cache


def test_the_cache_drops_what_was_used_least_lately_and_what_is_old(monkeypatch):
    lookups = []
    passages = cache.PassageCache(lambda *counts: lookups.append(counts), most=2)
    passages.put_many({"a": b"1", "b": b"2"})
    passages.get_many(["a"])
    passages.put_many({"c": b"3"})
    assert (passages.get_many("abc"), lookups[-1]) == ([b"1", None, b"3"], (2, 1))
    monkeypatch.setattr(cache, "KEPT_SECONDS", -1)
    assert passages.get_many("ac") == [None, None]
