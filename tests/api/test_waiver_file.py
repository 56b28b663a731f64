import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from ontoatlas.api.waivers import FindingKey, WaiverFile
from ontoatlas.model.errors import AtlasError

KEYS = [FindingKey(f"{index:016x}", "wrong-filler", "urn:a", "x:a") for index in range(24)]


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("#123 explains it", "#123 explains it"),
        ("# # intended", "intended"),
        ("one\r\n* *\u2028two\x85three", "one * * two three"),
        ("joined\u200cwords", "joined\u200cwords"),
    ],
)
def test_a_reason_is_read_back_as_one_waiver(tmp_path, reason, expected):
    WaiverFile(path := tmp_path / "waivers.txt").add_waiver(KEYS[0], reason)
    assert [waiver.reason for waiver in WaiverFile(path).waivers] == [expected]


@pytest.mark.parametrize("reason", ["\x1b[2J", "a\0", "\ud800", "##"])
def test_an_unprintable_or_empty_reason_is_rejected(tmp_path, reason):
    with pytest.raises(AtlasError, match="needs a reason"):
        WaiverFile(tmp_path / "waivers.txt").add_waiver(KEYS[0], reason)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="needs flock")
def test_concurrent_writers_that_share_no_thread_lock_lose_no_waiver(tmp_path, monkeypatch):
    monkeypatch.setattr("ontoatlas.api.waivers._WRITE_LOCK", nullcontext())
    path = tmp_path / "waivers.txt"
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: WaiverFile(path).add_waiver(key, "intended"), KEYS))
    assert sorted(waiver.subject for waiver in WaiverFile(path).waivers) == [key.id for key in KEYS]
    assert list(tmp_path.iterdir()) == [path]
