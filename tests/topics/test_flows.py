import math

import pytest
import torch
from torch.distributions import Normal

from summkit.config.validation import resolve
from summkit.summarizer.models.assets import Assets
from summkit.topics import TopicModel
from summkit.topics.flows import Flow

pytestmark = pytest.mark.parametrize("name", Flow.list_available())


def shaken(module, deviation):
    """Flows start near the identity, where any formula would pass."""
    for parameter in module.parameters():
        parameter.data.normal_(std=deviation)
    return module.double()


@pytest.mark.parametrize("seed", range(4))
def test_the_log_determinant_equals_autograds(name, seed):
    torch.manual_seed(seed)
    flow, points = shaken(resolve(Flow, name).build(5, seed), 1), torch.randn(6, 5, dtype=torch.double)
    jacobians = [torch.autograd.functional.jacobian(lambda z: flow(z[None])[0][0], point) for point in points]
    signs, expected = torch.stack(jacobians).slogdet()
    assert (signs == 1).all()
    assert expected.abs().max() > 0.01
    torch.testing.assert_close(flow(points)[1], expected)


@torch.no_grad()
def test_the_bound_equals_an_integral_and_lies_below_the_evidence(name):
    """With two latent dimensions both can be summed on a grid, with Jacobians from differences."""
    torch.manual_seed(0)
    model = resolve(TopicModel, {"type": "flow", "flow": name, "topics": 2, "steps": 2})
    model = model.build(Assets({"topics": list("abc")})).double()
    shaken(model.flows, 0.15 if name == "autoregressive" else 1)
    model.word_vectors.normal_(std=0.5)
    model.log_deviation.bias.fill_(-0.5)
    bag = torch.tensor([[4.0, 0, 2]], dtype=torch.double)
    output = model.train()(bag.repeat(50_000, 1))
    draws = -(output.reconstruction + output.kl)

    axis = torch.linspace(-7, 7, 141, dtype=torch.double)
    grid, area = torch.cartesian_prod(axis, axis), 0.1**2

    def log_joint(latent):
        return (model.decode(latent)[1] * bag).sum(1) + Normal(0, 1).log_prob(latent).sum(1)

    moved = model.transform(grid)[0]
    jacobians = torch.stack([(model.transform(grid + 1e-6 * step)[0] - moved) / 1e-6 for step in torch.eye(2)], dim=2)
    mean, log_deviation = model.posterior(bag)
    log_start = Normal(mean, log_deviation.exp()).log_prob(grid).sum(1)
    bound = area * (log_start.exp() * (log_joint(moved) - log_start + jacobians.det().log())).sum()

    error = draws.std() / math.sqrt(len(draws))
    assert abs(area * log_start.exp() @ jacobians.det().log()) > 8 * error  # Leaving it out would show.
    assert abs(draws.mean() - bound) < 4 * error
    assert bound < log_joint(grid).logsumexp(0) + math.log(area)
