// Chapters 3 and 4: t-norms, partitions and Chi's rules.
import { EPSILON, clamp, difference, isNear, largest, range, sum } from "./numbers.mjs";

// 3.1, 3.2
export const tnorms = {
  product: (x, y) => x * y,
  minimum: (x, y) => Math.min(x, y),
};

// 3.3: the peak of label k is at position k.
const position = (x, { low, high, labels }) =>
  low === high ? 0 : ((clamp(x, low, high) - low) / (high - low)) * (labels - 1);

const triangles = (t, labels) => range(labels).map((k) => Math.max(0, 1 - Math.abs(t - k)));

export const memberships = (x, partition) => triangles(position(x, partition), partition.labels);

// 3.4: a position within ε of a peak or a crossing is moved onto it.
function snappedPosition(x, partition) {
  const t = position(x, partition);
  const nearestHalf = Math.round(2 * t) / 2;
  return isNear(t, nearestHalf) ? nearestHalf : t;
}

export const fuzzify = (x, partition) => triangles(snappedPosition(x, partition), partition.labels);

// 3.5
export const bestLabel = (x, partition) => Math.ceil(snappedPosition(x, partition) - 0.5);

// 4.1
export const matchingDegree = (example, antecedent, partitions, tnorm) =>
  example
    .map((x, i) => (antecedent[i] === null ? 1 : fuzzify(x, partitions[i])[antecedent[i]]))
    .reduce(tnorms[tnorm]);

// 4.2
export const chiAntecedent = (example, partitions) =>
  example.map((x, i) => bestLabel(x, partitions[i]));

// 4.3
export function penalisedCertaintyFactor(matching, classes, consequent) {
  const own = sum(matching.filter((_, row) => classes[row] === consequent));
  const others = sum(matching.filter((_, row) => classes[row] !== consequent));
  return (own - others) / (own + others);
}

function groupByAntecedent(rules) {
  const groups = new Map();
  for (const rule of rules) {
    const key = rule.antecedent.join();
    groups.set(key, [...(groups.get(key) ?? []), rule]);
  }
  return [...groups.values()];
}

function winningRule(rivals) {
  const heaviest = largest(rivals.map((rule) => rule.weight));
  return rivals
    .filter((rule) => rule.weight >= heaviest - EPSILON)
    .reduce((winner, rule) => (rule.consequent < winner.consequent ? rule : winner));
}

const byRuleOrder = (x, y) => difference(x.antecedent, y.antecedent).find((d) => d !== 0) ?? 0;

// 4.4
export const resolveConflicts = (candidates) =>
  groupByAntecedent(candidates)
    .map(winningRule)
    .filter((rule) => rule.weight > EPSILON)
    .sort(byRuleOrder);

// 4.5: equal proposals get equal weights, and 4.4 keeps one of them.
export function chiRules(examples, classes, partitions, tnorm) {
  const candidates = examples.map((example, row) => {
    const antecedent = chiAntecedent(example, partitions);
    const matching = examples.map((other) => matchingDegree(other, antecedent, partitions, tnorm));
    const weight = penalisedCertaintyFactor(matching, classes, classes[row]);
    return { antecedent, consequent: classes[row], weight };
  });
  return resolveConflicts(candidates);
}
