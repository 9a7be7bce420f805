"""Plants faults in healthy runs, and checks the cures against the healthy runs and against `train`.

Each fault goes into one classification and one regression. `FAULTS=all` puts it into every healthy run,
and `FAULTS_SEED` gives other data.
"""

import json
import os
import re

import numpy as np

import playground
from playground.advice.search import advise
from playground.analysis.result import finish, losses_and_errors
from playground.training.run import Run
from tests.advice.planted import FAULTS, HEALTHY, REGRESSIONS

SEED = int(os.environ.get("FAULTS_SEED", "0"))


def planted():
    rng = np.random.default_rng(SEED)
    classifications = [name for name in HEALTHY if name not in REGRESSIONS]
    for kind in FAULTS:
        some = (rng.choice(classifications), rng.choice(REGRESSIONS))
        for name in HEALTHY if os.environ.get("FAULTS") == "all" else some:
            yield kind, str(name)


def assert_it_does_what_it_says(experiment, run, cure):
    report = playground.train(experiment.edit_all(json.loads(json.dumps(cure.edits)))).report
    assert {key: report[key] for key in ("loss", "error")} == losses_and_errors(cure.measures)
    assert report["stopped"] != "diverged"
    said = re.search(r"the (\S+) (error|RMSE|loss) (?:falls from (\S+) to|ends at) (\S+)\.$", cure.sentence)
    rows, measure, before, after = said.groups()
    kind = "loss" if measure == "loss" else "error"
    if rows == "cross-validated":
        assert report[kind]["test"] < getattr(run.measures(), kind)["test"]
        return
    for words, value in ((before, getattr(run.measures(), kind)["train"]), (after, report[kind]["train"])):
        if words and words.endswith("%"):
            assert abs(float(words[:-1]) - 100 * value) <= 0.5001
        elif words:
            assert abs(float(words.replace(",", "").replace("−", "-")) / value - 1) <= 0.05


def test_the_first_cure_restores_nine_ill_runs_in_ten_and_every_cure_does_what_it_says():
    healthy = {name: finish(Run(experiment.edit("seed", SEED))) for name, experiment in HEALTHY.items()}
    assert [name for name, run in healthy.items() if advise(run).cures] == []
    restored, named, kinds = [], [], set()
    for kind, name in planted():
        fault, dataset, well = FAULTS[kind], healthy[name].problem.dataset, healthy[name].measures().error
        margin = 0.05 if dataset.classes else 0.1 * dataset.targets[dataset.train].std()
        experiment = healthy[name].experiment.edit_all(fault.edits(healthy[name].experiment))
        run = finish(Run(experiment))
        if run.stopped != "diverged" and run.measures().error["train"] < well["train"] + 2 * margin:
            continue
        advice = advise(run)
        assert len(advice.cures) <= 3
        for cure in advice.cures:
            assert_it_does_what_it_says(experiment, run, cure)
        error = advice.cures[0].measures.error if advice.cures else dict.fromkeys(well, np.inf)
        restored.append(all(error[role] <= well[role] + margin for role in well))
        named.append(bool(set(advice.findings) & set(fault.findings.split())))
        kinds.add(kind)
    print(f"{len(restored)} ill runs of {len(kinds)} kinds: {sum(restored)} restored, {sum(named)} named")
    assert len(kinds) >= 15 and np.mean(restored) >= 0.9 and np.mean(named) >= 0.9
