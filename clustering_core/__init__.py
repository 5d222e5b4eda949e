"""Regroup: group images, texts or a table the way that you mean."""

import os

# Libraries read these as they are imported, and worker processes inherit them.
os.environ.update(
    OPENVINO_TELEMETRY_OPTOUT="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    DO_NOT_TRACK="1",
    RAY_USAGE_STATS_ENABLED="0",
)
