"""Downloading an archive from the Hugging Face Hub."""

from pathlib import Path

from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import failure_of_hub, first_line, refusal_of_hub
from summkit.runtime.packages import require_packages
from summkit.summarizer.models.locations import ARCHIVE_FILE


def fetch_archive(name: str) -> Path | None:
    """Return a local copy of the archive `owner/name` or `owner/name@revision`, or None if that may be a checkpoint."""
    require_packages("huggingface_hub", subject=f"'{name}' is no folder here, and a model on the Hub", alone=True)
    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError, RevisionNotFoundError

    repository, _, pinned = name.partition("@")
    revision = pinned or None
    copy, config = (
        hub.try_to_load_from_cache(repository, file, revision=revision) for file in (ARCHIVE_FILE, "config.json")
    )
    if not isinstance(copy, str) and not pinned and isinstance(config, str):
        return None  # A checkpoint that has been used before is not held up by one more request.
    try:
        if not isinstance(copy, str):
            hub.get_hf_file_metadata(hub.hf_hub_url(repository, ARCHIVE_FILE, revision=revision))
        elif hub.is_offline_mode():
            return Path(copy).parent
        elif failure := failure_of_hub(repository, ARCHIVE_FILE, revision):
            console.note(f"Using the downloaded copy of {name}, since the Hub gave: {first_line(failure)}")
            return Path(copy).parent
        return Path(hub.snapshot_download(repository, revision=revision, allow_patterns=["*.json", "*.safetensors"]))
    except Exception as error:  # The library and its HTTP client share no base class.
        if isinstance(error, RevisionNotFoundError):
            cause = f"it has no branch, tag or commit '{pinned}'."
        elif isinstance(error, RemoteEntryNotFoundError) and pinned:
            cause = "it is no summkit archive, and only those take a revision."
        elif not (cause := refusal_of_hub(error, repository)):
            # A mirror may refuse a file that it lacks with any status.
            if isinstance(error, HfHubHTTPError) and not pinned and str(error.response.url).endswith(ARCHIVE_FILE):
                return None
            cause = f"it is no folder here, and the Hugging Face Hub gave: {first_line(error)}"
        raise SummkitError(f"Can't load '{name}': {cause}") from error
