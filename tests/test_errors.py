import copy
import inspect
import pickle

import pytest

from eventstore import errors

KINDS = [kind for kind in vars(errors).values() if hasattr(kind, "code")]


@pytest.mark.parametrize("kind", KINDS)
def test_an_error_crosses_a_process_boundary_whole(kind):
    arguments = ["why"]
    if inspect.isfunction(kind.__init__):
        parameters = list(inspect.signature(kind.__init__).parameters.values())[1:]
        samples = {str: "text", list[str]: ["one", "two"]}
        arguments = [samples.get(p.annotation, 3) for p in parameters if p.default is p.empty]
    error = kind(*arguments)
    error.add_note("on its way")
    for again in (pickle.loads(pickle.dumps(error)), copy.copy(error)):
        assert (type(again), str(again), vars(again)) == (kind, str(error), vars(error))
