import httpx

from tests.support.cli import Cli


def test_the_demo_records_its_three_stories_and_runs_twice(empty_url):
    cli = Cli(empty_url)
    first = cli("demo", "--no-serve")
    assert first.stderr == ""
    assert first.stdout.count("its stream closed on canceled") == 3

    with cli.running("demo", "--port", 0) as demo:
        token = next(line.split("=")[1].strip() for line in demo.stdout if "TOKEN=" in line)
        urls = (line.split()[-1] for line in demo.stdout if line.strip().endswith("/branches"))
        bearer = {"Authorization": f"Bearer {token}"}
        with httpx.Client(headers=bearer, trust_env=False, timeout=30) as http:
            abandoned, refined, hung = (http.get(next(urls)).json()["branches"] for _ in range(3))
    assert cli.json("token", "list")[0]["revokedAt"]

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
