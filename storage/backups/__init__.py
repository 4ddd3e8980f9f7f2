"""A backup is a zip file: a manifest, and each table's rows as Postgres's COPY writes them.

It holds no DDL, since the migrations make the tables. So it needs no `pg_dump`, and moves between any two major
versions of Postgres, in either direction.
"""

from .reading import Backup, restore
from .writing import back_up

__all__ = ["Backup", "back_up", "restore"]
