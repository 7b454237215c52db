"""The figures and settings that the papers print."""

from fractions import Fraction
from typing import Final, NamedTuple

from choquet_ref._core.subsets import Subsets
from choquet_ref.experiments.cross_validation import Accuracy
from choquet_ref.frm import RULE_METHODS
from choquet_ref.hyperplane import Hyperplane
from choquet_ref.measures import k_additive_subsets

# Barrenechea et al. 2013, Tables 1, 3 and 4.

SAMPLED: Final = ("magic", "ring", "twonorm")
"""The sets of which the paper uses a stratified tenth."""

SHAPES: Final = {
    "balance": (625, 4),
    "banana": (5300, 2),
    "ecoli": (336, 7),
    "glass": (214, 9),
    "iris": (150, 4),
    "led7digit": (500, 7),
    "magic": (1902, 10),
    "newthyroid": (215, 5),
    "phoneme": (5404, 5),
    "pima": (768, 8),
    "ring": (740, 20),
    "segment": (2310, 19),
    "titanic": (2201, 3),
    "twonorm": (740, 20),
    "vehicle": (846, 18),
    "wine": (178, 13),
    "wisconsin": (683, 9),
}
"""Rows and attributes. Table 1 gives wisconsin 11 attributes, but it has 9."""

HOLM: Final = {
    "dirac": 5.52e-7,
    "owa": 1.14e-4,
    "card": 1.56e-4,
    "wmean": 1.56e-4,
    "max": 0.06,
    "ac": 0.13,
}
"""Adjusted p-values against card_ga."""

# In hundredths of a percent: training means, their deviations, test means, their deviations.
# Each line runs through max, ac, card, dirac, wmean, owa and card_ga.
_TABLE_3: Final = {
    "balance": (
        (9152, 9152, 8996, 8948, 9020, 9024, 9152),
        (23, 23, 111, 41, 93, 107, 23),
        (9056, 9056, 8672, 8704, 8672, 8688, 8992),
        (104, 119, 257, 104, 193, 237, 91),
    ),
    "banana": (
        (6036, 5983, 6068, 6200, 6034, 6055, 6311),
        (39, 28, 60, 118, 63, 71, 90),
        (6032, 6002, 6047, 6177, 6008, 6036, 6236),
        (133, 130, 162, 79, 144, 134, 128),
    ),
    "ecoli": (
        (7627, 7842, 7597, 7336, 7560, 7545, 8326),
        (134, 86, 203, 257, 145, 173, 212),
        (7176, 7353, 6971, 6794, 7059, 7088, 7500),
        (669, 540, 594, 601, 633, 636, 924),
    ),
    "glass": (
        (6601, 6647, 6261, 6215, 6109, 6331, 6823),
        (258, 184, 339, 482, 397, 286, 136),
        (5767, 5907, 5860, 5721, 5721, 5953, 5953),
        (104, 265, 382, 208, 453, 265, 312),
    ),
    "iris": (
        (9300, 9533, 8850, 8467, 8867, 8700, 9667),
        (75, 151, 109, 173, 192, 126, 83),
        (9267, 9467, 8733, 8400, 8733, 8667, 9467),
        (149, 447, 149, 435, 279, 236, 298),
    ),
    "led7digit": (
        (7590, 7590, 7590, 7590, 7590, 7590, 7590),
        (296, 296, 296, 296, 296, 296, 296),
        (6420, 6420, 6420, 6420, 6420, 6420, 6420),
        (563, 563, 563, 563, 563, 563, 563),
    ),
    "magic": (
        (7600, 7649, 7411, 7165, 7401, 7429, 7931),
        (61, 56, 22, 43, 31, 32, 93),
        (7475, 7538, 7265, 7081, 7297, 7307, 7780),
        (185, 151, 150, 104, 165, 140, 362),
    ),
    "newthyroid": (
        (8640, 8744, 8779, 8919, 8791, 8802, 9442),
        (106, 140, 123, 88, 161, 152, 127),
        (8512, 8651, 8605, 8698, 8744, 8651, 9256),
        (353, 416, 368, 422, 353, 345, 447),
    ),
    "phoneme": (
        (7191, 7282, 7154, 7220, 7179, 7203, 7616),
        (11, 9, 18, 36, 27, 26, 25),
        (7191, 7262, 7123, 7216, 7156, 7193, 7539),
        (37, 64, 80, 71, 60, 101, 128),
    ),
    "pima": (
        (7546, 7464, 7575, 7536, 7598, 7546, 7839),
        (70, 50, 40, 49, 48, 28, 71),
        (7299, 7325, 7377, 7338, 7455, 7403, 7506),
        (98, 155, 175, 166, 253, 243, 118),
    ),
    "ring": (
        (5939, 5770, 5375, 5111, 5399, 5372, 8135),
        (44, 44, 44, 28, 64, 41, 169),
        (5270, 5203, 5108, 5068, 5108, 5122, 7770),
        (83, 48, 37, 48, 37, 30, 185),
    ),
    "segment": (
        (8601, 8603, 8440, 7840, 8443, 8399, 8718),
        (131, 95, 92, 193, 122, 91, 74),
        (8502, 8481, 8351, 7792, 8338, 8294, 8506),
        (226, 184, 193, 393, 216, 262, 223),
    ),
    "titanic": (
        (7833, 7833, 7833, 7833, 7833, 7833, 7833),
        (41, 41, 41, 41, 41, 41, 41),
        (7832, 7832, 7832, 7832, 7832, 7832, 7832),
        (171, 171, 171, 171, 171, 171, 171),
    ),
    "twonorm": (
        (8713, 9497, 7334, 6368, 7301, 7402, 9145),
        (77, 51, 123, 144, 133, 223, 44),
        (8378, 9324, 7041, 6257, 6919, 7068, 8757),
        (172, 185, 439, 491, 429, 359, 183),
    ),
    "vehicle": (
        (6611, 6416, 6421, 5754, 6418, 6395, 6785),
        (80, 70, 56, 125, 85, 58, 48),
        (6141, 6129, 6094, 5341, 6012, 5965, 6059),
        (366, 326, 429, 329, 356, 326, 353),
    ),
    "wine": (
        (9874, 9874, 9621, 8961, 9593, 9621, 9986),
        (58, 59, 62, 132, 76, 107, 31),
        (9278, 9333, 9111, 8556, 9111, 9000, 9222),
        (541, 576, 569, 412, 569, 465, 456),
    ),
    "wisconsin": (
        (9817, 9799, 9821, 9813, 9824, 9821, 9854),
        (29, 45, 27, 24, 28, 27, 13),
        (9562, 9577, 9606, 9591, 9577, 9606, 9533),
        (137, 131, 142, 160, 166, 142, 142),
    ),
}


