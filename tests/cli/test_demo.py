import httpx

from tests.support.cli import Cli


def test_the_demo_records_its_three_stories_and_runs_twice(empty_url):
    cli = Cli(empty_url)
    first = cli("demo", "--no-serve")
    assert first.stderr == ""
    assert first.stdout.count("its stream closed on canceled") == 3

    with cli.running("demo", "--port", 0) as demo:
        urls = (line.strip() for line in demo.stdout if line.strip().endswith("/branches"))
        abandoned, refined, hung = (
            httpx.get(next(urls), trust_env=False, timeout=30).json()["branches"] for _ in range(3)
        )

    [scan] = abandoned
    assert scan["cancellation"]["actor"] == "orchestrator"
    assert [(a["partial"], a["parts"]) for a in scan["artifacts"]] == [(True, 3)]
    summary, vague, clear = refined
    assert [b["state"][11:] for b in refined] == ["COMPLETED", "CANCELED", "COMPLETED"]
    assert vague["references"] == clear["references"] == [summary["taskId"]]
    assert vague["supersededBy"] == {"taskId": clear["taskId"], "inferred": False}
    assert [b["state"][11:] for b in hung] == ["CANCELED", "COMPLETED"]
    assert hung[0]["cancellation"]["actorKind"] == "reaper"
    assert hung[0]["cancellation"]["workerStoppedAt"]
    assert hung[0]["continuedBy"] == {"taskId": hung[1]["taskId"], "inferred": True}
    assert len(cli.json("contexts")["items"]) == 6
