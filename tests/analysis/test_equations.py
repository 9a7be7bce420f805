"""The written formula is read back from its LaTeX, worked out with NumPy, and compared with `predict`."""

import re
import shutil
import subprocess
import time

import numpy as np
import pytest
from scipy import special

from playground import Experiment
from playground.analysis.camera import Camera
from playground.analysis.equations.by_layer import ByLayer
from playground.analysis.equations.forms import forms
from playground.analysis.equations.symbols import Symbols
from playground.analysis.equations.typography import number
from playground.analysis.flow import flow_at
from playground.analysis.snapshot import Framing
from playground.cli import main
from playground.exchange.latex import aligned, latex_document
from playground.exchange.opening import open_work
from playground.training.run import Run
from tests import reference
from tests.loss_cases import LOSS_CASES
from tests.methods.test_deep_networks import mixed_graph

FEATURES = ["x1", "x2^2", "x1*x2", "sin(x1)", "x1/(2+x2^2)", "-x1+1", "sqrt(abs(x2))", "x1 > x2", "2^x1"]
SPELLINGS = {"sin": "sine", "leakyReLU": "leaky_relu", "sigma": "sigmoid"}
HARD_NAMES = [r"$\{}%_^&#~", "Жук", "中文", "α β", "a < b", "1", "é"]
SKETCH = Experiment(
    data={
        "source": {"name": "table", "task": "classification", "text": "x₁,x₂,c\n0,0,0\n0,1,1\n1,0,1\n1,1,0"},
        "test": 0,
        "scaling": "none",
    },
    network={
        "hidden": [{"units": 2, "activation": "step"}],
        "output": {"function": "step"},
        "units": [
            {"unit": (1, 0), "name": "OR"},
            {"unit": (1, 1), "name": "AND"},
            {"unit": (2, 0), "name": "XOR"},
        ],
        "init": {
            "weights": {"0-1": [[1, 1], [1, 1]], "1-2": [[1], [-1]]},
            "biases": {1: [-0.5, -1.5], 2: [-0.5]},
        },
    },
)

SYMBOL = (
    r"(?:\{\\(?:mu|pi|sigma)\}(?!\()|[PT]\(\\text\{[^{}]*\}\)|\\hat\{(?:\\mathbf\{y\}|y)\}|\\(?:text|mathbf|boldsymbol)\{[^{}]*\}|[a-zT])"
    r"(?:_\{[\d,]+\})?(?:\{\}'+)?"
)
TOKEN = re.compile(
    rf"\\operatorname\{{\w+\}}|\{{\\sigma\}}(?=\()|\\(?:sqrt|times|cdot|odot)|{SYMBOL}|[\d.]+|\S"
)
SIGNS = {
    r"\times": "*",
    r"\cdot": "*",
    r"\odot": "*",
    "^": "**",
    "{": "(",
    "}": ")",
    "[": "(1.0*(",
    "]": "))",
}