def published_accuracy(name: str, method: str) -> Accuracy:
    column = RULE_METHODS.index(method)
    train, train_sd, test, test_sd = (Fraction(line[column], 100) for line in _TABLE_3[name])
    return Accuracy(train, float(train_sd), test, float(test_sd))


# Alcalá-Fdez, Alcalá and Herrera, IEEE Trans. Fuzzy Systems 19(5), 2011, Table IV.


class Figures(NamedTuple):
    """The mean size of the rule base, and the mean accuracies in percent."""

    rules: float
    train: float
    test: float


TABLE_4: Final = {
    "iris": Figures(4.0, 98.59, 96.00),
    "phoneme": Figures(17.8, 83.52, 82.14),
    "monk-2": Figures(14.2, 99.92, 99.77),
    "appendicitis": Figures(6.8, 93.82, 84.18),
    "ecoli": Figures(33.8, 92.33, 82.19),
    "pima": Figures(22.7, 82.90, 75.66),
    "yeast": Figures(35.2, 63.81, 58.50),
    "glass": Figures(22.7, 81.10, 70.24),
    "page-blocks": Figures(19.1, 95.62, 95.01),
    "magic": Figures(43.3, 85.36, 84.51),
    "wine": Figures(8.7, 99.94, 94.35),
    "heart": Figures(27.0, 93.91, 84.44),
    "cleveland": Figures(61.3, 88.18, 55.24),
    "vowel": Figures(72.3, 80.48, 71.82),
    "crx": Figures(25.4, 91.17, 86.03),
    "penbased": Figures(152.8, 97.04, 96.04),
    "german": Figures(85.7, 86.81, 72.80),
    "twonorm": Figures(60.9, 96.64, 95.28),
    "ring": Figures(24.0, 95.13, 94.08),
    "wdbc": Figures(10.4, 98.57, 95.25),
    "satimage": Figures(76.1, 88.68, 87.32),
    "texture": Figures(54.5, 93.71, 92.89),
    "spectfheart": Figures(12.9, 91.43, 79.83),
    "spambase": Figures(29.8, 92.37, 91.93),
    "sonar": Figures(18.0, 98.77, 80.19),
    "movement_libras": Figures(83.1, 95.52, 76.67),
}
"""By the name of the file that `fetch` writes. Each is the mean of three runs of ten folds."""


# Fang et al. 2010, Sections 5 and 6.

ESTIMATES: Final = {
    "a": Hyperplane((0.0, 0.1802, 0.5460, 0.1389), (0.0, 0.0), (1.0, 1.0), (0.0917,)),
    "b": Hyperplane((0.0, 0.6683, 0.5713, 0.3830), (0.4420, 0.7021), (0.3614, -0.1544), (0.2633,)),
}
"""The last rows of Tables 1 and 2."""


class CaseStudy(NamedTuple):
    error: float  # Table 4, in percent
    class_sizes: tuple[int, ...]  # of the UCI data set, with its incomplete rows
    predicted_sizes: tuple[int, ...]  # Table 5, as is the rest
    attributes: int
    subsets: Subsets
    population: int
    generations: int


_PIMA_SUBSETS: Final = (*k_additive_subsets(8, 1), (0, 7), (2, 7), (3, 6), (4, 6))

CASE_STUDIES: Final = {
    "iris": CaseStudy(2.7, (50, 50, 50), (50, 46, 54), 4, k_additive_subsets(4, 2), 800, 50),
    "wisconsin": CaseStudy(0.0, (458, 241), (458, 241), 9, k_additive_subsets(9, 1), 500, 50),
    "pima": CaseStudy(0.0, (500, 268), (500, 268), 8, _PIMA_SUBSETS, 500, 30),
    "haberman": CaseStudy(26.5, (225, 81), (306, 0), 3, k_additive_subsets(3, 2), 800, 100),
    "transfusion": CaseStudy(4.95, (570, 178), (607, 141), 4, k_additive_subsets(4, 2), 800, 50),
}
