import numpy as np
import pytest
from sklearn import metrics as peer

from choquet_ref import InputError
from choquet_ref.batch import frm as batch
from choquet_ref.scores import (
    balanced_accuracy,
    class_auc,
    class_precisions,
    class_recalls,
    confusion_matrix,
)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(12))
def test_the_definitions_are_scikit_learns(seed):
    random, K, n = np.random.default_rng(seed), 2 + seed, 4 + 2 * seed**2
    y, said = np.append(random.integers(K, size=n - 2), [0, 1]), random.integers(K + 1, size=n)
    C = confusion_matrix(y, [k if k < K else None for k in said], K)
    assert np.array_equal(C, peer.confusion_matrix(y, said, labels=range(K + 1))[:K])
    expected = peer.precision_recall_fscore_support(y, said, labels=range(K), zero_division=np.nan)
    found = np.array([class_precisions(C), class_recalls(C)], dtype=float)
    assert found == pytest.approx(np.array(expected[:2]), nan_ok=True)
    assert balanced_accuracy(C) == pytest.approx(peer.balanced_accuracy_score(y, said))
    scores = random.normal(size=n).round(seed % 3)
    assert class_auc(scores, y, 1) == batch.class_auc(scores, y == 1)
    assert class_auc(scores, y, 1) == pytest.approx(peer.roc_auc_score(y == 1, scores))


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (confusion_matrix, ([0], [2], 2), "a prediction"),
        (confusion_matrix, ([-1], [0], 2), "a class"),
        (confusion_matrix, ([0], [], 2), "predictions"),
        (class_recalls, ([[1, 0], [0, 1]],), "one for no class"),
        (class_precisions, ([[1, -1]],), "a count"),
        (class_auc, ([np.nan, 1], [0, 1], 1), "scores"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)
