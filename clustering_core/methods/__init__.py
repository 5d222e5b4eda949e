"""Clustering methods, each a scikit-learn style estimator."""
