"""What the exported scripts of a flow have besides: its noise, its generator and its pairs."""

from playground.analysis.making.generating import USUAL_STEPS
from playground.data.dataset import Dataset
from playground.data.pairs import LEAST_PAIRS

_GENERATE = '''
NOISE_CENTRE, NOISE_SPREAD = np.array({centre}), np.array({spread})


def generate(n, seed=0, steps={steps}):
    """Returns n new points. Noise follows the velocities that predict gives, by Euler's method."""
    places = NOISE_CENTRE + NOISE_SPREAD * np.random.default_rng(seed).normal(size=(n, 2))
    for step in range(steps):
        places = places + predict(np.column_stack([places, np.full(n, step / steps)])) / steps
    return places
'''

PAIRS = f'''
def pairs(points):
    """Inputs and targets for one epoch: (1 - t)z + tx and t, and x - z, with fresh noise z and times t."""
    x = np.repeat(points, -(-{LEAST_PAIRS} // len(points)), axis=0)
    z = NOISE_CENTRE + NOISE_SPREAD * torch.randn(x.shape).numpy()
    t = torch.rand(len(x), 1).numpy()
    return torch.tensor(inputs(np.hstack([(1 - t) * z + t * x, t]))), torch.tensor((x - z) / TARGET_SPREAD)
'''
"""The code that makes a flow's training pairs in the PyTorch script."""


def generate_function(dataset: Dataset) -> str:
    """The code of the script's generator, or "" unless the distribution is learned."""
    if (pairs := dataset.pairs) is None:
        return ""
    return _GENERATE.format(centre=pairs.centre.tolist(), spread=pairs.spread.tolist(), steps=USUAL_STEPS)
