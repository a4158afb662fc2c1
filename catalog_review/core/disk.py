"""Tell a full or read-only disk from other faults, however it was reported."""

import errno
import sqlite3

FULL = "The disk is full. Free some space, then try again."
READ_ONLY = "The disk or folder is read-only, so nothing can be saved there."
UNUSABLE = "The disk could not be written to. It may be full or read-only."

_BY_ERRNO = {errno.ENOSPC: FULL, errno.EDQUOT: FULL, errno.EFBIG: FULL, errno.EROFS: READ_ONLY}
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_IOERR: UNUSABLE,
    sqlite3.SQLITE_CANTOPEN: UNUSABLE,
}
_BY_POSTGRESQL_CODE = {"53100": FULL, "25006": READ_ONLY}


def disk_problem(error: BaseException | None) -> str:
    """A plain message, or nothing if the disk is not the cause of this error."""
    while error:
        problem = (
            _BY_ERRNO.get(getattr(error, "errno", 0))
            # The low byte of an extended code is its primary one.
            or _BY_SQLITE_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            or _BY_POSTGRESQL_CODE.get(getattr(error, "pgcode", ""))
        )
        if problem:
            return problem
        error = error.__cause__ or error.__context__
    return ""
