"""Pretrained encoders, their back ends and the feature cache."""
