"""Recall in Chinese with no word in common: `uv run python benchmarks/recall_chinese.py [MODEL]`.

One user is told every fact in recall_chinese.toml, a day apart. Each question is then put to `memory_search`, and asked
in a new chat with no language model. It downloads the embedding model.
"""

import sys
import tomllib
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from daykeeper import Daykeeper
from daykeeper.adapters.embedders import USUAL_MODEL
from daykeeper.language.keywords import keywords
from daykeeper.language.wording import Localizer

CASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def measure(home: str, user: str, embedding_model: str | None) -> Counter[str]:
    now, counts = datetime(2027, 1, 1, tzinfo=UTC), Counter[str]()
    sure = Localizer("zh", now).say("memory.found")
    with Daykeeper(home=home, database_url=None, embedding_model=embedding_model, clock=lambda: now) as keeper:

        def ask(question: str) -> str:
            message, thread = {"messages": [("user", question)]}, {"configurable": {"thread_id": user + question}}
            return keeper.graph.invoke(message, thread, context={"user_id": user})["messages"][-1].content  # pyright: ignore[reportArgumentType]

        for fact in CASES["questions"].values():
            now += timedelta(days=1)
            keeper.call(user, "memory_save", content=fact)
        for question, fact in CASES["questions"].items():
            found = [each["content"] for each in keeper.call(user, "memory_search", query=question).data]
            reply = ask(question)
            counts["first"] += fact in found[:1]
            counts["among the first five"] += fact in found
            counts["in the chat's reply"] += fact in reply
            counts["another fact given as the answer"] += sure in reply and fact not in reply
        counts["unanswerable, yet answered"] = sum(sure in ask(question) for question in CASES["unanswerable"])
    return counts


def main() -> None:
    if shared := [each for each, fact in CASES["questions"].items() if set(keywords(each)) & set(keywords(fact))]:
        sys.exit(f"These share a word with their facts: {shared}")
    print(f"{len(CASES['questions'])} questions, and {len(CASES['unanswerable'])} with no answer")
    with TemporaryDirectory() as home:
        for user, model in (("keywords", None), ("meaning", sys.argv[1] if sys.argv[1:] else USUAL_MODEL)):
            print(user, dict(measure(home, user, model)), flush=True)


if __name__ == "__main__":
    main()
