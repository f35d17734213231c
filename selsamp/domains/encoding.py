"""The features of a pool's rows: from its own columns, or from given vectors."""

import re
import warnings
from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline, make_union

from selsamp.domains.points import Encoder, as_table, fingerprints, numbers

COMPONENTS = 256
"""Prose and sparse features are reduced to their leading directions, at most so many."""
SHORT = 200  # characters
ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|uid|uuid|guid)|index|row|key|unnamed: 0)|.*[a-z]I[dD]")


def encoder_for(
    table: pd.DataFrame, sample: pd.DataFrame, used: Sequence[Hashable] | None
) -> Encoder:
    """The encoder of the `used` columns, or of all but ids, fitted to a sample of the rows."""
    needed = list(used or [name for name in table if not _is_id(sample[name])] or table)
    types = table.dtypes.to_dict()
    numeric = all(types[name].kind in "biuf" for name in needed)
    if numeric and all(
        np.isfinite(table[n].to_numpy(float, na_value=np.nan)).all() for n in needed
    ):
        return Encoder(types, needed, np.median(numbers(sample[needed]), axis=0))
    return TableEncoder(types, needed, sample)


def _is_id(column: pd.Series) -> bool:
    """Whether a column only tells rows apart: a code for each, or many values called ids."""
    named = bool(ID_NAME.fullmatch(str(column.name)))
    if column.dtype.kind in "iu":
        return named and column.is_unique
    if column.dtype.kind not in "OU" or len(column) < 20:
        return False
    text = column.astype(str)
    if named or not text.is_unique:
        return named and text.nunique() > min(40, len(text) - 1)
    is_code = text.head(200).str.fullmatch(r"[A-Za-z#_-]*\d+|[0-9a-fA-F-]{16,}").all()
    return bool(is_code and pd.to_numeric(text.head(200), errors="coerce").isna().any())


def _is_prose(column: pd.Series) -> bool:
    """Whether a column holds sentences, for which words say more than their letters do."""
    if column.dtype.kind not in "OU" or (text := column.dropna().astype(str)).nunique() <= 40:
        return False
    return bool(text.head(500).str.count(r"\w{2,}").mean() >= 5)


def _is_table(points: Any) -> bool:
    """Whether points come with the names of their columns."""
    first = points[0] if isinstance(points, list) and points else points
    return not sparse.issparse(points) and (hasattr(first, "keys") or hasattr(points, "columns"))


class Reduction:
    """Sparse vectors along their leading directions."""

    def __init__(self, sample: Any) -> None:
        self._axes = None
        if sample.shape[1] > COMPONENTS:
            svd = TruncatedSVD(min(COMPONENTS, sample.shape[0]), n_iter=2, random_state=0)
            self._axes = np.ascontiguousarray(svd.fit(sample).components_.T, dtype=np.float32)

    def __call__(self, vectors: Any) -> np.ndarray:
        if self._axes is None:
            return vectors.toarray().astype(float)
        return (vectors.astype(np.float32) @ self._axes).astype(float)


class TableEncoder(Encoder):
    """Text, categories, dates and gaps, as features of about the same spread.

    skrub's `TableVectorizer` encodes all but prose, which goes by its words. A gap takes its
    column's median, and a feature of its own says that it was one.
    """

    keeps_units = False

    def __init__(self, types: dict, needed: list[Hashable], sample: pd.DataFrame) -> None:
        from skrub import SquashingScaler, StringEncoder, TableVectorizer  # slow to import

        super().__init__(types, needed)
        self._prose = prose = [name for name in needed if _is_prose(sample[name])]
        if prose:
            self._terms = _terms(text := _joined(sample[prose]))
            self._reduce = Reduction(self._terms.fit_transform(text))
        self._others = [n for n in needed if n not in prose and sample[n].notna().any()]
        if not self._others and not prose:
            raise ValueError(f"The columns {needed} are empty, so there is nothing to learn from.")
        if self._others:
            self._vectorizer = TableVectorizer(high_cardinality=StringEncoder(10, random_state=0))
            encoded = self._vectorizer.fit_transform(self._cleaned(sample))
            kinds, sources = self._vectorizer.column_to_kind_, self._vectorizer.output_to_input_
            self._measured = np.array(
                [kinds[sources[n]] in ("numeric", "datetime") for n in encoded]
            )
            imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
            self._scale = make_pipeline(SquashingScaler(), imputer)
            if self._measured.any():
                self._scale.fit(encoded.to_numpy(dtype=float)[:, self._measured])

    def features(self, table: pd.DataFrame) -> np.ndarray:
        parts = []
        if self._prose:
            parts.append(self._reduce(self._terms.transform(_joined(table[self._prose]))))
        if self._others:
            with warnings.catch_warnings():  # a new category is rightly none of the known ones
                warnings.filterwarnings("ignore", "Found unknown categories")
                encoded = self._vectorizer.transform(self._cleaned(table)).to_numpy(dtype=float)
            parts.append(encoded[:, ~self._measured])
            if self._measured.any():
                parts.append(self._scale.transform(encoded[:, self._measured]))
        return np.nan_to_num(np.hstack(parts))

    def _cleaned(self, table: pd.DataFrame) -> pd.DataFrame:
        """Each column in the type that the pool has it in, under a name that skrub accepts."""
        columns = {f"c{j}": _cast(table[n], self.types[n]) for j, n in enumerate(self._others)}
        return pd.DataFrame({name: c.reset_index(drop=True) for name, c in columns.items()})