class Reader:
    """Works out LaTeX equations. It knows the usual notation, and nothing of how they were written."""

    def __init__(self, latex, columns):
        self.known = dict(columns)
        self.definitions, self.places = {}, {}
        body = latex.replace(" \\\\\n  & \\qquad {}", "").replace(r"\,", " ")
        body = body[body.index("\n  & ", body.index("align*")) : body.index("\n\\end{align*}")]
        self.lines = [line.removesuffix(" \\\\").split(" = ") for line in body.split("\n  & ")[1:]]
        for left, right, *_ in self.lines:
            if not left.startswith("("):
                self.definitions.setdefault(left, right)

    def value(self, symbol):
        if symbol not in self.known:
            self.known[symbol] = self.worked(self.definitions[symbol])
        return self.known[symbol]

    def function(self, name):
        plain = {"abs": abs, "sqrt": np.sqrt, "mean": np.mean, "var": np.var, "sin": np.sin, "exp": np.exp}
        if name == "softmax":
            return lambda *sums: special.softmax(np.hstack(sums))
        if name == "norm":
            definition = self.definitions[r"\operatorname{norm}(\mathbf{a})"]
            return lambda a: self.known.update({r"\mathbf{a}": a}) or self.worked(definition)
        if name in plain:
            return plain[name]
        curve = reference.FUNCTIONS[SPELLINGS.get(name, name.lower())]
        return lambda x, a=0: curve(np.asarray(x, float), a)

    def mixed(self, symbol):
        found = re.findall(
            r"(?:name\{|\\(?=sigma))(\w+)\}(?:\(\\cdot , ([\d.]+)\))?", self.definitions[symbol]
        )
        return lambda sums: np.array(
            [
                self.function(name)(x, *([float(a)] if a else []))
                for (name, a), x in zip(found, sums, strict=True)
            ]
        )

    def worked(self, text):
        if "array" in text:
            rows = text.split("\n")[1:-1]
            return np.array([[self.worked(cell) for cell in row.rstrip("\\").split("&")] for row in rows])
        code, before, has_value = "", "", False
        for token in TOKEN.findall(text):
            if name := re.fullmatch(r"\\operatorname\{(\w+)\}|\{\\(sigma)\}|\\(sqrt)", token):
                part, ends_value = f"reader.function({name[name.lastindex]!r})", False
            elif token.startswith(r"\mathbf{f}"):
                part, ends_value = f"reader.mixed({token!r})", False
            elif re.fullmatch(SYMBOL, token):
                part, ends_value = f"reader.value({token!r})", True
            else:
                part, ends_value = SIGNS.get(token, token), token[0] in "0123456789)]}"
            if has_value and (part.startswith(("reader", "("))):
                code += "@" if before.startswith(r"\mathbf{W}") else "*"
            code += part
            before, has_value = token, ends_value
        return np.hstack([*np.atleast_1d(np.array(eval(code, {"reader": self}), object))]).astype(float)

    def outputs(self, count, side=1):
        return np.hstack([self.worked(line[min(side, len(line) - 1)]) for line in self.lines[:count]])


def reader_for(latex, point):
    reader = Reader(latex, {"x_{1}": point[0], "x_{2}": point[-1], "x": point[0]})
    for symbol, text in reader.definitions.items():
        if "array" in text:
            block = reader.worked(text)[..., 0]
            name, _, place = symbol.partition("[")
            top, _, left, _ = map(int, re.findall(r"\d+", place) or [1] * 4)
            whole = reader.known.get(name, np.empty((0, 0)))
            shape = np.maximum(whole.shape, np.add(block.shape, (top - 1, left - 1)))
            reader.known[name] = np.pad(whole, [(0, more) for more in shape - whole.shape])
            reader.known[name][top - 1 :, left - 1 :][: len(block), : block.shape[1]] = block
    return reader


def assert_same_function(run, equations_at):
    """Every side of the outputs' lines must be the prediction. `equations_at` writes them for a flow."""
    snapshot, dataset = Camera().take(run, Framing()), run.problem.dataset
    for point in dataset.points[:3]:
        expected = run.fit.predict(point[None])[0][-run.problem.graph.outputs :]
        for equations in equations_at(flow_at(snapshot, point)):
            reader = reader_for(aligned(equations), point)
            for side in (1, 2, 3):
                found = reader.outputs(len(equations.outputs), side)
                np.testing.assert_allclose(found, expected, rtol=1e-8, atol=1e-10)


def with_own_units(network, rng):
    places = [(layer, place) for layer, each in enumerate(network.hidden, 1) for place in range(each.units)]
    units = [
        {"unit": unit, "name": str(rng.choice(["", "OR", "OR", "h₁", "x₁"]))}
        | ({"activation": str(rng.choice(reference.ACTIVATIONS))} if rng.random() < 0.5 else {})
        for unit in places
    ]
    return network.edit("units", [each for each in units if each["name"] or "activation" in each])


