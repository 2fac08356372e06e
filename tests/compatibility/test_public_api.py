from pathlib import Path

from tests.compatibility.public_api import public_api


def test_all_that_a_release_offered_is_still_there(fixture):
    released = (fixture / "public_api.txt").read_text().splitlines()
    assert len(released) > 1000
    assert sorted(set(released) - set(public_api())) == []


def test_the_api_grows_only_on_purpose():
    """The top of public_api.py says how to write the list again."""
    listed = Path(__file__).with_name("public_api.txt").read_text().splitlines()
    assert sorted(set(listed) ^ set(public_api())) == []
