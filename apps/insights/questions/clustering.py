"""Average-linkage clustering, one vector at a time.

The dot product of two clusters' mean vectors is the mean cosine between their members, so a cluster needs to keep only
its mean and its size.
"""

from collections.abc import Sequence

import numpy as np

from apps.providers.embedding import Floats


class Clusters:
    """Clusters are known by their number, which is their place in `means`."""

    def __init__(self, means: Floats, sizes: Sequence[int], may_merge: Sequence[bool], least_cosine: float) -> None:
        self.means, self.sizes = means, list(sizes)
        self._may_merge, self._least_cosine = list(may_merge), least_cosine
        #: For each cluster that has been absorbed, the one that now has its members.
        self.merged_into: dict[int, int] = {}

    def add(self, vectors: Floats) -> list[int]:
        """The cluster of each vector, once all have been added and like clusters have merged."""
        first = len(self.sizes)
        self.means = np.concatenate([self.means, vectors])
        self.sizes += [1] * len(vectors)
        self._may_merge += [True] * len(vectors)
        # Only pairs with a changed cluster can have come near each other, so only those rows are kept.
        rows = {number: self._cosines_of(number, first) for number in range(first, len(self.sizes))}
        while rows:
            number = max(rows, key=lambda each: rows[each].max())
            other = int(rows[number].argmax())
            if rows[number][other] < self._least_cosine:
                break
            kept, absorbed = self._merge(number, other)
            rows.pop(absorbed, None)
            rows[kept] = self._cosines_of(kept, first)
            for each, row in rows.items():
                row[absorbed], row[kept] = -np.inf, rows[kept][each]
        return [self.home_of(number) for number in range(first, len(self.sizes))]

    def home_of(self, number: int) -> int:
        while number in self.merged_into:
            number = self.merged_into[number]
        return number

    def _cosines_of(self, number: int, first_new: int) -> Floats:
        """A cluster that may not merge still takes in new vectors, but cannot absorb or join another cluster."""
        cosines = self.means @ self.means[number]
        if number < first_new:
            is_barred = ~(np.array(self._may_merge[:first_new]) & self._may_merge[number])
            cosines[:first_new][is_barred] = -np.inf
        cosines[[number, *self.merged_into]] = -np.inf
        return np.asarray(cosines)

    def _merge(self, *pair: int) -> tuple[int, int]:
        """The earlier cluster stays, so that links to it keep working."""
        kept, absorbed = sorted(pair)
        sizes = [self.sizes[kept], self.sizes[absorbed]]
        self.means[kept] = np.average(self.means[[kept, absorbed]], axis=0, weights=sizes)
        self.sizes[kept] = sum(sizes)
        self.merged_into[absorbed] = kept
        return kept, absorbed
