// Each operation of spec/operations.md in chapters 1 to 8 but the fit of 7.20, as a function
// of its `args`.
import * as binary from "./binary-ga.mjs";
import * as chc from "./chc.mjs";
import * as hyperplane from "./hyperplane.mjs";
import * as measures from "./measures.mjs";
import { range, sum } from "./numbers.mjs";
import * as reasoning from "./reasoning.mjs";
import * as rules from "./rules.mjs";
import { Stream, derivedSeed, permutation, survivors } from "./stream.mjs";

const { choquet, fromTable, tabulate } = measures;

const nullAsMinusInfinity = (scores) => scores.map((score) => score ?? -Infinity);

// The fitness of both whole runs: −Σ ⌊scale(|gene − target|)⌋.
const closenessTo = (target, scale) => (genes) =>
  -sum(genes.map((gene, i) => Math.floor(scale(Math.abs(gene - target[i])))));

export const operations = {
  // 1. Fuzzy measures
  measure_value: ({ measure, subset }) => fromTable(measure)(subset),
  is_fuzzy_measure: ({ measure }) => measures.isFuzzyMeasure(measure),
  is_additive: ({ measure }) => measures.isAdditive(measure),
  is_symmetric: ({ measure }) => measures.isSymmetric(measure),
  cardinality_measure: ({ n }) => tabulate(n, measures.cardinalityMeasure(n)),
  dirac_measure: ({ n, element }) => tabulate(n, measures.diracMeasure(element)),
  order_statistic_measure: ({ n, position }) =>
    tabulate(n, measures.orderStatisticMeasure(n, position)),
  median_position: ({ n }) => measures.medianPosition(n),
  weighted_mean_measure: ({ weights }) =>
    tabulate(weights.length, measures.weightedMeanMeasure(weights)),
  owa_measure: ({ weights }) => tabulate(weights.length, measures.owaMeasure(weights)),
  power_measure: ({ n, q }) => tabulate(n, measures.powerMeasure(n, q)),

  // 2. The Choquet integral
  choquet: ({ x, measure }) => choquet(x, fromTable(measure)),
  choquet_by_size: ({ x, measure }) => choquet(x, (subset) => measure[subset.length]),

  // 3. T-norms and partitions
  product_tnorm: ({ x, y }) => rules.tnorms.product(x, y),
  minimum_tnorm: ({ x, y }) => rules.tnorms.minimum(x, y),
  memberships: ({ x, partition }) => rules.memberships(x, partition),
  fuzzify: ({ x, partition }) => rules.fuzzify(x, partition),
  best_label: ({ x, partition }) => rules.bestLabel(x, partition),

  // 4. Rules
  matching_degree: ({ example, antecedent, partitions, tnorm }) =>
    rules.matchingDegree(example, antecedent, partitions, tnorm),
  short_matching_degree: (args) => operations.matching_degree(args),
  chi_antecedent: ({ example, partitions }) => rules.chiAntecedent(example, partitions),
  penalised_certainty_factor: ({ matching, classes, consequent }) =>
    rules.penalisedCertaintyFactor(matching, classes, consequent),
  resolve_conflicts: ({ candidates }) => rules.resolveConflicts(candidates),
  chi_rules: ({ examples, classes, partitions, tnorm }) =>
    rules.chiRules(examples, classes, partitions, tnorm),

  // 5. Reasoning
  association_degree: ({ matching, weight }) => reasoning.associationDegree(matching, weight),
  soundness_degree: ({ associations, ...method }) =>
    reasoning.soundnessDegree(associations, method),
  aggregate: ({ values, ...method }) => reasoning.aggregate(values, method),
  winning_class: ({ scores }) => reasoning.winningClass(scores),
  class_scores: (args) => reasoning.classScores(args),
  classify: (args) => reasoning.winningClass(reasoning.classScores(args)),
  gene_exponent: ({ gene }) => reasoning.geneExponent(gene),
  chi_classifier: (args) => reasoning.chiClassifier(args),

  // 6. The random stream and CHC
  splitmix64({ seed, count }) {
    const stream = new Stream(seed);
    return { outputs: range(count).map(() => stream.output()), state: stream.state };
  },
  uniforms({ seed, count }) {
    const stream = new Stream(seed);
    return { draws: stream.draws(count), state: stream.state };
  },
  derived_seed: ({ seed, index }) => derivedSeed(seed, index),
  permutation: ({ draws }) => permutation(draws),
  survivors: ({ scores, count }) => survivors(scores, count),
  gray_code: ({ gene, ...coding }) => Number(chc.grayCode(gene, coding)),
  hamming_distance: ({ x, y, ...coding }) => chc.hammingDistance(x, y, coding),
  initial_threshold: ({ genes, bits }) => chc.initialThreshold(genes, bits),
  may_cross: ({ distance, threshold }) => chc.mayCross(distance, threshold),
  pcblx: ({ x, y, draws, ...bounds }) => chc.pcblx(x, y, bounds, draws),
  chc_run({ seed, target, steps, ...settings }) {
    const fitness = closenessTo(target, (distance) => distance * steps);
    return chc.chc(fitness, { genes: target.length, ...settings }, seed);
  },

  // 7. The hyperplane classifier
  is_signed_measure: ({ measure }) => hyperplane.isSignedMeasure(measure),
  is_regular: ({ measure }) => hyperplane.isRegular(measure),
  sparse_table: ({ n, subsets, coefficients }) => hyperplane.sparseTable(n, subsets, coefficients),
  k_additive_subsets: ({ n, k }) => hyperplane.kAdditiveSubsets(n, k),
  signed_choquet: ({ x, measure }) => choquet(x, fromTable(measure)),
  sparse_choquet: ({ x, subsets, coefficients }) =>
    hyperplane.sparseChoquet(x, subsets, coefficients),
  weighted_choquet: ({ x, weights, measure }) =>
    hyperplane.projection(x, measure, Array(x.length).fill(0), weights),
  projection: ({ x, measure, a, b }) => hyperplane.projection(x, measure, a, b),
  measure_norm: ({ measure }) => hyperplane.measureNorm(measure),
  signed_distance: ({ projected, threshold, measure }) =>
    hyperplane.signedDistance(projected, threshold, measure),
  total_distance: ({ upper, lower, threshold, measure }) =>
    hyperplane.penalisedDistance(upper, lower, threshold, measure, 1),
  default_penalty: (args) => hyperplane.defaultPenalty(args.upper_count, args.lower_count),
  penalised_distance: ({ upper, lower, threshold, measure, penalty }) =>
    hyperplane.penalisedDistance(upper, lower, threshold, measure, penalty),
  multiclass_distance: ({ projections, classes, thresholds, measure, penalties }) =>
    hyperplane.multiclassDistance(projections, classes, thresholds, measure, penalties),
  in_upper_class: ({ projected, threshold }) => hyperplane.inUpperClass(projected, threshold),
  interval_class: ({ projected, thresholds }) => hyperplane.intervalClass(projected, thresholds),
  normalised_hyperplane: ({ measure, a, b, thresholds }) =>
    hyperplane.normalisedHyperplane(measure, a, b, thresholds),
  regular_coefficients: ({ n, subsets, coefficients }) =>
    hyperplane.regularCoefficients(n, subsets, coefficients),
  centre_distance: ({ upper, lower }) => hyperplane.centreDistance(upper, lower),
  class_order: ({ centres }) => hyperplane.classOrder(centres),
  logistic_loss: ({ projections, classes, thresholds, scale }) =>
    hyperplane.logisticLoss(projections, classes, thresholds, scale),

  // 8. The binary GA
  decode_gene: ({ gene, bits }) => binary.decodeGene(gene, bits),
  relative_fitness: ({ scores }) => binary.relativeFitness(nullAsMinusInfinity(scores)),
  selection_probabilities: ({ scores }) =>
    binary.selectionProbabilities(nullAsMinusInfinity(scores)),
  roulette: ({ probabilities, draw }) => binary.roulette(probabilities, draw),
  line_crossover: ({ x, y, bits, draw }) => binary.lineCrossover(x, y, bits, draw),
  flip_bits: ({ genes, bits, rate, draws }) => binary.flipBits(genes, bits, rate, draws),
  improves: ({ before, after, tolerance }) => binary.improves(before, after, tolerance),
  binary_run({ seed, target, width, ...settings }) {
    const fitness = closenessTo(target, (distance) => distance / width);
    return binary.binaryGa(fitness, { genes: target.length, ...settings }, seed);
  },
};
