"""The usual notebook: DINOv2-small in fp32, batches of 32, k-means. ZIP K OUT.csv"""

import sys
import zipfile

import pandas as pd
import torch
from PIL import Image
from sklearn.cluster import KMeans
from transformers import AutoImageProcessor, AutoModel

source, k, out = sys.argv[1:]
archive = zipfile.ZipFile(source)
names = sorted(name for name in archive.namelist() if name.endswith((".jpg", ".png")))
processor = AutoImageProcessor.from_pretrained("facebook/dinov2-small")
model = AutoModel.from_pretrained("facebook/dinov2-small")
features = []
for start in range(0, len(names), 32):
    batch = [Image.open(archive.open(name)).convert("RGB") for name in names[start : start + 32]]
    with torch.no_grad():
        features.append(model(**processor(batch, return_tensors="pt")).pooler_output)
labels = KMeans(int(k), n_init=10, random_state=0).fit_predict(torch.cat(features).numpy())
pd.DataFrame({"id": names, "cluster": labels}).to_csv(out, index=False)
