import os

import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=300)
hypothesis.settings.load_profile("seeded")
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def pytest_collection_modifyitems(config, items):
    if "gpu" not in config.getoption("markexpr"):
        for item in items:
            if item.get_closest_marker("gpu"):
                item.add_marker(pytest.mark.skip(reason="needs a GPU: pytest -m gpu"))


@pytest.fixture(autouse=True, scope="session")
def own_tuning_database(tmp_path_factory):
    os.environ["WAVEMMA_TUNING_DB"] = str(tmp_path_factory.mktemp("tuning") / "tuning.jsonl")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)], scope="session")
def device(request):
    return request.param
