import numpy as np
import pytest
from huggingface_hub.errors import LocalEntryNotFoundError
from safetensors.numpy import save_file

from parade.errors import ParadeError
from parade.pipelines import weights

VGG19 = (0, 2, 5, 7, 10, 12, 14, 16, 19, 21, 23, 25, 28, 30, 32, 34)


def write_vgg19(path):
    arrays = {f"features.{n}.weight": np.full((4, 4 if n else 3, 3, 3), n, np.float16) for n in VGG19}
    save_file(arrays | {f"features.{n}.bias": np.zeros(4, np.float16) for n in VGG19}, path)
    return path


def test_a_local_vgg19_has_its_layers_named(tmp_path):
    arrays = weights.vgg_weights(write_vgg19(tmp_path / "own.safetensors"))
    assert [arrays[f"conv{name}.kernel"].max() for name in ("3_4", "4_2", "5_1")] == [16, 21, 28]
    assert arrays["conv1_1.kernel"].shape == (3, 3, 3, 4)


def test_a_download_is_announced_and_a_cached_file_is_not(tmp_path, monkeypatch):
    path, events = str(write_vgg19(tmp_path / "cached")), []
    monkeypatch.setattr(weights, "hf_hub_download", lambda *_: path)
    for cached in (None, path):
        monkeypatch.setattr(weights, "try_to_load_from_cache", lambda *_, found=cached: found)
        weights.vgg_weights("vgg19", events.append)
    assert ["timm/vgg19.tv_in1k" in event.note for event in events if event.note] == [True]


def test_offline_and_bad_files_say_what_to_do(tmp_path, monkeypatch):
    def offline(*_):
        raise LocalEntryNotFoundError("offline")

    monkeypatch.setattr(weights, "hf_hub_download", offline)
    monkeypatch.setattr(weights, "try_to_load_from_cache", lambda *_: None)
    (tmp_path / "vgg.pth").write_bytes(b"PK\3\4 a pickle")
    save_file({"features.0.weight": np.zeros(1)}, tmp_path / "other")
    cases = {"vgg16": "Go online", "nowhere": "no such file"}
    for source, cure in (cases | {tmp_path / name: "not VGG16" for name in ("vgg.pth", "other")}).items():
        with pytest.raises(ParadeError, match=cure):
            weights.vgg_weights(source)
