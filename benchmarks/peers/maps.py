"""umap-learn, or scikit-learn's t-SNE, with its defaults. umap|tsne VECTORS.npy OUT.npy"""

import sys

import numpy as np

method, source, out = sys.argv[1:]
if method == "umap":
    from umap import UMAP

    np.save(out, UMAP().fit_transform(np.load(source)))
else:
    from sklearn.manifold import TSNE

    np.save(out, TSNE().fit_transform(np.load(source)))
