"""Importing facts. No subgraph has this tool: files come from `Daykeeper.import_file`."""

from ...domain.memory import triples
from ...domain.search.meaning import embed_later
from ..call import Call
from ..declaration import Risk, Toolset, tool
from ..views import View


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Import facts", tags=("import", "memory"), timeout=600)
def import_triples(call: Call, file: triples.TripleFile) -> View:
    """Add the subject-relation-object facts that the user does not have yet."""
    done = triples.import_triples(call.unit, file)
    if call.outside.meaning:
        embed_later(call.unit)
    counts = {name: count for name, count in vars(done).items() if count or name == "added"}
    return View(
        done, call.voice.say("format.space").join(call.voice.say(f"triples.{n}", count=c) for n, c in counts.items())
    )
