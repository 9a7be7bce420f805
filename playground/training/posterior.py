"""What a run predicts: the mean over a sampler's kept draws, or else its one network."""

from dataclasses import replace

from playground.training.fit import NetworkFit
from playground.training.run import Run
from playground.training.scoring import mean_loss, scores


def predictor(run: Run) -> NetworkFit:
    draws = run.state.step.draws
    return run.fit if draws is None else replace(run.fit, members=run.objective.complete(draws))


def losses_and_errors(run: Run) -> tuple[dict[str, float], dict[str, float]]:
    """Those of `predictor`, each by role."""
    if run.state.step.draws is None:
        measures = run.measures()
        return measures.loss, measures.error
    fit, dataset, loss, error = predictor(run), run.problem.dataset, {}, {}
    rows = {"train": run.setup.rows, "validation": dataset.validation, "test": dataset.test}
    for role, sample in run.setup.samples.items():
        outputs = fit.layout.outputs(fit.members, sample.inputs, run.halt)
        loss[role] = mean_loss(run.problem, outputs.mean(axis=0), sample.targets)
        predictions = run.problem.predictions(outputs, fit.scaling).mean(axis=0)
        error[role] = scores(dataset, rows[role], predictions)["error"]
    return loss, error
