from contextlib import contextmanager
from unittest.mock import patch

import psycopg


@contextmanager
def noted_statements():
    """What this process asks of Daykeeper's own tables meanwhile. Checkpoints, locks and pings are left out."""
    noted, execute = [], psycopg.Cursor.execute

    def noting(cursor, query, *arguments, **options):
        if "daykeeper." in str(query):
            noted.append(str(query))
        return execute(cursor, query, *arguments, **options)

    with patch.object(psycopg.Cursor, "execute", noting):
        yield noted
