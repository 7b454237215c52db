"""The estimators on frames with text, categorical and boolean columns, and with gaps."""

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from choquet_ref import DataWarning
from choquet_ref.sklearn import ChoquetHyperplaneClassifier, ChoquetRuleClassifier

pytestmark = pytest.mark.filterwarnings("ignore:.*taken as nominal")

FRAME = pd.DataFrame(
    {
        "soil": ["clay", "sand", "loam", None] * 3,
        "zone": pd.Categorical([2, 1, 2, 1] * 3, categories=[3, 2, 1]),
        "wet": pd.array([True, False, None, True] * 3, dtype="boolean"),
        "slope": pd.array([1, None, 9, 2] * 3, dtype="Int64"),
    }
)
Y = ["2", "10", "9", "2"] * 3
ESTIMATORS = [
    lambda **options: ChoquetRuleClassifier("max", **options),
    lambda **options: ChoquetHyperplaneClassifier(starts=1, ridge=1, **options),
]


@pytest.mark.parametrize("make", ESTIMATORS)
def test_every_kind_of_column(make):
    estimator = make().fit(FRAME, Y)
    model = estimator.model_
    assert model.categories == (("clay", "loam", "sand"), ("1", "2"), ("False", "True"), None)
    assert (model.classes, estimator.classes_.tolist()) == (("10", "2", "9"), ["10", "2", "9"])
    assert estimator.predict(FRAME).tolist() == Y
    assert estimator.classes_[estimator.decision_function(FRAME).argmax(axis=1)].tolist() == Y
    with pytest.warns(DataWarning, match="'peat'"):
        unseen = estimator.decision_function(FRAME.assign(soil="peat"))
    assert (unseen == estimator.decision_function(FRAME.assign(soil=None))).all()
    with pytest.raises(ValueError, match="same order"):
        estimator.predict(FRAME.iloc[:, ::-1])


@pytest.mark.parametrize("make", ESTIMATORS)
def test_missing_values_can_be_refused(make):
    with pytest.raises(ValueError, match="keep_incomplete"):
        make(keep_incomplete=False).fit(FRAME, Y)


@pytest.mark.parametrize("make", ESTIMATORS)
def test_codes_in_an_array_are_values_and_not_indices(make):
    x, y = np.array([[10.0], [20], [30]] * 4), ["a", "b", "a"] * 4
    assert make(nominal=[0]).fit(x, y).predict(x).tolist() == y


def test_check_estimator_with_gaps():
    check_estimator(ChoquetRuleClassifier("max", keep_incomplete=True), on_skip=None)


def test_none_for_nominal_stands_for_the_default():
    estimator = ChoquetRuleClassifier("max", nominal=None).fit([[0], [1]], ["a", "b"])
    assert estimator.predict([[0.9]]).tolist() == ["b"]


@pytest.mark.parametrize("make", [ChoquetRuleClassifier, ChoquetHyperplaneClassifier])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_options_may_name_a_class_that_a_fold_lacks(make):
    def fitted(**options):
        quick = {"method": "card"} if make is ChoquetRuleClassifier else {"ridge": 1, "starts": 1}
        return make(**quick, **options).fit([[0], [1], [2], [3]], [0, 1, 0, 1]).model_

    assert fitted(class_weight={0: 1, 1: 3, 2: 9}) == fitted(class_weight={0: 1, 1: 3}) != fitted()
    with pytest.raises(ValueError, match="class_weight: '1' is not in"):
        fitted(class_weight={"1": 3})
    if make is ChoquetHyperplaneClassifier:
        assert fitted(class_order=[1, 2, 0]).order == (1, 0)
