"""Reading a user's files, folders and tables into documents."""

from summkit.documents.formats.base import FileFormat, InputFile
from summkit.text.document import Place

__all__ = ["FileFormat", "InputFile", "Place"]
