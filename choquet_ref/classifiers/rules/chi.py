"""Chi's learner, and CHC for the exponents: Barrenechea et al. 2013, Sections 2.2, 3.2 and 4.2."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Final

from choquet_ref._core.checks import one_of, require, whole
from choquet_ref.batch.exponent_fitness import training_accuracies, with_genes
from choquet_ref.batch.ga import chc
from choquet_ref.batch.norms import array_function, log_function, may_underflow
from choquet_ref.batch.rule_base import RuleBase
from choquet_ref.batch.rules import certainty_factors, chi_rules, penalised_certainty_factors
from choquet_ref.classifiers.class_weights import ClassWeight, relative_weights, row_votes
from choquet_ref.classifiers.history import History
from choquet_ref.classifiers.rules import learner
from choquet_ref.frm import GENE_RANGE
from choquet_ref.ga.chc_operators import ChcSettings, Chromosome
from choquet_ref.variants.methods import Method

RULE_WEIGHTS: Final = {"pcf": penalised_certainty_factors, "cf": certainty_factors}
_COLUMNS: Final = ("generation", "evaluations", "threshold", "restarts", "accuracy")


def _learn(
    task: learner.Task,
    labels: int = 3,
    rule_weight: str = "pcf",
    class_weight: ClassWeight = None,
    **search: int,
) -> learner.Learned:
    data, weights = task.data, relative_weights(task.data, class_weight)
    labels = whole("labels", labels, 2, learner.MAX_LABELS)
    weigh = RULE_WEIGHTS[one_of("rule_weight", rule_weight, RULE_WEIGHTS)]
    searches = task.reasoning.method.reads_q and not task.reasoning.exponents
    require(searches or not search, f"with q given there is no search, so no {', '.join(search)}")
    settings = ChcSettings(len(data.classes), *GENE_RANGE, **search)
    partitions = learner.training_partitions(data, labels)
    rows = len(data.y)
    work = rows + settings.evaluations * searches

    def report(done: int) -> None:
        task.progress(done, work)

    # A row is at least half in each label of its own region, so that bounds the region's support.
    on_logs = log_function(task.tnorm)
    if_faint = on_logs if may_underflow(on_logs, 0.5, len(partitions)) else None
    tnorm = array_function(task.tnorm)
    rules = chi_rules(data.x, data.y, partitions, tnorm, weigh, if_faint, report, weights)
    base = RuleBase(partitions, rules, len(data.classes), task.tnorm)
    reasoning = learner.completed(task.reasoning, base, task.seed)
    if not searches:
        return learner.Learned(base, reasoning, rule_weight)
    votes = row_votes(data.y, weights)
    accuracies = training_accuracies(base, reasoning, data.x, data.y, settings.evaluations, votes)
    done = rows

    def fitness(population: Sequence[Chromosome]) -> Sequence[float]:
        nonlocal done
        found, done = accuracies(population), done + len(population)
        report(done)
        return found

    result = chc(fitness, settings, task.seed)
    steps = map(attrgetter(*_COLUMNS[:-1], "fitness"), result.history)
    history = History(_COLUMNS, tuple(steps))
    return learner.Learned(base, with_genes(reasoning, result.genes), rule_weight, history)


def _option_names(method: Method) -> tuple[str, ...]:
    search = ("population", "evaluations", "bits") if method.reads_q else ()
    return ("labels", "rule_weight", *search, "class_weight")


CHI: Final = learner.Learner("chi", _learn, _option_names, "more --labels")
