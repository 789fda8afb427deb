"""The job of peer.py as a user of graspologic would do it: sample_edges, then AdjacencySpectralEmbed.

It prints one JSON object; times exclude start-up and imports. It holds several n x n float64 matrices.

    python with_graspologic.py --n 4000 --link logistic --param -5
"""

import json
import time

import numpy as np
import peer
from graspologic.embed import AdjacencySpectralEmbed
from graspologic.simulations import sample_edges


def main() -> None:
    o = peer.model_parser(__doc__).parse_args()
    links = {"threshold": lambda t: (t >= o.param).astype(float), "logistic": lambda t: 1 / (1 + np.exp(o.param * t))}

    start = time.perf_counter()
    x = peer.sample_points(o.n, o.d, o.nu, np.random.default_rng(o.seed))
    a = sample_edges(links[o.link](x @ x.T))
    embedding = AdjacencySpectralEmbed(n_components=o.d + 1, check_lcc=False, diag_aug=False)
    scaled = embedding.fit_transform(a)
    w = embedding.singular_values_
    error = peer.gram_error(x, peer.positions(w, scaled / np.sqrt(w), o.d, o.nu))
    print(json.dumps({"edges": int(a.sum()) // 2, "gram_error": error, "total_s": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
