import pytest

from nativelike.model import NativelikeError
from nativelike.workers.settings import Settings


def test_flags_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    (tmp_path / "s.toml").write_text("queue_limit = 1\nmax_attempts = 1\n[batch]\nsize = 1\n")
    monkeypatch.setenv("NATIVELIKE_QUEUE_LIMIT", "2")
    monkeypatch.setenv("NATIVELIKE_MAX_ATTEMPTS", "2")
    settings = Settings.load(tmp_path / "s.toml", max_attempts=3)
    assert (settings.batch_size, settings.queue_limit, settings.max_attempts) == (1, 2, 3)


def test_a_secret_comes_from_a_file_and_is_never_shown(tmp_path, monkeypatch):
    (tmp_path / "token").write_text("open-sesame\n")
    monkeypatch.setenv("NATIVELIKE_TOKEN_FILE", str(tmp_path / "token"))
    assert Settings.load().token.get_secret_value() == "open-sesame"
    assert "sesame" not in repr(Settings.load())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"token": "x"}, "NATIVELIKE_TOKEN"),
        ({"redis_url": "redis://:pw@host"}, "NATIVELIKE_REDIS_URL"),
        ({"bach_size": 1}, "did you mean batch_size"),
        ({"batch_size": "lots"}, "command line: batch_size"),
    ],
)
def test_a_bad_setting_is_named(flags, message):
    with pytest.raises(NativelikeError, match=message):
        Settings.load(**flags)


def test_every_setting_is_described():
    assert [name for name, field in Settings.model_fields.items() if not field.description] == []
