"""Which kind of LangGraph server this is, and so where the data goes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import ValidationError
from pydantic_settings import SettingsError

from ...settings import Settings, faults_in
from ..keeper import Daykeeper
from ..people.tokens import Misconfigured

DEV_FOLDER = Path(".langgraph_api")


@dataclass(frozen=True)
class Hosting:
    is_dev: bool
    """`langgraph dev`. Anything else is a deployment."""
    url: str = ""
    """Where `langgraph dev` says it can be reached, which --host and --tunnel change."""
    origins: tuple[str, ...] = ()
    """The web pages that langgraph.json lets call the server."""
    database_uri: str | None = field(default=None, repr=False)
    is_aegra: bool = False

    @classmethod
    def of(cls, environment: Mapping[str, str]) -> Self:
        """From the variables that the server sets."""
        cors = json.loads(environment.get("LANGGRAPH_HTTP") or "{}").get("cors") or {}
        return cls(
            is_dev=environment.get("LANGSMITH_LANGGRAPH_API_VARIANT") == "local_dev",
            url=environment.get("LANGGRAPH_API_URL", ""),
            origins=tuple(cors.get("allow_origins", ())),
            database_uri=environment.get("DATABASE_URI") or environment.get("POSTGRES_URI"),
        )

    @classmethod
    def of_aegra(cls, environment: Mapping[str, str]) -> Self:
        return cls(is_dev=False, database_uri=environment.get("DATABASE_URL"), is_aegra=True)

    def close_dev_folder(self) -> None:
        """`langgraph dev` saves its threads there, replies and all, in files that anybody could read."""
        if self.is_dev:
            DEV_FOLDER.mkdir(mode=0o700, exist_ok=True)
            DEV_FOLDER.chmod(0o700)

    def keeper(self) -> Daykeeper:
        """A deployment gets no private cluster: that would be one per replica, and lost with its container."""
        if _settings().database_url or self.is_dev:
            return Daykeeper()
        if not self.database_uri:
            raise Misconfigured(
                "A deployed Daykeeper needs a Postgres server. Set DAYKEEPER_DATABASE_URL, or the platform's own "
                "DATABASE_URI or POSTGRES_URI, or Aegra's DATABASE_URL. Only `langgraph dev` may use the private "
                "cluster."
            )
        return Daykeeper(database_url=self.database_uri)


def _settings() -> Settings:
    try:
        return Settings()
    except (ValidationError, SettingsError) as error:
        raise Misconfigured(faults_in(error)) from None
