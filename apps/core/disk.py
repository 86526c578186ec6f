"""The disk that the local database is on. Another server's disk cannot be seen from here."""

import shutil

from django.conf import settings

#: PostgreSQL stops when it cannot add to its log, which a busy minute grows by about this much.
_NEARLY_FULL_BYTES = 256 * 2**20


def is_nearly_full() -> bool:
    folder = settings.LOCAL_DATABASE_FOLDER
    return bool(folder and folder.exists() and shutil.disk_usage(folder).free < _NEARLY_FULL_BYTES)
