"""Choosing a GPU and joining other ranks, with torch's view of the machine mocked."""

import pickle
from datetime import timedelta

import numpy as np
import pytest
import torch

from topicgraph import TopicGraphError, TopicModel
from topicgraph.nn.decoders import Decoder
from topicgraph.support.hardware import choose_device
from topicgraph.training.world import join_world
from zoo import TEXTS, quick_fit

BUILD = ["sm_75", "sm_80", "sm_90a", "sm_100"]


@pytest.fixture
def plug_in(monkeypatch):
    def plug_in(capability, build=BUILD):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: build)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)

    return plug_in


@pytest.mark.parametrize(
    ("capability", "build"),
    [
        ((7, 5), BUILD),
        ((8, 9), BUILD),
        ((9, 0), BUILD),
        ((10, 3), BUILD),
        ((12, 0), [*BUILD, "compute_100"]),
        ((9, 0), ["gfx90a"]),
    ],
)
def test_a_card_with_kernels_is_chosen(capability, build, plug_in):
    plug_in(capability, build)
    assert choose_device("auto") == choose_device("cuda") == torch.device("cuda", 0)


@pytest.mark.parametrize("capability", [(6, 1), (7, 0), (12, 0)])
def test_a_card_without_kernels_is_passed_over_or_refused(capability, plug_in):
    plug_in(capability)
    with pytest.warns(UserWarning, match=r"only for 7\.5, 8\.0, 9\.0, 10\.0\. Using the CPU"):
        assert choose_device("auto") == torch.device("cpu")
    for arguments in (["cuda"], ["auto", True]):
        with pytest.raises(TopicGraphError, match=r"compute capability.*device='cpu'"):
            choose_device(*arguments)


@pytest.mark.parametrize(("owner", "method"), [(torch.nn.Module, "to"), (Decoder, "topic_word")])
def test_a_gpus_fault_on_loading_is_not_blamed_on_the_file(owner, method, tmp_path, monkeypatch):
    def fail(*_):
        raise RuntimeError("CUDA error: no kernel image is available\nCompile with ...")

    quick_fit("prodlda", TEXTS[:60], init="random").save(tmp_path)
    monkeypatch.setattr(owner, method, fail)
    with pytest.raises(TopicGraphError, match=r"whole.*\(CUDA error: no kernel.*\).*device='cpu'"):
        TopicModel.load(tmp_path)


def test_a_pickle_from_a_gpu_opens_without_one(monkeypatch):
    model = quick_fit("dwgtm", TEXTS[:60], init="random")
    weights = model._state().model.module.state_dict().values()
    on_gpu = {tensor.untyped_storage().data_ptr() for tensor in weights}
    with monkeypatch.context() as patch:
        patch.setattr(
            torch.serialization,
            "location_tag",
            lambda storage: "cuda:0" if storage.data_ptr() in on_gpu else "cpu",
        )
        content = pickle.dumps(model)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    np.testing.assert_array_equal(pickle.loads(content).transform(TEXTS), model.transform(TEXTS))


def test_ranks_wait_for_hours_while_the_first_prepares(monkeypatch):
    joined = {}
    for name in ("RANK", "WORLD_SIZE", "MASTER_ADDR"):
        monkeypatch.setenv(name, "0")
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: None)
    monkeypatch.setattr(torch.distributed, "get_rank", lambda: 0)
    monkeypatch.setattr(torch.distributed, "get_world_size", lambda: 2)
    monkeypatch.setattr(
        torch.distributed, "init_process_group", lambda name, **given: joined.update({name: given})
    )
    join_world(True, torch.device("cuda", 0))
    assert joined["nccl"]["timeout"] >= timedelta(hours=6)
