"""BERTopic with its defaults. TEXTS.csv OUT.csv"""

import sys

import pandas as pd
from bertopic import BERTopic

source, out = sys.argv[1:]
frame = pd.read_csv(source, dtype=str, keep_default_na=False)
frame["cluster"] = BERTopic().fit_transform(frame["text"].tolist())[0]
frame.to_csv(out, index=False)
