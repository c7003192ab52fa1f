"""A few steps on a few pictures: enough to prove the machinery, not to make a model."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs the `train` extra")

from safetensors.torch import load_file  # noqa: E402

import models  # noqa: E402
from datasets.render.variety import training_picture  # noqa: E402
from datasets.train import arm_scenes, classifier, loop, quantise  # noqa: E402
from datasets.train.export import ExportMismatchError, check_same, export  # noqa: E402
from datasets.train.hand_photos import load_cutouts  # noqa: E402
from datasets.train.mobilenet import Segmenter  # noqa: E402
from datasets.train.quantise import TOLERANCE  # noqa: E402
from datasets.train.recipe import CLASSIFIER, DETECTOR, SHIPPED  # noqa: E402
from datasets.train.segmenter import WEIGHTS  # noqa: E402
from datasets.train.shards import samples  # noqa: E402
from datasets.train.tabletops import tabletop  # noqa: E402
from vision.live.arms import Output  # noqa: E402
from vision.network import Network  # noqa: E402
from vision.outputs import decode_poses, encode_poses  # noqa: E402
from vision.poses import half_turned  # noqa: E402


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    return samples(tmp_path_factory.mktemp("pictures"), 6, training_picture)


def test_a_pose_and_its_half_turn_share_a_code_that_decodes_to_one_of_them(pictures):
    poses = np.concatenate([sample.poses[sample.shown > 0] for sample in pictures])
    cells = poses[:, 0] + 3
    codes = encode_poses(poses, cells)
    assert np.allclose(codes, encode_poses(half_turned(poses), cells), atol=1e-5)
    expected = np.where(poses[:, 2:, 1:] < 0, half_turned(poses), poses)
    assert np.allclose(decode_poses(codes, cells), expected, atol=1e-2)


def test_a_run_that_is_stopped_and_resumed_ends_as_one_that_was_not(
    pictures, tmp_path, monkeypatch
):
    monkeypatch.setattr(loop, "_SAVE_EVERY", 2)
    stage = loop.Stage(checkpoint=tmp_path / "a.pt", steps=4, rate=0.1, batch=2, rendered=pictures)
    calls = []

    def trained(stage, stop_at=None):
        def loss(*args):
            calls.append(stage)
            if len(calls) == stop_at:
                raise KeyboardInterrupt
            return DETECTOR.loss(*args)

        torch.manual_seed(0)
        network = DETECTOR.network()
        loop.train(network, loss, stage)
        return torch.cat([weight.flatten() for weight in network.parameters()])

    with pytest.raises(KeyboardInterrupt):
        trained(stage, stop_at=3)
    resumed = trained(stage)
    assert len(calls) == 5
    assert torch.allclose(resumed, trained(replace(stage, checkpoint=tmp_path / "b.pt")), atol=1e-5)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_an_export_holds_no_paths_and_its_check_notices_another_network(pictures, tmp_path):
    DETECTOR.make(SHIPPED, pictures, (), tmp_path, tmp_path / "out", effort=1e-4)
    model = (tmp_path / "out" / DETECTOR.file).read_bytes()
    assert b"networks.py" not in model
    assert str(tmp_path).encode() not in model
    assert b"QuantizeLinear" in model
    with pytest.raises(ExportMismatchError):
        check_same(DETECTOR.network().eval(), model, DETECTOR.inputs(pictures))


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_int8_keeps_a_faint_channel_that_matters_and_rounds_better_than_weight_by_weight(
    pictures, tmp_path, monkeypatch
):
    network, inputs = CLASSIFIER.trained(SHIPPED), CLASSIFIER.inputs(pictures)
    with torch.no_grad():  # the same network, with half of a layer's channels faint
        for weight in network.body[1][1].parameters():
            weight[::2] /= 12
        network.body[2][0].weight[:, ::2] *= 12
    export(network, inputs, (0,), [*CLASSIFIER.outputs], exact := tmp_path / "exact.onnx")
    monkeypatch.setattr(quantise, "TOLERANCE", 1)

    def error(*left_out):
        with monkeypatch.context() as patch:
            for step in left_out:
                patch.setattr(quantise, step, lambda *_: None)
            quantise.quantise(exact, inputs, rough := tmp_path / "rough.onnx", 1)
        return np.linalg.norm(Network(rough, 1)(inputs)[0] - Network(exact, 1)(inputs)[0])

    assert error() < 0.9 * error("equalise") < 0.9**2 * error("equalise", "round_again")


@pytest.mark.parametrize("recipe", [DETECTOR, CLASSIFIER], ids=lambda recipe: recipe.file)
def test_training_goes_on_from_the_weights_of_the_shipped_model(recipe, pictures):
    network, inputs = recipe.trained(SHIPPED), recipe.inputs(pictures)
    shipped = Network(models.FOLDER / recipe.file, threads=1)(inputs)[0]
    with torch.no_grad():
        ours = network(torch.from_numpy(inputs))
        trained, untrained = (
            recipe.loss(each, pictures, np.random.default_rng(0))
            for each in (network, recipe.network())
        )
    ours = (ours[0] if isinstance(ours, tuple) else ours).numpy()
    assert np.linalg.norm(ours - shipped) < TOLERANCE * np.linalg.norm(shipped)
    assert trained < untrained / 3


def test_distillation_costs_more_the_further_a_network_is_from_its_teacher(pictures):
    teacher = Network(models.FOLDER / CLASSIFIER.file)

    def cost(teacher):
        network = CLASSIFIER.trained(SHIPPED)
        return classifier.loss(network, pictures, np.random.default_rng(0), teacher).item()

    def less_sure(crops):
        """It doubts the same crops most, so the batch and its labels are the same."""
        return [answer / 4 for answer in teacher(crops)]

    assert cost(less_sure) > cost(teacher) + 1


def test_a_staged_hand_is_labelled_on_its_arm_with_the_way_to_its_elbow(tmp_path):
    fist = cv2.circle(np.zeros((140, 120, 4), np.uint8), (60, 80), 58, (120, 140, 190, 255), -1)
    cv2.imwrite(str(tmp_path / "fist.png"), fist)
    rng, hands, on_arm = np.random.default_rng(0), load_cutouts(tmp_path), []
    table, people = replace(tabletop(rng), tile_px=6), [arm_scenes.person(rng)]
    for _ in range(60):
        wanted = arm_scenes.staged(table, people, hands, (160, 160), rng).wanted
        for row, column in np.argwhere(wanted[Output.CENTRE] > 0.95):
            way = (
                wanted[Output.ELBOW_X :, row, column] * 8 * np.exp(wanted[Output.SIZE, row, column])
            )
            x, y = np.rint([column, row] + 1.5 * way).astype(int)
            if 0 <= x < 40 and 0 <= y < 40:
                on_arm.append(wanted[Output.ARM, y, x] > 0.5)
    assert len(on_arm) > 10
    assert np.mean(on_arm) > 0.85


def test_the_weights_that_training_goes_on_from_are_those_of_the_shipped_segmenter(pictures):
    network, picture = Segmenter().eval(), np.stack([each.picture for each in pictures])
    network.load_state_dict(load_file(WEIGHTS))
    shipped = Network(models.FOLDER / models.SEGMENTER, threads=1)(picture)[0]
    ours = network(torch.from_numpy(picture)).detach().numpy()
    assert np.linalg.norm(ours - shipped) < 2 * TOLERANCE * np.linalg.norm(shipped)
