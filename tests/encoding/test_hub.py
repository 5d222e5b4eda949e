import huggingface_hub
import pytest

from clustering_core.encoding import hub
from clustering_core.encoding.models import Model
from clustering_core.errors import InputError
from clustering_core.progress import Progress

MODEL = Model("nobody/tiny-model", 12)


def test_a_failed_download_names_the_model_and_the_way_round(monkeypatch, caplog):
    def offline(*args, **kwargs):
        huggingface_hub.logging.get_logger().warning("Retrying in 1s [Retry 1/5].")
        raise huggingface_hub.errors.LocalEntryNotFoundError("no network")

    huggingface_hub.logging.set_verbosity_warning()
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(InputError, match=r"nobody/tiny-model \(12 MB\).*REGROUP_MODELS"):
        hub.model_folder(MODEL)
    assert caplog.messages == []


@pytest.mark.parametrize("count", [1, 2], ids=["HTTP", "Xet"])
def test_a_download_reports_its_size_and_progress(monkeypatch, tmp_path, count):
    def download(name, file, tqdm_class):
        bars = [tqdm_class(total=5, desc=file) for _ in range(count)]
        for step in (2, 3):
            for bar in bars:
                bar.update(step)
        return tmp_path / file

    class Seen(Progress):
        done = 0

        def stage(self, name, total=None, unit="items"):
            self.total = total, unit

        def advance(self, steps=1):
            self.done += steps

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert hub.model_folder(MODEL, seen := Seen()) == tmp_path
    assert (seen.total, seen.done) == ((12_000_000, "bytes"), 10)


def test_a_local_folder_counts_once_it_is_whole(monkeypatch, tmp_path):
    monkeypatch.setenv("REGROUP_MODELS", str(tmp_path))
    (folder := tmp_path / "tiny-model").mkdir()
    (folder / "config.json").touch()
    assert not hub.is_on_disk(MODEL)
    (folder / "model.safetensors").touch()
    assert hub.model_folder(MODEL) == folder


def test_a_download_that_is_cut_short_leaves_no_model_and_can_be_repeated(monkeypatch, tmp_path):
    (folder := tmp_path / "tiny-model").mkdir()
    monkeypatch.setenv("REGROUP_MODELS", str(tmp_path))
    failures = [RuntimeError("Data processing error: CAS service error")]

    def download(name, file, tqdm_class):
        if file == "model.safetensors" and failures:
            raise failures.pop()
        (folder / file).touch()
        return folder / file

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(InputError, match="could not be downloaded"):
        hub.model_folder(MODEL)
    assert not hub.is_on_disk(MODEL)
    assert hub.model_folder(MODEL) == folder
