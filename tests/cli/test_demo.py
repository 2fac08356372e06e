import asyncio
import re

import httpx

from eventstore import EventStore
from eventstore.replay import rerun
from tests.support.cli import Cli


async def test_the_demo_records_its_stories_runs_twice_and_can_be_rerun(empty_url):
    cli = Cli(empty_url)
    first = cli("demo", "--no-serve")
    assert first.stderr == ""
    assert first.stdout.count("its stream closed on canceled") == 5
    assert first.stdout.count("canceled with its parent") == 3
    assert "the same task: its stream closed on completed; chunks received: 2" in first.stdout
    assert "1 charge for the study" in first.stdout
    assert "0 charges for the survey" in first.stdout

    async with EventStore(empty_url) as store:
        with cli.running("demo", "--port", 0) as demo:
            said = ""
            while "#token=" not in said:
                said += next(demo.stdout)
            contexts = [c.context_id for c in reversed((await store.contexts()).items)]
            contexts = [name for name in contexts if name.count("-") < 4]
            assert len(contexts) == 14
            bearer = {"Authorization": f"Bearer {re.search('TOKEN=(.*)', said)[1]}"}
            async with httpx.AsyncClient(headers=bearer, trust_env=False, timeout=30) as http:
                served = (await http.get(re.search(r"http\S*/branches", said)[0])).json()
            agent = re.search("--against (.*)", said)[1]
            # The first run's, but for the plan: each run's agent finds only its own children.
            earlier = [*contexts[:3], contexts[10], *contexts[4:7]]
            recordings = [await store.recording(context_id=name) for name in earlier]
            reports = await asyncio.gather(
                *(rerun(recording, agent, store=store) for recording in recordings)
            )
        abandoned, refined, hung, [plan], [deploy], [crash], [prevented] = [
            (await store.branches(name)).to_json()["branches"] for name in contexts[7:]
        ]
    assert [(report.differences, report.same) for report in reports] == [([], True)] * 7
    assert served["branches"] == refined
    assert cli.json("token", "list")[0]["revokedAt"]

    [scan] = abandoned
    assert scan["cancellation"]["actor"] == "orchestrator"
    assert [(a["partial"], a["parts"]) for a in scan["artifacts"]] == [(True, 3)]
    assert scan["spending"]["outputTokens"] == 120
    assert scan["spending"]["cost"] > 0
    summary, vague, clear = refined
    assert [b["state"][11:] for b in refined] == ["COMPLETED", "CANCELED", "COMPLETED"]
    assert vague["references"] == clear["references"] == [summary["taskId"]]
    assert vague["supersededBy"] == {"taskId": clear["taskId"], "inferred": False}
    assert [b["state"][11:] for b in hung] == ["CANCELED", "COMPLETED"]
    assert hung[0]["cancellation"]["actorKind"] == "reaper"
    assert hung[0]["cancellation"]["workerStoppedAt"]
    assert hung[0]["continuedBy"] == {"taskId": hung[1]["taskId"], "inferred": True}
    assert [task["state"][11:] for task in plan["delegatedTo"]] == ["CANCELED"] * 2
    for report, parts in ((deploy, 3), (crash, 2)):
        assert (report["state"][11:], report["artifacts"][0]["parts"]) == ("COMPLETED", parts)
    assert [step["outcome"] for step in crash["steps"]] == ["finished", "finished"]
    assert [step["outcome"] for step in prevented["steps"]] == ["finished", "prevented"]
    assert deploy["lostExecutions"] == []
    [loss] = crash["lostExecutions"]
    assert (loss["replica"], loss["resumedOn"]) == ("replica-c", "replica-a")
