"""Where the built-in components live, so that each is imported only when its name is asked for."""

from typing import NamedTuple


class Kind(NamedTuple):
    base: str
    """The base class, as `module:name` inside summkit."""
    modules: dict[str, str]
    """The module that registers each built-in name."""


FORMAT_SUFFIXES = {
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "latex": (".tex", ".latex"),
    "subtitles": (".srt", ".vtt"),
    "pdf": (".pdf",),
    "docx": (".docx",),
    "odt": (".odt",),
    "pptx": (".pptx",),
    "epub": (".epub",),
    "mail": (".eml",),
}
"""The `suffixes` of each built-in format, which must be known before it is imported."""

KINDS = {
    "format": Kind(
        "documents.formats.base:FileFormat", {name: f"documents.formats.{name}" for name in FORMAT_SUFFIXES}
    ),
    "reader": Kind(
        "data.readers.base:Reader",
        {
            "files": "data.readers.files",
            "hub": "data.readers.hub",
            "aclsum": "data.readers.aclsum",
            "bigpatent": "data.readers.bigpatent",
            "cnndm": "data.readers.cnndm",
            "duc2004": "data.readers.duc2004",
            "reddit_tifu": "data.readers.reddit_tifu",
            "scientific_papers": "data.readers.scientific_papers",
            "xsum": "data.readers.xsum",
        },
    ),
    "splitter": Kind(
        "text.splitting.base:Splitter", {"rules": "text.splitting.rules", "spacy": "text.splitting.spacy_splitter"}
    ),
    "language": Kind(
        "text.languages.base:Language",
        {"en": "text.languages.english", "th": "text.languages.thai"}
        | dict.fromkeys("ar de es fr hi it ja ko nl pt ru tr ur zh".split(), "text.languages.covered"),
    ),
    "summarizer": Kind(
        "summarizer.base:Summarizer",
        {
            "extractive": "extractive.model",
            "abstractive": "abstractive.model",
            "topics": "topics.alone",
            "hybrid": "abstractive.hybrid.model",
            "rewriter": "abstractive.hybrid.rewriter",
            "extract_rewrite": "abstractive.hybrid.extract_rewrite",
            "checkpoint": "abstractive.checkpoint",
            "chat": "abstractive.chat.server",
            "chat_checkpoint": "abstractive.chat.local",
            "coverage": "extractive.methods.coverage",
            "lexrank": "extractive.methods.lexrank",
            "lead": "extractive.methods.lead",
            "oracle": "extractive.methods.oracle",
        },
    ),
    "sentence_encoder": Kind(
        "extractive.sentence_encoders:SentenceEncoder",
        dict.fromkeys(["cnn", "cnn_mean"], "extractive.encoders.cnn")
        | {"pretrained": "extractive.encoders.pretrained"},
    ),
    "document_encoder": Kind(
        "extractive.document_encoders:DocumentEncoder",
        {"bilstm": "extractive.encoders.bilstm", "transformer": "extractive.encoders.transformer"},
    ),
    "sentence_feature": Kind(
        "extractive.sentence_features:SentenceFeature",
        dict.fromkeys(["position", "length", "section"], "extractive.features.surface")
        | dict.fromkeys(["centrality", "topics"], "extractive.features.centrality"),
    ),
    "topic_model": Kind(
        "topics.base:TopicModel",
        {
            "gsm": "topics.gaussian_softmax",
            "vae": "topics.vae",
            "flow": "topics.vae",
            "prodlda": "topics.prodlda",
            "lda": "topics.lda",
            "lsa": "topics.lsa",
            "pfa": "topics.poisson",
        },
    ),
    "flow": Kind("topics.flows:Flow", dict.fromkeys(["planar", "radial", "autoregressive"], "topics.flows")),
    "fusion": Kind(
        "fusion.base:Fusion",
        {
            "none": "fusion.none",
            "tr": "fusion.topic_representation",
            "twd": "fusion.topic_words",
            "concat": "fusion.concat",
            "gated": "fusion.gated",
        },
    ),
    "extractor": Kind(
        "extractive.extractor:Extractor",
        {
            "pointer": "extractive.heads.pointer",
            "overlap_pointer": "extractive.heads.overlap_pointer",
            "classifier": "extractive.heads.classifier",
        },
    ),
    "reranker": Kind("extractive.reranker:Reranker", {"expected_rouge": "extractive.reranking.expected_rouge"}),
    "labels": Kind("extractive.labels:Labels", dict.fromkeys(["recall", "f1", "greedy"], "extractive.labels")),
    "reward": Kind(
        "extractive.rewards:Reward",
        {
            "stepwise": "extractive.rewards",
            "summary": "extractive.rewards",
            "rewritten": "abstractive.hybrid.extract_rewrite",
        },
    ),
    "metric": Kind(
        "metrics.base:Metric",
        {"rouge": "metrics.protocols", "faithfulness": "metrics.faithfulness", "bertscore": "metrics.bertscore"}
        | dict.fromkeys(["length", "compression", "novelty", "repetition", "unsupported"], "metrics.style"),
    ),
    "stage": Kind(
        "training.stages.base:Stage",
        {
            "topics": "training.stages.topics",
            "supervised": "training.stages.supervised",
            "actor_critic": "training.stages.actor_critic",
        },
    ),
    "optimizer": Kind(
        "training.optimizers:Optimizer", dict.fromkeys(["adam", "adadelta", "sgd"], "training.optimizers")
    ),
    "schedule": Kind(
        "training.schedules:Schedule", dict.fromkeys(["constant", "linear", "plateau"], "training.schedules")
    ),
}
