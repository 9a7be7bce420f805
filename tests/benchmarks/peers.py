"""The same training in JAX, PyTorch and scikit-learn. Each maker returns a job that gives the final loss."""

import warnings

import numpy as np


def jax_trainer(workload):
    """A function of the starting layers, with every epoch and batch inside one compiled loop."""
    import jax
    import jax.numpy as jnp

    inputs, targets, _ = workload.start()
    activation = {"tanh": jnp.tanh, "relu": jax.nn.relu, "sigmoid": jax.nn.sigmoid}[workload.activation]

    def normalised(a, gain, shift):
        """Running statistics are left out, which spares JAX some work."""
        axis = {"layer": 1, "batch": 0}[workload.norm]
        centred = a - a.mean(axis, keepdims=True)
        return gain * centred * jax.lax.rsqrt((centred**2).mean(axis, keepdims=True) + 1e-5) + shift

    def loss(layers, x, y):
        for number, (weights, biases, *norm) in enumerate(layers[:-1]):
            a = x @ weights + biases
            z = activation(normalised(a, *norm) if norm else a)
            x = z + x if workload.residual and number else z
        sums = x @ layers[-1][0] + layers[-1][1]
        return jnp.mean(jax.nn.softplus(sums) - y * sums)

    def update(state, batch):
        gradient = jax.grad(loss)(state[0], *batch)
        if workload.method == "sgd":
            return (jax.tree.map(lambda w, g: w - workload.rate * g, state[0], gradient),), None
        layers, mean, square, t = state
        mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
        square = jax.tree.map(lambda s, g: 0.999 * s + 0.001 * g * g, square, gradient)
        rate, unbias = workload.rate / (1 - 0.9**t), 1 / (1 - 0.999**t)
        layers = jax.tree.map(
            lambda w, m, s: w - rate * m / (jnp.sqrt(s * unbias) + 1e-8), layers, mean, square
        )
        return (layers, mean, square, t + 1), None

    @jax.jit
    def train(layers, x, y):
        def epoch(state, key):
            order = jax.random.permutation(key, len(x)) if workload.method == "adam" else slice(None)
            batches = (x[order].reshape(-1, workload.batch, 2), y[order].reshape(-1, workload.batch, 1))
            return jax.lax.scan(update, state, batches)[0], None

        zeros = jax.tree.map(jnp.zeros_like, layers)
        state = (layers,) if workload.method == "sgd" else (layers, zeros, zeros, 1.0)
        state = jax.lax.scan(epoch, state, jax.random.split(jax.random.key(0), workload.epochs))[0]
        return loss(state[0], x, y)

    return lambda layers: train(layers, inputs, targets)


def jax_job(workload):
    train, layers = jax_trainer(workload), workload.start()[2]
    if workload.norm != "none":
        layers[:-1] = [(w, b, np.ones_like(b), np.zeros_like(b)) for w, b in layers[:-1]]
    train(layers).block_until_ready()
    return lambda: float(train(layers))


def torch_job(workload):
    import torch

    torch.set_num_threads(1)
    inputs, targets, start = workload.start()
    x, y, activation = torch.tensor(inputs), torch.tensor(targets), getattr(torch, workload.activation)

    def job():
        layers = [[torch.tensor(array, requires_grad=True) for array in layer] for layer in start]
        kind = torch.optim.SGD if workload.method == "sgd" else torch.optim.Adam
        optimiser = kind([tensor for layer in layers for tensor in layer], lr=workload.rate)

        def loss(rows):
            z = x[rows]
            for weights, biases in layers[:-1]:
                z = activation(torch.addmm(biases, z, weights))
            sums = torch.addmm(layers[-1][1], z, layers[-1][0])
            return torch.nn.functional.binary_cross_entropy_with_logits(sums, y[rows])

        for _ in range(workload.epochs):
            order = torch.randperm(len(x)) if workload.method == "adam" else torch.arange(len(x))
            for rows in order.split(workload.batch):
                optimiser.zero_grad()
                loss(rows).backward()
                optimiser.step()
        return loss(slice(None)).item()

    return job


def sklearn_job(workload):
    from sklearn.neural_network import MLPClassifier

    inputs, targets, _ = workload.start()

    def job():
        model = MLPClassifier(
            workload.hidden,
            {"sigmoid": "logistic"}.get(workload.activation, workload.activation),
            solver=workload.method,
            alpha=0,
            batch_size=workload.batch,
            learning_rate_init=workload.rate,
            max_iter=workload.epochs,
            shuffle=workload.method == "adam",
            momentum=0,
            n_iter_no_change=np.iinfo(np.int32).max,
            random_state=0,
        )
        with warnings.catch_warnings(action="ignore"):
            return model.fit(inputs, targets[:, 0]).loss_

    return job
