import numpy as np
import pytest

from inkledger.images import finder
from inkledger.images.network import Network
from inkledger.numbers.model import layers

torch = pytest.importorskip("torch", reason="the train extra is not installed")


@pytest.mark.parametrize(("network", "channels"), [(finder.LAYERS, 2), (layers.LAYERS, 1)])
def test_numpy_serves_the_network_that_pytorch_trained(network, channels):
    from inkledger.handwriting.learning import Learner, descend, seeded

    pictures = seeded(0).random((4, 32, 48, channels), np.float32)
    learner, given = Learner(network, channels), torch.from_numpy(pictures)
    weights = descend(learner, lambda: learner(given).square().mean(), 8, 0.01, lambda *_: None)
    expected = learner(given).detach().numpy()
    # PyTorch may work in half precision.
    assert Network(network, weights)(pictures) == pytest.approx(
        expected, abs=0.05 * float(np.ptp(expected))
    )
