"""Refuse a zip file that would unpack to too much, before anything is unpacked."""

from zipfile import ZipInfo

from catalog_review.core.formats.limits import (
    MAX_ZIP_BYTES,
    MAX_ZIP_MEMBERS,
    MAX_ZIP_RATIO,
    MEGABYTE,
)
from catalog_review.core.formats.records import FormatError


def check_expansion(members: list[ZipInfo]) -> None:
    """Python unpacks no more than the size that a member declares, so the sizes can be trusted."""
    if len(members) > MAX_ZIP_MEMBERS:
        raise FormatError(f"The zip holds more than the limit of {MAX_ZIP_MEMBERS:,} files.")
    size = sum(member.file_size for member in members)
    if size > MAX_ZIP_BYTES:
        raise FormatError(
            f"The file unpacks to more than the limit of {MAX_ZIP_BYTES // MEGABYTE:,} MB."
        )
    if size > max(20 * MEGABYTE, MAX_ZIP_RATIO * sum(member.compress_size for member in members)):
        raise FormatError(
            f"The file unpacks to more than {MAX_ZIP_RATIO} times its size, as no catalogue does."
        )
