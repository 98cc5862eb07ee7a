"""From a path, a URL or an open file to bytes and to text."""

import codecs
import importlib
import os
from pathlib import Path
from typing import Any

from rlm.errors import RError, did_you_mean

_DECOMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_R_ENCODINGS = {"": "utf-8-sig", "utf-8": "utf-8-sig", "utf-8-bom": "utf-8-sig", "ucs-2le": "utf-16-le"}
_TIMEOUT_SECONDS = 60


def read_content(file: Any) -> bytes | str:
    """All that `file` holds. Only a file that is open in text mode gives text."""
    if hasattr(file, "read"):
        return file.read()
    if not isinstance(file, str | os.PathLike) or file == "":
        raise RError("'file' must be a character string or connection: give a path, a URL or an open file")
    name = os.fspath(file)
    content = _download(name) if name.startswith(("http://", "https://", "file://")) else _read_path(name)
    if module := _DECOMPRESSORS.get(Path(name).suffix.lower()):
        try:
            return importlib.import_module(module).decompress(content)
        except Exception as error:  # each module has errors of its own
            raise RError(f"cannot open the connection: cannot decompress '{name}': {error}") from None
    return content


def _read_path(name: str) -> bytes:
    path = Path(os.path.expanduser(name))
    try:
        return path.read_bytes()
    except (OSError, ValueError) as error:
        if "\n" in name:
            raise RError("cannot open the connection: the file name has several lines. Give data as text=") from None
        hint = ""
        if isinstance(error, FileNotFoundError):
            hint = did_you_mean(path.name, (sibling.name for sibling in path.parent.glob("*")))
            hint = hint or ("" if path.is_absolute() else f". The working directory is {Path.cwd()}")
        reason = getattr(error, "strerror", error)
        raise RError(f"cannot open the connection: cannot open file '{name}': {reason}{hint}") from None


def _download(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            return response.read()
    except (OSError, ValueError, HTTPException) as error:
        raise RError(f"cannot open the connection to '{url}': {error}") from None


def codec_name(file_encoding: Any) -> str:
    """Python's name for R's `fileEncoding`."""
    try:
        return codecs.lookup(_R_ENCODINGS.get(file_encoding.lower(), file_encoding)).name
    except (LookupError, AttributeError):
        raise RError(f"unsupported conversion: fileEncoding={file_encoding!r} is not a known encoding") from None


def read_text(file: Any, file_encoding: str) -> str:
    content = read_content(file)
    if isinstance(content, str):
        return content
    try:
        return content.decode(codec_name(file_encoding))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise RError(
            f"invalid multibyte string on line {line}: the file is not {file_encoding or 'UTF-8'} text. Name its "
            'encoding: fileEncoding="GBK" (Chinese Windows), "CP1252" (Western Windows) or "UTF-16". '
            "A spreadsheet must first be saved as CSV."
        ) from None
