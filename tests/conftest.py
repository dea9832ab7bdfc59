import pytest
from doodles import write_beetles

import parade


@pytest.fixture(scope="session")
def beetles(tmp_path_factory):
    return write_beetles(tmp_path_factory.mktemp("drawings") / "beetle")


@pytest.fixture(scope="session")
def model_folder(beetles, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    parade.train(beetles, folder, parade.TrainSettings(steps=120, width=8, crop=32))
    return folder


@pytest.fixture(scope="session")
def model(model_folder):
    return parade.Model.load(model_folder)
