import re

import pytest

from eventstore.postgres.forms import form_of
from tests.support.citus import NOT_ON_CITUS
from tests.support.release import ROOT

BOTH = """SELECT 1
  -- if distributed: why
  + 2
  -- else
  + 3
  -- end if
-- if distributed: another reason
+ 4
-- end if
"""


def test_each_form_has_its_own_lines_and_those_in_common():
    assert form_of(BOTH, distributed=True).split() == ["SELECT", "1", "+", "2", "+", "4"]
    assert form_of(BOTH, distributed=False).split() == ["SELECT", "1", "+", "3"]


@pytest.mark.parametrize("distributed", [False, True])
def test_every_choice_has_its_reason_and_its_end(distributed):
    """A marker that was mistyped would be a comment, and both forms would run."""
    files = [*ROOT.glob("eventstore/**/*.sql"), *ROOT.glob("migrations/**/*.sql")]
    marker = re.compile(r"^ *-- *(if distributed|else$|end if)", re.MULTILINE)
    assert files
    for file in files:
        assert not marker.search(form_of(file.read_text(), distributed=distributed)), file


@pytest.mark.parametrize(("table", "row"), [("contexts", "c"), ("tasks", "t")])
def test_a_cluster_writes_every_column_of_a_header_in_its_place(sql, table, row):
    text = (ROOT / "migrations/schema/projections/project.sql").read_text()
    [values] = re.findall(rf"INSERT INTO eventstore.{table} VALUES \(([^)]*)\)", text)
    columns = sql.execute(f"SELECT * FROM eventstore.{table}").description
    assert values.replace(",", " ").split() == [f"{row}.{column.name}" for column in columns]


def test_the_tests_that_are_left_out_on_citus_exist():
    for test in (one for tests in NOT_ON_CITUS.values() for one in tests):
        file, _, name = test.partition("::")
        assert f"def {name}" in (ROOT / file).read_text(), test
