import pytest

from parade import DrawSettings, ParadeError, TrainSettings


def test_toml_as_windows_saves_it(tmp_path):
    path = tmp_path / "a.toml"
    path.write_bytes("\ufeff# café\r\nsteps = 7\r\nreconstruction = 50\r\n".encode())
    assert TrainSettings.from_toml(path) == TrainSettings(steps=7, reconstruction=50.0)


@pytest.mark.parametrize(
    "text", ["stpes = 7", "steps = 'many'", "steps = 1.5", "steps = -1", "minutes = nan", "="]
)
def test_a_bad_setting_names_the_file(tmp_path, text):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(ParadeError, match=r"a\.toml"):
        TrainSettings.from_toml(tmp_path / "a.toml")


@pytest.mark.parametrize("layers", ["mane,spots", "mane, spots", ["mane", "spots"]])
def test_layers_are_a_list_or_names_with_commas(layers):
    assert DrawSettings(layers=layers).layers == ("mane", "spots")
