"""Topic models."""

from summkit.topics.base import TopicModel, TopicOutput, Topics

__all__ = ["TopicModel", "TopicOutput", "Topics"]
