import re
from pathlib import Path

from tests.compatibility.public_api import public_api

# Each has its upgrade step in the changelog.
CHANGED_DEFAULTS = re.compile(
    r"eventstore\.a2a\.\w+\.__init__\((owner_resolver|orphans|retry_window|max_streams|max_values"
    r"|flush_interval)\) default .*|setting EVENTSTORE_MAX_JSON default None"
    r"|eventstore\.EventStore\.redact\(with_delegated\) default False"
)


def requirements(line):
    if found := re.fullmatch(r"(.* requires .*)\[(.*)\]", line):
        return found[1], set(filter(None, found[2].split(", ")))
    return None


def test_all_that_a_release_offered_is_still_there(fixture):
    released = (fixture / "public_api.txt").read_text().splitlines()
    assert len(released) > 1000
    current = public_api()
    needs = dict(filter(None, map(requirements, current)))

    def needs_less_now(line):
        if line.replace("requires 1 arguments", "requires 0 arguments") in current:
            return True
        what, needed = requirements(line) or (None, None)
        return what in needs and needs[what] < needed

    gone = [line for line in set(released) - set(current) if not CHANGED_DEFAULTS.fullmatch(line)]
    assert [line for line in gone if not needs_less_now(line)] == []


def test_the_api_grows_only_on_purpose():
    """The top of public_api.py says how to write the list again."""
    listed = Path(__file__).with_name("public_api.txt").read_text().splitlines()
    assert sorted(set(listed) ^ set(public_api())) == []
