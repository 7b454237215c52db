"""Sorting into ordered categories from the command line."""

from pathlib import Path

import pytest

from choquet_ref import load_model
from tests.classifiers.hyperplane.test_choquistic import CARS, GRADES, MODEL

ORDER = "--class-order " + ",".join(GRADES)
FIT = f"fit cars.csv --method choquistic {ORDER} -o m.json"


@pytest.fixture(autouse=True)
def _cars(cli):
    lines = (
        ",".join(map(str, [*row, y])) for row, y in zip(CARS.x.tolist(), CARS.labels, strict=True)
    )
    Path("cars.csv").write_text('"price, EUR",comfort,safety,grade\n' + "\n".join(lines))


def test_fit_predict_and_explain(cli):
    assert cli(f"{FIT} --minimise", "price, EUR").status == 0
    assert load_model("m.json").coefficients == pytest.approx(MODEL.coefficients)
    assert "probability_good" in cli("predict m.json cars.csv --probabilities").out
    assert "favours class good" in cli("explain m.json cars.csv").out


@pytest.mark.filterwarnings("always::choquet_ref.ModelWarning")
@pytest.mark.parametrize("flags", ["--minimise 1 --minimise safety", "--minimise 1,safety"])
def test_minimise_is_repeated_or_listed(cli, flags):
    assert "rises with 'safety'" in cli(f"{FIT} {flags}").err
    assert load_model("m.json").directions == (-1, 1, -1)


def test_compare_gives_minimise_to_the_variants_that_take_it(cli):
    def table(own, flags):
        line = f"compare cars.csv --folds 2 --csv {flags} --variant max --variant"
        return cli(line, f"choquistic name=A {ORDER} {own}").out

    assert table("", "--minimise 1") == table("minimise=1", "") != table("", "")
    status, _, err = cli("compare cars.csv --variant max --variant ac --minimise 1")
    assert (status, "no variant takes --minimise" in err) == (2, True)
