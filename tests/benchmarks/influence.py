"""Influence beside JAX's `vmap` over the rows' weights: python -m tests.benchmarks.influence

The default network learns 200 rows for 500 epochs, once without each row. Times are seconds on the clock,
with all cores. It needs the `peers` extra.
"""

from time import perf_counter

import numpy as np

import playground
from playground import Experiment
from playground.scripting.result import Result
from playground.training.run import Run

ROWS, EPOCHS, ROUNDS, POINT = 200, 500, 3, (0.2, 0.1)
EXPERIMENT = Experiment().edit_all({"data.source.points": ROWS, "data.test": 0, "training.steps": EPOCHS})


def ours():
    return playground.train(EXPERIMENT).influence(POINT)


def jax_job():
    """From the same start, with a shuffling of its own. The last batch is filled with rows of weight 0."""
    import jax
    import jax.numpy as jnp

    run, method = Run(EXPERIMENT), EXPERIMENT.method
    start, size = Result(run), method.batch_size
    x, y = (jnp.asarray(array, jnp.float32) for array in run.setup.samples["train"])
    first = [(jnp.float32(w), jnp.float32(start.biases[layer])) for (_, layer), w in start.weights.items()]
    point = jnp.float32(run.setup.scaling.inputs(np.array([POINT])))
    filled = -(-ROWS // size) * size
    is_real = (np.arange(filled) < ROWS).reshape(-1, size)
    shares = jnp.float32(is_real / is_real.sum(axis=1, keepdims=True))

    def log_probabilities(layers, z):
        for weights, biases in layers[:-1]:
            z = jnp.tanh(z @ weights + biases)
        return jax.nn.log_softmax(z @ layers[-1][0] + layers[-1][1])

    def predicted(row_weights):
        def loss(layers, rows, share):
            return -(share * row_weights[rows]) @ (y[rows] * log_probabilities(layers, x[rows])).sum(axis=1)

        def update(state, batch):
            layers, mean, square, t = state
            gradient = jax.grad(loss)(layers, *batch)
            mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
            square = jax.tree.map(lambda s, g: 0.999 * s + 0.001 * g * g, square, gradient)
            rate, unbias = method.learning_rate / (1 - 0.9**t), 1 / (1 - 0.999**t)
            layers = jax.tree.map(
                lambda w, m, s: w - rate * m / (jnp.sqrt(s * unbias) + 1e-8), layers, mean, square
            )
            return (layers, mean, square, t + 1), None

        def epoch(state, key):
            order = jnp.pad(jax.random.permutation(key, ROWS), (0, filled - ROWS))
            return jax.lax.scan(update, state, (order.reshape(-1, size), shares))[0], None

        zeros = jax.tree.map(jnp.zeros_like, first)
        state = jax.lax.scan(epoch, (first, zeros, zeros, 1.0), jax.random.split(jax.random.key(0), EPOCHS))[
            0
        ]
        return jnp.exp(log_probabilities(state[0], point))[0]

    train = jax.jit(jax.vmap(predicted))

    def job():
        predictions = np.asarray(train(1 - jnp.eye(ROWS + 1, ROWS, k=-1)))
        return predictions[0] - predictions[1:]

    return job


def timed(job):
    started = perf_counter()
    job()
    return perf_counter() - started


def main():
    result = playground.train(EXPERIMENT)
    jobs = {"ours": ours, "JAX": jax_job(), "ours, another point": lambda: result.influence(POINT)}
    shapes = {job().shape for job in jobs.values()}  # The first run compiles.
    assert shapes == {(ROWS, 3)}, shapes
    best = np.min([[timed(job) for job in jobs.values()] for _ in range(ROUNDS)], axis=0)
    for name, seconds in zip(jobs, best, strict=True):
        print(f"{name}: {seconds:.3g} s")


if __name__ == "__main__":
    main()
