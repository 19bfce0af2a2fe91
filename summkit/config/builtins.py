"""Where the built-in components live, so that each is imported only when its name is asked for."""

from typing import NamedTuple


class Kind(NamedTuple):
    base: str  # The base class, as `module:name` inside summkit.
    modules: dict[str, str]  # The module that registers each built-in name.


def _kind(base: str, beside: str = "", **elsewhere: str) -> Kind:
    """Make a kind. The base class's own module registers the names `beside`, and the others have theirs given."""
    return Kind(base, _all_in(base.partition(":")[0], beside) | elsewhere)


def _all_in(module: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), module)


FORMAT_SUFFIXES = {
    "markdown": (".md", ".markdown", ".mdx", ".myst", ".qmd", ".rmd"),
    "rst": (".rst", ".rest"),
    "notebook": (".ipynb",),
    "html": (".html", ".htm", ".xhtml"),
    "latex": (".tex", ".latex"),
    "subtitles": (".srt", ".vtt"),
    "pdf": (".pdf",),
    "image": tuple(".png .jpg .jpeg .jfif .tif .tiff .bmp .gif .webp .avif .jp2 .pbm .pgm .ppm .pnm".split()),
    "docx": (".docx", ".docm", ".dotx", ".dotm"),
    "odt": (".odt", ".ott"),
    "pptx": (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm"),
    "epub": (".epub",),
    "mail": (".eml",),
    "mbox": (".mbox", ".mbx"),
}
"""The `suffixes` of each built-in format, which must be known before it is imported."""

KINDS = {
    "format": Kind(
        "documents.formats.base:FileFormat", {name: f"documents.formats.{name}" for name in FORMAT_SUFFIXES}
    ),
    "reader": _kind(
        "data.readers.base:Reader",
        files="data.readers.files",
        hub="data.readers.hub",
        **_all_in("data.readers.benchmarks", "aclsum bigpatent cnndm duc2004 reddit_tifu scientific_papers xsum"),
    ),
    "splitter": _kind(
        "text.splitting.base:Splitter", rules="text.splitting.rules", spacy="text.splitting.spacy_splitter"
    ),
    "language": _kind(
        "text.languages.base:Language",
        en="text.languages.english",
        th="text.languages.thai",
        **_all_in("text.languages.covered", "ar de es fr hi it ja ko nl pt ru tr ur zh"),
    ),
    "summarizer": _kind(
        "summarizer.base:Summarizer",
        extractive="extractive.model",
        abstractive="abstractive.model",
        light="extractive.light.model",
        topics="topics.alone",
        hybrid="abstractive.hybrid.model",
        rewriter="abstractive.hybrid.rewriter",
        extract_rewrite="abstractive.hybrid.extract_rewrite",
        checkpoint="abstractive.checkpoint",
        chat="abstractive.chat.server",
        chat_checkpoint="abstractive.chat.local",
        **{name: f"extractive.methods.{name}" for name in ("coverage", "lexrank", "lead", "oracle")},
    ),
    "sentence_encoder": _kind(
        "extractive.sentence_encoders:SentenceEncoder",
        "cnn cnn_mean",
        pretrained="extractive.pretrained.encoders",
        bertsum="extractive.pretrained.encoders",
    ),
    "document_encoder": _kind("extractive.document_encoders:DocumentEncoder", "bilstm transformer"),
    "sentence_feature": _kind(
        "extractive.sentence_features:SentenceFeature", "position length section centrality light topics"
    ),
    "topic_model": Kind(
        "topics.base:TopicModel",
        _all_in("topics.variational", "gsm vae flow prodlda") | _all_in("topics.classical", "lda lsa pfa"),
    ),
    "flow": _kind("topics.flows:Flow", "planar radial autoregressive"),
    "fusion": _kind("fusion.base:Fusion", "none tr twd concat gated"),
    "extractor": _kind(
        "extractive.extractor:Extractor", "classifier", **_all_in("extractive.pointer", "pointer overlap_pointer")
    ),
    "reranker": _kind("extractive.reranker:Reranker", "expected_rouge"),
    "labels": _kind("extractive.labels:Labels", "recall f1 greedy"),
    "reward": _kind("extractive.rewards:Reward", "stepwise summary", rewritten="abstractive.hybrid.extract_rewrite"),
    "metric": Kind(
        "metrics.base:Metric",
        {"rouge": "metrics.protocols", "bertscore": "metrics.bertscore"}
        | _all_in("metrics.style", "length compression novelty repetition unsupported faithfulness"),
    ),
    "stage": Kind(
        "training.stages.base:Stage",
        {name: f"training.stages.{name}" for name in ("topics", "supervised", "actor_critic")},
    ),
    "optimizer": _kind("training.optimizers:Optimizer", "adam adadelta sgd"),
    "schedule": _kind("training.schedules:Schedule", "constant linear plateau"),
    "tracker": Kind("training.trackers.base:Tracker", _all_in("training.trackers.tools", "tensorboard mlflow wandb")),
}