def _joined(prose: pd.DataFrame) -> list[str]:
    """Each row's prose as one text, so that a word counts alike in a title and in an abstract."""
    columns = (_text(column).fillna("") for _, column in prose.items())
    return [" ".join(parts) for parts in zip(*columns, strict=True)]


def _terms(text: list[str]) -> Any:
    """A TF-IDF of words. Short texts share few, so they add word pairs and runs of four letters."""
    counts = partial(TfidfVectorizer, sublinear_tf=True, min_df=1 + (len(text) > 500))
    if np.mean([len(each) for each in text]) > SHORT:
        return counts()
    return make_union(counts(ngram_range=(1, 2)), counts(analyzer="char_wb", ngram_range=(4, 4)))


def _cast(column: pd.Series, kind: Any) -> pd.Series:
    if kind.kind in "biuf":
        return pd.Series(numbers(column.to_frame(), np.nan)[:, 0])
    if kind.kind == "M":
        return pd.to_datetime(column, format="mixed", utc=True)
    if kind.kind == "m":
        return pd.to_timedelta(column).dt.total_seconds()
    if isinstance(kind, pd.CategoricalDtype):
        codes = pd.Series(kind.categories.get_indexer(column.astype(object)))
        names = pd.Series(kind.categories).astype(str)
        return codes.where(codes >= 0) if kind.ordered else codes.map("as " + names)
    return _text(column)


def _text(column: pd.Series) -> pd.Series:
    text = column.astype(str).str.strip().astype(object)
    return text.where(column.notna() & (text != ""), None)


class VectorEncoder(Encoder):
    """Features that the user made: one vector, dense or sparse, for each row of a table."""

    keeps_units = False

    def __init__(self, table: pd.DataFrame, vectors: Any, sample: np.ndarray) -> None:
        super().__init__(table.dtypes.to_dict())
        self._names = list(vectors.columns) if hasattr(vectors, "columns") else None
        if isinstance(vectors, pd.DataFrame) and table.index.isin(vectors.index).all():
            numbered = isinstance(vectors.index, pd.RangeIndex) and len(vectors) == len(table)
            if numbered and not vectors.index.equals(table.index):
                raise ValueError(
                    "The rows of features could go with the table's by position or by index. Pass "
                    "features.to_numpy() for the one, or features.loc[table.index] for the other."
                )
            vectors = vectors.loc[table.index]
        self.is_sparse = sparse.issparse(vectors)
        self._vectors = self._checked(vectors)
        if self._vectors.shape[0] != len(table):
            raise ValueError(
                f"features has {self._vectors.shape[0]} rows and the table {len(table)}. Give one "
                "vector for each row, or a list of the table's columns."
            )
        self._reduce = Reduction(self._vectors[sample]) if self.is_sparse else np.asarray
        self._ids, self._hashes = table.index.to_flat_index(), fingerprints(table)

    def __call__(self, points: Any) -> np.ndarray:
        return self._reduce(self.vectors(points))

    def features(self, table: pd.DataFrame) -> np.ndarray:
        return self(table)

    def rows(self, points: Any) -> Any:
        return (
            points.tocsr()
            if sparse.issparse(points)
            else as_table(points)
            if _is_table(points)
            else np.asarray(points)
        )

    def vectors(self, points: Any) -> Any:
        """The vectors of rows of the pool, or new vectors as they are."""
        if _is_table(points):
            points = as_table(points)
            if set(self.needed) <= set(points.columns):
                return self._vectors[self._rows(points[self.needed])]
            points = points[self._names] if self._names else points
        vectors = self._checked(points)
        if vectors.shape[1] != self._vectors.shape[1]:
            raise ValueError(
                f"This pool learns from {self._vectors.shape[1]} features, not {vectors.shape[1]}. "
                "Pass rows of the pool, or the vectors of new rows, made in the same way."
            )
        return vectors

    def _checked(self, vectors: Any) -> Any:
        if not sparse.issparse(vectors):
            vectors = numbers(
                as_table(vectors if hasattr(vectors, "columns") else np.array(vectors))
            )
        elif not np.isfinite((vectors := sparse.csr_matrix(vectors, copy=True)).data).all():
            raise ValueError("The features hold a value that is not a finite number.")
        if self.is_sparse:
            return sparse.csr_matrix(vectors)
        return vectors.toarray() if sparse.issparse(vectors) else vectors

    def _rows(self, table: pd.DataFrame) -> np.ndarray:
        """Where the table's rows are in the pool: under their ids, or else anywhere."""
        hashes, rows = fingerprints(table), self._ids.get_indexer(table.index.to_flat_index())
        if (moved := (rows < 0) | (self._hashes[rows] != hashes)).any():
            known, first = np.unique(self._hashes, return_index=True)
            rows[moved] = first[np.searchsorted(known, hashes[moved]).clip(max=len(known) - 1)]
        for name in table.index[self._hashes[rows] != hashes][:1]:
            raise ValueError(
                f"Row {name!r} is not in the pool, so its features are unknown. To predict new "
                "rows, pass their vectors; to add them, put them in the pool."
            )
        return rows