@pytest.mark.parametrize("seed", range(24))
def test_every_form_with_numbers_is_the_function_that_the_network_computes(seed):
    rng = np.random.default_rng(seed)
    source, outputs = [("xor", 1), ("spirals", 3), ("bumps", 1)][seed % 3]
    if seed % 2:
        graph = reference.drawn_graph(seed, outputs=outputs, widest=3)
    else:
        graph = mixed_graph(2 * seed + 1, ["none"] if seed % 4 else ["layer", "batch"], outputs=outputs)
    data = {"source": source, "features": rng.choice(FEATURES, graph.inputs, replace=False).tolist()}
    data |= {"scaling": str(rng.choice(["none", "standardize", "normalize"])), "scale_targets": seed % 4 > 0}
    network = with_own_units(graph.network, rng).edit("init", "uniform")
    run = Run(Experiment(data=data, network=network, seed=seed))
    run.advance(2)
    symbols = Symbols(run.problem, run.setup.scaling)
    assert len({each.shown for each in symbols.units}) == len(symbols.units)
    assert_same_function(run, lambda flow: list(forms(symbols, run.parameters, flow, digits=15))[:-1])
    assert_same_function(run, lambda flow: [ByLayer(symbols, 15).equations(run.parameters, flow)])


def with_elements(reader, count):
    """Defines the elements t₁, t₂, … of a vector t, and each symbol of a list on the left of an equation."""
    if r"\mathbf{t}" in reader.definitions:
        reader.known |= {f"t_{{{n}}}": t for n, t in enumerate(reader.value(r"\mathbf{t}"), 1)}
    for left, right, *_ in reader.lines[:count]:
        if left.startswith("("):
            reader.known |= zip(left[1:-1].split(", "), reader.worked(right), strict=True)
    return reader


@pytest.mark.parametrize("case", LOSS_CASES)
def test_the_formula_and_its_document_give_each_loss_s_scores_counts_or_distribution(case):
    run = Run(LOSS_CASES[case].edit("network.output.function", "auto"))
    run.advance(2)
    fit, point, symbols = run.fit, run.problem.dataset.points[0], Symbols(run.problem, run.setup.scaling)
    expected = (fit.scores if run.problem.dataset.classes else fit.predict)(point[None])[0]
    if run.problem.loss.name == "normal":
        mixture = fit.distribution(point[None])
        logits = fit.scores(point[None])[0, 2::3]
        each = np.column_stack([mixture.means[0], mixture.deviations[0], *([logits] if len(logits) else [])])
        expected = np.r_[expected, mixture.weights[0], each.ravel()] if len(logits) else each.ravel()
    flow = flow_at(Camera().take(run, Framing()), point)
    written = [*forms(symbols, run.parameters, flow, digits=15)][:-1]
    written.append(ByLayer(symbols, 15).equations(run.parameters, flow))
    texts = [(aligned(each), len(each.outputs)) for each in written]
    for text, count in [*texts, (latex_document(run), len(written[0].outputs))]:
        reader = with_elements(reader_for(text, point), count)
        for side in (1, 2, 3):
            np.testing.assert_allclose(reader.outputs(count, side)[: len(expected)], expected, atol=1e-4)


def written(experiment, point=None):
    run = Run(experiment)
    flow = None if point is None else flow_at(Camera().take(run, Framing()), np.array(point))
    equations = next(forms(Symbols(run.problem, run.setup.scaling), run.parameters, flow))
    return [each.shown for each in (*equations.outputs, *equations.others)]


def test_xor_is_written_as_in_a_textbook():
    assert written(SKETCH, (1, 0)) == [
        "XOR = step(OR − AND − 0.5) = step(1 − 0 − 0.5) = 1",
        "OR = step(𝑥₁ + 𝑥₂ − 0.5)",
        "AND = step(𝑥₁ + 𝑥₂ − 1.5)",
    ]


def test_terms_go_from_the_inputs_onward_and_none_starts_as_minus_zero():
    network = {
        "hidden": [{"units": 1, "activation": "step"}] * 2,
        "output": {"function": "step"},
        "skip": [(1, 0, 3, 0)],
        "init": {
            "weights": {"0-1": [[1], [1]], "1-2": [[1]], "1-3": [[-1]], "2-3": [[1]]},
            "biases": {1: [-0.5], 2: [-0.5], 3: [-0.5]},
        },
    }
    line = written(SKETCH.edit("network", network), (0, 0))[0]
    assert line == "𝑦̂ = step(−ℎ₁ + ℎ₂ − 0.5) = step(0 + 0 − 0.5) = 0"


def test_the_scaling_is_written_only_when_there_is_one():
    assert written(SKETCH.edit("data.scaling", "standardize"))[1::2] == [
        "OR = step(𝑢₁ + 𝑢₂ − 0.5)",
        "𝑢₁ = (𝑥₁ − 0.5)/0.5",
    ]


