"""Where splits come from: users' sources, a paper's folder of data sets, and KEEL's fold files.

Those are NAME-K-1tra.dat and NAME-K-1tst.dat, up to K.
"""

import os
import re
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, NamedTuple, TypeVar

import numpy as np

from choquet_ref._core.arrays import read_only
from choquet_ref._core.checks import one_of, require, sequence, whole
from choquet_ref._core.files import FilePath
from choquet_ref.datasets import BUILT_IN, builtin_dataset, read_dataset
from choquet_ref.datasets.dataset import Dataset, without_columns
from choquet_ref.datasets.notes import DataWarning, naming, warn
from choquet_ref.experiments.cross_validation import Split, stratified_splits
from choquet_ref.ga.stream import derived_seed

NO_FOLDER: Final = "no --data folder"

# The scheme is the number of folds, and may go on with a word, as in iris-10dobscv-1tra.dat.
_FOLD_FILE: Final = re.compile(r"(?P<prefix>.+-(?P<folds>\d{1,3})[a-z]*)-\d+t(ra|st)\.dat")
_OF_THE_WHOLE_TABLE: Final = r".*: (taken as nominal|only one row has the class)"

_Found = TypeVar("_Found")


class _FoldSet(NamedTuple):
    folder: Path
    prefix: str  # such as iris-5


def checked_seeds(given: Sequence[int]) -> list[int]:
    seeds = [whole("seed", seed, 0, 2**64 - 1) for seed in sequence("seeds", given)]
    require(seeds, "at least one seed is needed")
    require(len(set(seeds)) == len(seeds), "name each seed once")
    return seeds


def named_sources(data: Any) -> list[tuple[Any, Any]]:
    if isinstance(data, Mapping):
        return list(data.items())
    return [("", source) for source in sequence("data", data)]


def is_file(source: Any) -> bool:
    is_path = isinstance(source, str | os.PathLike)
    return is_path and (source not in BUILT_IN or os.path.isfile(source))


def named_splits(
    sources: Sequence[tuple[Any, Any]], folds: int, seeds: Sequence[int], options: Mapping[str, Any]
) -> Iterator[tuple[str, tuple[Split, ...]]]:
    for name, source in _with_fold_sets(sources):
        if isinstance(source, _FoldSet):
            parts = read_folds(fold_paths(*source), **options)
            title = name or source.prefix.rpartition("-")[0]
        else:
            parts, title = [_dataset(name, source, options)], name or Path(source).stem
        with naming(title):
            splits = tuple(split for seed in seeds for split in splits_of(parts, folds, seed))
        yield title, splits


def _with_fold_sets(sources: Sequence[tuple[Any, Any]]) -> Iterator[tuple[str, Any]]:
    """A folder stands for its sets of folds, and so do several files of one set, as from *.dat."""
    sets = [None if name else _fold_set_of(source) for name, source in sources]
    for i, (name, source) in enumerate(sources):
        if sets[i] and sets.count(sets[i]) > 1:
            yield from [("", sets[i])] * (sets.index(sets[i]) == i)
        elif isinstance(source, str | os.PathLike) and Path(source).is_dir():
            prefixes = _fold_prefixes(Path(source))
            require(prefixes, f"{source} is a folder with no fold files such as iris-5-1tra.dat")
            yield from ((str(name), _FoldSet(Path(source), prefix)) for prefix in prefixes)
        else:
            yield str(name), source


def _dataset(name: str, source: Any, options: Mapping[str, Any]) -> Dataset:
    if isinstance(source, Dataset):
        require(name, "a Dataset needs a name: pass data as {name: dataset}")
        return source
    require(isinstance(source, str | os.PathLike), "each data set must be a path or a Dataset")
    return read_dataset(source, **options) if is_file(source) else builtin_dataset(str(source))


def found_sets(
    folder: FilePath | None,
    datasets: Sequence[str],
    known: Collection[str],
    find: Callable[[str], _Found | None],
    *,
    needs_one: bool = True,
) -> dict[str, _Found]:
    """What `find` gives for each of a paper's `datasets`. A `DataWarning` names those missing."""
    names = [one_of("a data set", name, known) for name in sequence("datasets", datasets)]
    require(names or not needs_one, "at least one data set is needed")
    require(folder is None or Path(folder).is_dir(), f"{folder} is not a folder")
    found = {name: own for name in dict.fromkeys(names) if (own := find(name))}
    if missing := ", ".join(name for name in names if name not in found):
        source = NO_FOLDER if folder is None else str(folder)
        advice = "`choquet-ref fetch DIR` puts the data sets in a folder, for --data DIR"
        require(found or not needs_one, f"{source}: missing {missing}; {advice}")
        warn(source, f"missing {missing}; {advice}")
    return found


def data_file(name: str, *places: FilePath | None) -> Path | None:
    ends = ("dat", "arff", "csv")
    paths = (Path(place, f"{name}.{end}") for place in places if place is not None for end in ends)
    return next(filter(Path.is_file, paths), None)


def _fold_set_of(source: object) -> _FoldSet | None:
    """The set that `source` belongs to, if it is the path of a fold file."""
    if isinstance(source, str | os.PathLike) and (m := _FOLD_FILE.fullmatch(Path(source).name)):
        return _FoldSet(Path(source).parent, m["prefix"])
    return None


def _fold_prefixes(folder: Path) -> dict[str, int]:
    """Each prefix of fold files in the folder, such as iris-5, with its number of folds."""
    names = sorted(path.name for path in folder.glob("*.dat"))
    return {m["prefix"]: int(m["folds"]) for m in map(_FOLD_FILE.fullmatch, names) if m}


def fold_paths(folder: Path, prefix: str) -> list[Path]:
    """The training and the test file of each fold in turn; empty if there are none."""
    folds = range(1, _fold_prefixes(folder).get(prefix, 0) + 1)
    paths = [folder / f"{prefix}-{i}{part}.dat" for i in folds for part in ("tra", "tst")]
    for path in paths:
        require(path.exists(), f"{path} is missing, but other fold files of {prefix} exist")
    return paths


def read_folds(paths: Sequence[Path], **options: Any) -> list[Dataset]:
    """Each file is a part of one table, so only the first gives notes on that table as a whole."""
    parts = [read_dataset(paths[0], **options)]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", _OF_THE_WHOLE_TABLE, DataWarning)
        others = (read_dataset(path, **options | {"keep_ids": True}) for path in paths[1:])
        parts += [without_columns(part, parts[0].id_columns) for part in others]
    first, *headers = ((part.attributes, part.classes, part.categories) for part in parts)
    for path, own in zip(paths[1:], headers, strict=True):
        require(own == first, f"{path} does not declare the attributes and classes of {paths[0]}")
    return parts


def splits_of(parts: Sequence[Dataset], folds: int, seed: int) -> Iterator[Split]:
    """Stratified folds of a single part; or those given, as the training and test rows of each."""
    if len(parts) == 1:
        yield from stratified_splits(parts[0], folds, seed)
    for i, (train, test) in enumerate(zip(parts[::2], parts[1::2], strict=False)):
        x, y = np.concatenate([train.x, test.x]), np.concatenate([train.y, test.y])
        data = replace(train, x=read_only(x), y=read_only(y))
        yield Split(data, np.arange(len(y)) >= len(train.y), derived_seed(seed, i))
