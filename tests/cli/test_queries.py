import hashlib

from tests.support.frames import chunk, file_chunk, record, task


async def test_search_the_report_csv_and_files(cli, store, tmp_path):
    await record(store, task(), chunk("a \x1b[31m needle"), file_chunk(b"\xff\n", artifact="f"))
    await store.cancel("t", reason="dropped")
    assert "\\u001b[31m needle" in cli("search", "needle").stdout
    assert "1 canceled task took" in cli("cancellations").stdout
    listed = cli("contexts", "--canceled-by", "operator", "--csv").stdout.splitlines()
    assert [line.split(",")[0] for line in listed] == ['\ufeff"contextId"', '"c"']
    cli("files", "c", hashlib.sha256(b"\xff\n").hexdigest(), "-o", tmp_path / "saved")
    assert (tmp_path / "saved").read_bytes() == b"\xff\n"
