"""The FARC-HD learner: Alcalá-Fdez, Alcalá and Herrera 2011 (chapter 14)."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any, Final

import numpy as np

from choquet_ref import farc_hd
from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import whole
from choquet_ref.batch.farc_hd.candidates import candidates_by_class, frequent_items, memberships_of
from choquet_ref.batch.farc_hd.prescreening import prescreen
from choquet_ref.batch.farc_hd.scoring import matching_degrees, steps_of
from choquet_ref.batch.farc_hd.tuning import contest_for, fitnesses, tuning_problem
from choquet_ref.batch.ga import array_encoding
from choquet_ref.batch.norms import array_function
from choquet_ref.batch.rule_base import Reasoning, RuleBase
from choquet_ref.batch.rules import positions
from choquet_ref.classifiers.class_weights import ClassWeight, relative_weights, row_votes
from choquet_ref.classifiers.history import History
from choquet_ref.classifiers.rules import learner
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.frm import GENE_RANGE, gene_exponent
from choquet_ref.ga.chc_driver import chc_states
from choquet_ref.ga.chc_operators import MixedSettings, check_search
from choquet_ref.norms import TNorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule

_OPTIONS: Final = (
    *("labels", *(field.name for field in fields(farc_hd.CandidateSearch)), "coverings"),
    *("size_penalty", "coverage_penalty", "population", "evaluations", "bits", "class_weight"),
)
_COLUMNS: Final = ("generation", "evaluations", "threshold", "restarts", "fitness", "rules")


def _learn(
    task: learner.Task,
    labels: int = 5,
    coverings: int = 2,
    size_penalty: float = 0.15,
    coverage_penalty: float = 5,
    population: int = 50,
    evaluations: int = 15_000,
    bits: int = 30,
    class_weight: ClassWeight = None,
    **candidate_options: Any,
) -> learner.Learned:
    data, reasoning = task.data, task.reasoning
    search = farc_hd.CandidateSearch(**candidate_options)
    coverings = whole("coverings", coverings, 1, 100)
    alpha, beta = map(float, farc_hd.checked_penalties(size_penalty, coverage_penalty))
    check_search(population, whole("evaluations", evaluations, 0) or population, bits)
    partitions, tuned = farc_partitions(data, whole("labels", labels, 2, learner.MAX_LABELS))
    weights = relative_weights(data, class_weight)
    rules = tuple(prescreened_rules(data, partitions, search, coverings, task.tnorm, weights))
    base = RuleBase(partitions, rules, len(data.classes), task.tnorm)
    if reasoning.fallback is None:
        reasoning = replace(reasoning, fallback=int(np.bincount(data.y).argmax()))
    searched = base.classes if reasoning.method.reads_q and not reasoning.exponents else 0
    reasoning = learner.completed(reasoning, base, task.seed)
    learner.check_reasoning(reasoning, base)
    if not (evaluations and rules):
        return learner.Learned(base, reasoning, "cf")

    genes = [(0.0, 1.0, 0.5)] * len(tuned) + [(*GENE_RANGE, 1.0)] * searched
    low, high, start = (tuple(gene[i] for gene in genes) for i in range(3))
    settings = MixedSettings(low, high, start, len(rules), population, evaluations, bits)
    encoding = array_encoding(settings)
    votes = row_votes(data.y, weights)
    fixed = replace(reasoning, exponents=task.reasoning.exponents)
    problem = tuning_problem(base, fixed, data.x, data.y, tuned, (alpha, beta), votes)
    history = []
    for s in chc_states(partial(fitnesses, problem), encoding, task.seed, contest_for(problem)):
        best, fitness = s.population[0]
        kept = int(best[len(genes) :].sum())
        history.append((s.generation, s.evaluations, s.threshold, s.restarts, fitness, kept))
        task.progress(s.evaluations, evaluations)
    base, reasoning = _decoded(base, reasoning, tuned, best)
    return learner.Learned(base, reasoning, "cf", History(_COLUMNS, tuple(history)))


def farc_partitions(
    data: Dataset, labels: int
) -> tuple[tuple[Partition, ...], tuple[tuple[int, int], ...]]:
    """The partitions, and the (attribute, label) of those labels that stage 3 may move."""
    partitions = list(learner.training_partitions(data, labels))
    crisp = {i for i, values in enumerate(data.categories) if values is not None}
    for i, (p, is_integer) in enumerate(zip(partitions, data.integers, strict=False)):
        if is_integer and i not in crisp and p.low % 1 == p.high % 1 == 0 < p.high - p.low < labels:
            partitions[i] = replace(p, labels=int(p.high - p.low) + 1)
            crisp.add(i)
    tuned = tuple((i, k) for i, k in farc_hd.items_of(partitions) if i not in crisp)
    return tuple(partitions), tuned


def prescreened_rules(
    data: Dataset,
    partitions: Sequence[Partition],
    search: farc_hd.CandidateSearch,
    coverings: int,
    tnorm: TNorm,
    class_weights: Floats | None = None,
) -> Iterator[Rule]:
    """Stages 1 and 2: each class's rules, in the order in which they were found."""
    t, on_arrays = np.ascontiguousarray(positions(data.x, partitions).T), array_function(tnorm)
    items = np.array(farc_hd.items_of(partitions), dtype=np.intp).reshape(-1, 2)
    items = frequent_items(t, data.y, items, float(search.min_support))
    memberships = memberships_of(t, items)
    by_class = candidates_by_class(
        memberships, items[:, 0], data.y, search, on_arrays, class_weights
    )
    for k, candidates in by_class:
        own = (data.y == k).astype(np.intp)
        w = 1.0 if class_weights is None else class_weights[data.y] / class_weights[k]
        for j in sorted(prescreen(memberships, candidates, own, coverings, on_arrays, w)):
            itemset = candidates.itemsets[j]
            # Summed afresh, since a matrix product's last digits depend on the machine.
            mu = matching_degrees(memberships, steps_of(itemset[None]), on_arrays)[0]
            label_of = dict(items[itemset[itemset >= 0]].tolist())
            antecedent = tuple(map(label_of.get, range(len(partitions))))
            yield Rule(antecedent, k, float((mu * own).sum() / (mu * w).sum()))


def _decoded(
    base: RuleBase, reasoning: Reasoning, tuned: Sequence[tuple[int, int]], chromosome: Floats
) -> tuple[RuleBase, Reasoning]:
    """What a chromosome stands for. A label that no selected rule uses stays where it was."""
    parts = np.split(chromosome, [len(tuned), len(chromosome) - len(base.rules)])
    lateral, of_classes, switches = (part.tolist() for part in parts)
    rules = farc_hd.selected_rules(base.rules, [int(on) for on in switches])
    used = {item for rule in rules for item in enumerate(rule.antecedent)}
    gene = {item: g for item, g in zip(tuned, lateral, strict=True) if item in used}
    moved = {i for i, _ in gene}
    partitions = tuple(
        farc_hd.shifted_partition(p, [gene.get((i, k), 0.5) for k in range(p.labels)])
        if i in moved
        else p
        for i, p in enumerate(base.partitions)
    )
    exponents = tuple(float(gene_exponent(g)) for g in of_classes) or reasoning.exponents
    base = replace(base, partitions=partitions, rules=rules)
    return base, replace(reasoning, exponents=exponents)


FARC_HD: Final = learner.Learner("farc_hd", _learn, lambda _: _OPTIONS, "a lower --min-confidence")
