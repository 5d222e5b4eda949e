"""The pretrained models, and the networks that are cut from them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Model:
    """A model on the Hugging Face hub. Weights are safetensors; no remote code is run."""

    name: str
    megabytes: int
    extra_files: tuple[str, ...] = ()

    @property
    def files(self) -> tuple[str, ...]:
        """Every file that loading needs, the weights last."""
        return ("config.json", *self.extra_files, "model.safetensors")


USUAL_CHARACTERS = 100
"""The length of text at which `Network.per_second` holds."""
CPU_TOKENS = 512
"""The most tokens in one batch of texts on a CPU, padding included."""

_TOKENIZER = ("tokenizer.json", "tokenizer_config.json")
_SENTENCE = (*_TOKENIZER, "modules.json", "sentence_bert_config.json", "1_Pooling/config.json")

DINO_SMALL = Model("facebook/dinov2-small", 88)
DINO_BASE = Model("facebook/dinov2-base", 346)
SIGLIP = Model("google/siglip2-base-patch16-224", 1535, _TOKENIZER)
MINILM = Model("sentence-transformers/all-MiniLM-L6-v2", 91, _SENTENCE)
MULTILINGUAL = Model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 480, _SENTENCE)
NLI = Model("cross-encoder/nli-deberta-v3-xsmall", 292, _TOKENIZER)
RESNET = Model("microsoft/resnet-50", 103)
FILL_ENGLISH = Model("distilbert/distilbert-base-uncased", 268, _TOKENIZER)
FILL_ANY_LANGUAGE = Model("google-bert/bert-base-multilingual-cased", 716, _TOKENIZER)


@dataclass(frozen=True, kw_only=True)
class Network:
    """One way to run a model."""

    model: Model
    module: str
    """The class in `modules.py` that wraps it."""
    size: int
    """The side of a picture in pixels, or the most tokens of one piece of text."""
    outputs: tuple[str, ...]
    per_second: float
    """Items a second on two CPU cores with bf16, for the expected wait."""
    bears_int8: bool = True


_DINO_OUTPUTS = ("objects", "parts", "layout", "surface", "surround")

SMALL_VISION = Network(
    model=DINO_SMALL, module="DinoLayers", size=224, outputs=_DINO_OUTPUTS, per_second=60
)
LARGE_VISION = Network(
    model=DINO_BASE, module="DinoClass", size=224, outputs=("objects_large",), per_second=17
)
CAPTIONS = Network(
    model=SIGLIP, module="SiglipPictures", size=224, outputs=("captions",), per_second=22
)
GLANCE = Network(
    model=SIGLIP, module="SiglipPictures", size=96, outputs=("glance",), per_second=110
)
CAPTION_PHRASES = Network(
    model=SIGLIP,
    module="SiglipPhrases",
    size=64,
    outputs=("phrases",),
    per_second=65,
    bears_int8=False,
)
ENGLISH = Network(model=MINILM, module="Sentences", size=256, outputs=("meaning",), per_second=1200)
ANY_LANGUAGE = Network(
    model=MULTILINGUAL, module="Sentences", size=128, outputs=("meaning",), per_second=600
)
ENTAILMENT = Network(
    model=NLI, module="Entailment", size=256, outputs=("feeling",), per_second=120, bears_int8=False
)

ENCODERS: dict[str, dict[str, Network]] = {
    "images": {
        "dinov2-small": SMALL_VISION,
        "dinov2-base": LARGE_VISION,
        "siglip2": CAPTIONS,
        "resnet-50": Network(
            model=RESNET, module="Pooled", size=224, outputs=("pooled",), per_second=80
        ),
    },
    "texts": {"minilm": ENGLISH, "multilingual-minilm": ANY_LANGUAGE},
}
"""What a request can choose, by kind of data. Each name is a block: the network's first output."""

COLOUR_BASIS = "glance", "colors"
"""The feature blocks of a grouping by colour."""

PICTURE_NETWORKS = ENCODERS["images"] | {
    block: network
    for network in (SMALL_VISION, LARGE_VISION, CAPTIONS, GLANCE)
    for block in network.outputs
}
