"""Chi's learner, and CHC for the exponents: Barrenechea et al. 2013, Sections 2.2, 3.2 and 4.2."""

from collections.abc import Callable, Sequence
from typing import Final

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import one_of, require, whole
from choquet_ref.batch.exponent_fitness import training_accuracies, with_genes
from choquet_ref.batch.ga import chc
from choquet_ref.batch.norms import array_function, log_function, may_underflow
from choquet_ref.batch.rule_base import Reasoning, RuleBase
from choquet_ref.batch.rules import certainty_factors, chi_rules, penalised_certainty_factors
from choquet_ref.classifiers.class_weights import ClassWeight, relative_weights, row_votes
from choquet_ref.classifiers.history import History
from choquet_ref.classifiers.rules.learner import (
    MAX_LABELS,
    Learned,
    Learner,
    Task,
    completed,
    training_partitions,
)
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.frm import GENE_RANGE
from choquet_ref.ga.chc_operators import ChcSettings, Chromosome
from choquet_ref.variants.methods import Method

RULE_WEIGHTS: Final = {"pcf": penalised_certainty_factors, "cf": certainty_factors}


def _learn(
    task: Task,
    labels: int = 3,
    rule_weight: str = "pcf",
    class_weight: ClassWeight = None,
    **search: int,
) -> Learned:
    data, weights = task.data, relative_weights(task.data, class_weight)
    labels = whole("labels", labels, 2, MAX_LABELS)
    weigh = RULE_WEIGHTS[one_of("rule_weight", rule_weight, RULE_WEIGHTS)]
    searches = task.reasoning.method.reads_q and not task.reasoning.exponents
    require(searches or not search, f"with q given there is no search, so no {', '.join(search)}")
    settings = ChcSettings(len(data.classes), *GENE_RANGE, **search)
    partitions = training_partitions(data, labels)
    rows = len(data.y)
    work = rows + settings.evaluations * searches

    def report(done: int) -> None:
        if task.progress:
            task.progress(done, work)

    # A row is at least half in each label of its own region, so that bounds the region's support.
    on_logs = log_function(task.tnorm)
    if_faint = on_logs if may_underflow(on_logs, 0.5, len(partitions)) else None
    tnorm = array_function(task.tnorm)
    rules = chi_rules(data.x, data.y, partitions, tnorm, weigh, if_faint, report, weights)
    base = RuleBase(partitions, rules, len(data.classes), task.tnorm)
    reasoning = completed(task.reasoning, base, task.seed)
    if not searches:
        return Learned(base, reasoning, rule_weight)
    reasoning, history = learned_exponents(
        base, reasoning, data, settings, task.seed, lambda done: report(rows + done), weights
    )
    return Learned(base, reasoning, rule_weight, history)


def _option_names(method: Method) -> tuple[str, ...]:
    search = ("population", "evaluations", "bits") if method.reads_q else ()
    return ("labels", "rule_weight", *search, "class_weight")


CHI: Final = Learner("chi", _learn, _option_names, "more --labels", has_short_rules=False)


def learned_exponents(
    base: RuleBase,
    reasoning: Reasoning,
    data: Dataset,
    search: ChcSettings,
    seed: int,
    progress: Callable[[int], None] = lambda done: None,
    class_weights: Floats | None = None,
) -> tuple[Reasoning, History]:
    """`progress` is called with the number of evaluations done."""
    votes = row_votes(data.y, class_weights)
    accuracies = training_accuracies(base, reasoning, data.x, data.y, search.evaluations, votes)
    done = 0

    def fitness(population: Sequence[Chromosome]) -> Sequence[float]:
        nonlocal done
        found, done = accuracies(population), done + len(population)
        progress(done)
        return found

    result = chc(fitness, search, seed)
    columns = ("generation", "evaluations", "threshold", "restarts", "accuracy")
    rows = tuple(
        (r.generation, r.evaluations, r.threshold, r.restarts, r.fitness) for r in result.history
    )
    return with_genes(reasoning, result.genes), History(columns, rows)
