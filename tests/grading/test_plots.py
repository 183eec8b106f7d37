from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grading.metrics import calibration_report
from grading.plots import reliability_diagram, risk_coverage_plot, scatter_plot
from tests.grading.metrics.examples import outcomes_of, quick, simulate


def parse(svg):
    """The plot's root, once it is known to be standalone, inert and inside its frame."""
    root = ElementTree.fromstring(svg.encode())
    assert root.tag == "{http://www.w3.org/2000/svg}svg"
    assert root.get("role") == "img"
    assert root.findtext("{*}title")
    _, _, width, height = map(float, root.get("viewBox").split())
    for element in root.iter():
        assert element.tag.split("}")[1] in {"svg", "title", "text", "line", "polyline", "circle"}
        assert "style" not in element.attrib
        assert {element.get("fill"), element.get("stroke")} <= {
            None,
            "none",
            "currentColor",
            "#3d7fe0",
        }
    for dot in root.findall("{*}circle"):
        assert 0 < float(dot.get("cx")) < width
        assert 0 < float(dot.get("cy")) < height
    return root


def tooltips(svg):
    return [title.text for title in parse(svg).findall("{*}circle/{*}title")]


def texts(svg):
    return [text.text for text in parse(svg).findall("{*}text")]


@pytest.mark.parametrize("plot", [reliability_diagram, risk_coverage_plot])
@pytest.mark.parametrize("size", [1, 3000])
def test_calibration_plots_are_small_standalone_files(plot, size):
    svg = plot(calibration_report(outcomes_of(*simulate(size))))
    assert tooltips(svg)
    assert len(svg) < 25_000


def test_a_model_with_one_confidence_gets_one_dot():
    report = calibration_report(outcomes_of([90] * 1000, [True] * 250 + [False] * 750))
    assert tooltips(reliability_diagram(report)) == ["90% confident, 25% right, n = 1,000"]
    assert tooltips(risk_coverage_plot(report)) == [
        "Confidence 90% or more: 100.0% answered, 75.0% wrong"
    ]


def test_names_stay_text():
    svg = scatter_plot([("<script>x</script>\0", 1, 2)], 'Cost & "fees"', "<b>")
    assert {"<script>x</script>", 'Cost & "fees"', "<b>"} <= set(texts(svg))


@pytest.mark.parametrize(("x", "tick"), [(0.0003, "0.00005"), (14_000, "15k"), (2.4e6, "1.5M")])
def test_ticks_are_round_numbers(x, tick):
    assert tick in texts(scatter_plot([("model", x, 20)], "Cost", "Accuracy"))


def test_crowded_names_move_apart_and_every_dot_keeps_its_tooltip():
    svg = scatter_plot([(f"model {n}", 45, 45) for n in range(30)], "Tokens", "Accuracy")
    labels = [text for text in parse(svg).findall("{*}text") if text.text.startswith("model")]
    assert len({(label.get("x"), label.get("y")) for label in labels}) == len(labels) > 8
    assert len(tooltips(svg)) == 30


@quick
@given(st.lists(st.tuples(st.text(), st.just(0) | st.floats(1e-9, 1e12), st.floats(0, 100))))
def test_any_points_fit_the_frame(points):
    assert len(tooltips(scatter_plot(points, "Tokens", "Accuracy (%)"))) == len(points)
