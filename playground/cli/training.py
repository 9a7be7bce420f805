"""The commands that train and report: `train`, `diagnose` and `tune`."""

import argparse
import math
from pathlib import Path

from playground.cli.options import Commands, as_options, assignment, named_work
from playground.cli.reporting import print_json, trained, warn
from playground.exchange.opening import columns_in_words
from playground.exchange.saved import SUFFIX, save_work
from playground.exchange.work import Work
from playground.exchange.writing import check_destination
from playground.settings import read_value

_GENERATED = "Generated points: {on_data:.1%} on the data, {covered:.1%} of it covered, {copies:.1%} copies"
_SHARES = {"inside_band": "{share:.1%} inside the 90% band", "below_curve": "{share:.1%} below the curve"}


def add_commands(commands: Commands) -> None:
    train = commands.add("train", _train, work=True, as_json=True)
    train.add_argument("--save", type=Path, metavar=f"OUT{SUFFIX}", help="keep the trained work")

    commands.add("diagnose", _diagnose, work=True, as_json=True)

    tune = commands.add("tune", _tune, work=True, as_json=True)
    meaning = "a setting and the values to try; may be given twice"
    tune.add_argument("--over", action="append", required=True, metavar="KEY=V1,V2,...", help=meaning)
    tune.add_argument("--folds", type=int, default=5, metavar="K")


def _train(options: argparse.Namespace) -> None:
    """Train, and report the losses and errors."""
    work = named_work(options)
    if options.save:
        check_destination(options.save, SUFFIX, saving="work")
    run, experiment, dataset = trained(work), work.experiment, work.dataset
    from playground.analysis.making.painting import decibels
    from playground.analysis.result import findings, report

    if options.save:
        warn(*save_work(Work.of(run), options.save).notes)
    result, step = report(run), experiment.step_name
    if signs := [finding.sentence for finding in findings(run)]:
        warn(*signs, "`playground diagnose` tries cures.")
    if options.json:
        print_json(result)
        return
    why = "" if result["stopped"] == "steps" else f" ({result['stopped'].replace('_', ' ')})"
    print(f"{dataset.title}: {columns_in_words(dataset)}")
    print(
        f"{result['parameters']:,} parameters, {result['steps']:,} {step}s of {experiment.method.label}{why}"
    )
    for role, loss in result["loss"].items():
        if loss is not None and (error := result["error"][role]) is not None:
            scores = f"error {error:.1%}" if dataset.classes else f"RMSE {error:.4g}"
            if dataset.photograph:
                scores = f"{scores:16}PSNR {decibels(error):.1f} dB"
            for key, words in _SHARES.items():
                if result[key] and result[key][role] is not None:
                    scores = f"{scores:16}{words.format(share=result[key][role])}"
            print(f"{role:11}loss {loss:<11.4g}{scores}")
    if shares := result["generated"]:
        print(f"The least possible training loss is {result['least_loss']:.4g}.")
        if None not in shares.values():
            print(_GENERATED.format(**shares))
    if result["support_points"] is not None:
        print(f"Support points: {result['support_points']:,}")
    if result["margin_width"] is not None:
        print(f"Margin width: {result['margin_width']:.4g}")


def _diagnose(options: argparse.Namespace) -> None:
    """Train, try cures for what goes wrong, and report those that work."""
    work = named_work(options)
    run = trained(work)
    from tqdm import tqdm

    from playground.advice.search import advise
    from playground.advice.trials import Terms
    from playground.analysis.result import findings, losses_and_errors

    with tqdm(unit="trial", delay=1, leave=False, disable=None) as bar:

        def show(done: int, planned: int) -> None:
            bar.total = planned
            bar.update(done - bar.n)

        advice = advise(run, Terms(progress=show))
    signs = [finding.sentence for finding in findings(run) if finding.name in advice.findings]
    verdict = advice.sentence if advice.cures else " ".join((*signs, advice.sentence)).strip()
    verdict = verdict or "Nothing needs a cure."
    if advice.cures and work.continued:
        warn("Each cure trains from the starting weights, whereas `train` goes on from the saved ones.")
    if options.json:
        cures = [
            {"label": cure.label, "result": cure.sentence, "edits": cure.edits}
            | losses_and_errors(cure.measures)
            for cure in advice.cures
        ]
        print_json({"findings": advice.findings, "verdict": verdict, "cures": cures})
        return
    print(verdict)
    for number, cure in enumerate(advice.cures, 1):
        print(f"\n{number}. {cure.label}. {cure.sentence}")
        if cure.edits:
            print("  ", *as_options(cure.edits))


def _tune(options: argparse.Namespace) -> None:
    """Choose one or two settings by cross-validation."""
    from tqdm import tqdm

    from playground.studies.cross_validation import CrossValidation
    from playground.studies.study import Watch

    over = {
        key: [read_value(word.strip()) for word in words.split(",")]
        for key, words in map(assignment, options.over)
    }
    study = CrossValidation.checked({"over": over, "folds": options.folds})
    fits = math.prod(map(len, over.values())) * study.folds + 1
    arriving = tqdm(
        study.scored(named_work(options).experiment, Watch()), total=fits, delay=1, leave=False, disable=None
    )
    *_, last = arriving
    scores, best, simplest = last.scores, last.best, last.one_se
    assert best and simplest
    if options.json:
        listed = [
            score._asdict()
            | ({} if math.isfinite(score.standard_error) else {"mean": None, "standard_error": None})
            for score in scores
        ]
        print_json({"best": best.values, "one_se": simplest.values, "scores": listed})
        return
    for score in scores:
        values = " ".join(f"{key}={value}" for key, value in score.values.items())
        loss = (
            f"{'error' if last.by_error else 'loss'} {score.mean:.4g} ± {score.standard_error:.2g}"
            if math.isfinite(score.mean)
            else "diverged"
        )
        print(f"{values:40} {loss}" + "  best" * (score is best) + "  one-SE choice" * (score is simplest))