def test_equal_names_are_told_apart_and_a_bias_of_zero_is_left_out():
    names = [{"unit": unit, "name": "OR"} for unit in ((1, 0), (1, 1))]
    experiment = SKETCH.edit_all({"network.units": names, "network.init.biases": {1: [0, 0], 2: [0]}})
    assert written(experiment)[:2] == ["𝑦̂ = step(OR₁ − OR₂)", "OR₁ = step(𝑥₁ + 𝑥₂)"]


@pytest.mark.parametrize(
    ("value", "shown"),
    [(0.12345, "0.123"), (-12345, "−12300"), (2e-7, "2×10⁻⁷"), (-0.0, "0"), (0.99996, "1")],
)
def test_numbers_have_three_digits(value, shown):
    assert number(value).shown == shown


def test_a_huge_network_is_written_at_once_by_its_shapes():
    run = Run(Experiment(data={"source": "xor"}, network={"hidden": [{"units": 500}] * 3}))
    started = time.process_time()
    (equations,) = forms(Symbols(run.problem, run.setup.scaling), run.parameters)
    assert time.process_time() - started < 0.5
    assert "𝐖₂: 500 × 500" in [each.shown for each in equations.others]


def test_the_command_exports_a_formula_that_is_the_function(tmp_path):
    path = tmp_path / "out.tex"
    assert not main(["export", "sine", "-o", str(path), "--set", "training.steps=0"])
    fit = Run(open_work("sine").experiment).fit
    found = reader_for(path.read_text("utf-8"), [0.3]).outputs(1)
    np.testing.assert_allclose(found, fit.predict(np.array([[0.3]]))[0], atol=1e-4)


@pytest.mark.parametrize("widths", [(16, 16), (70, 13)])
def test_the_document_of_a_wide_network_is_its_function(widths):
    network = {
        "hidden": [{"units": each} for each in widths],
        "units": [{"unit": (1, 3), "activation": "elu"}],
    }
    run = Run(Experiment(data={"source": "xor"}, network=network))
    run.advance(2)
    found = reader_for(latex_document(run), [0.3, -0.2]).outputs(1)
    np.testing.assert_allclose(found, run.fit.predict(np.array([[0.3, -0.2]]))[0, -1:], atol=1e-4)


def test_the_document_has_a_convolution_s_filters():
    hidden = [{"patch": {"maps": 2, "size": 3, "stride": 4, "shared": True}}]
    run = Run(Experiment(data={"source": "digits"}, network={"hidden": hidden}))
    text = latex_document(run)
    assert all(number(each, 6).latex in text for each in run.parameters.tolist())
    assert r"\mathbf{K}_{1}\colon 2 \times  1 \times  3 \times  3" in text


def test_the_document_of_a_huge_network_says_where_its_weights_are():
    text = latex_document(Run(Experiment(data={"source": "xor"}, network={"hidden": [{"units": 120}] * 2})))
    assert "too large for its weights" in text.partition(r"\end{align*}")[2]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="It needs pdflatex.")
@pytest.mark.parametrize(
    "layer", [{"units": 7}, {"units": 12, "norm": "layer"}, {"units": 30, "norm": "batch"}, {"units": 500}]
)
def test_the_document_compiles_and_stays_on_the_page_whatever_the_names(layer, tmp_path):
    units = [{"unit": (1, place), "name": name} for place, name in enumerate(HARD_NAMES)]
    units[0]["activation"] = "elu"
    data = {"source": "spirals", "features": ["x1^2", "x1 > 0 and not x2 <= 1", "x1 % 2"]}
    run = Run(Experiment(data=data, network={"hidden": [layer], "units": units}))
    (tmp_path / "out.tex").write_text(latex_document(run), "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "out.tex"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False
    )
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Overfull" not in done.stdout


def test_signs_that_mean_something_to_latex_are_escaped():
    latex = latex_document(Run(SKETCH.edit("network.units", [{"unit": (1, 0), "name": HARD_NAMES[0]}])))
    assert r"\text{\$\textbackslash{}\{\}\%\_\textasciicircum{}\&\#\textasciitilde{}}" in latex
