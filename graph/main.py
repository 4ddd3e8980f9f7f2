"""The graph, as Studio draws it.

START → router ─┬→ ledger ───────┬→ reply → END
          ↑     ├→ schedule ─────┤     │
          │     ├→ memory ───────┤     │
          │     └→ conversation ─┘     │
          └── tasks that were waiting ─┘
"""

from typing import get_args

from langgraph.graph import END, START, StateGraph

from ..language.reader.reading import Domain
from ..nodes.models.asking import AskingNode
from ..nodes.reply import Reply
from ..nodes.router import Router
from ..nodes.routing.threads import Threads
from ..nodes.services import Services
from ..nodes.state import Input, Output, State
from ..tools.runtime.call import Context
from .guarded import GuardedGraph
from .subgraph import build_subgraph

DOMAINS: tuple[Domain, ...] = get_args(Domain)


def build_graph(services: Services, threads: Threads) -> GuardedGraph:
    builder = StateGraph(State, context_schema=Context, input_schema=Input, output_schema=Output)
    builder.add_node("router", AskingNode(Router(services)), destinations=(*DOMAINS, "reply"))
    for domain in DOMAINS:
        builder.add_node(domain, build_subgraph(domain, services))
        builder.add_edge(domain, "reply")
    builder.add_node("reply", Reply(services), destinations=("router", END))
    builder.add_edge(START, "router")
    return GuardedGraph.around(builder.compile(threads.checkpointer, name="daykeeper"), threads)
