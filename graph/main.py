"""The graph, as Studio draws it. Each row of `domains.py` is one subgraph.

START → router ─┬→ ledger ───────┬→ reply → END
          ↑     ├→ schedule ─────┤     │
          │     ├→ memory ───────┤     │
          │     └→ conversation ─┘     │
          └── tasks that were waiting ─┘
"""

from collections.abc import Sequence

from langgraph.graph import END, START, StateGraph

from ..nodes.domain import Domain
from ..nodes.models.asking import AskingNode, WaitingNode
from ..nodes.reply import Reply
from ..nodes.router import Router
from ..nodes.routing.threads import Threads
from ..nodes.services import Services
from ..nodes.state import Input, Output, State
from ..tools.runtime.call import Context
from .guarded import GuardedGraph
from .subgraph import build_subgraph


def build_graph(domains: Sequence[Domain], services: Services, threads: Threads) -> GuardedGraph:
    builder = StateGraph(State, context_schema=Context, input_schema=Input, output_schema=Output)
    names = [domain.name for domain in domains]
    builder.add_node("router", AskingNode(Router(services, domains)), destinations=(*names, "reply"))
    for domain in domains:
        builder.add_node(domain.name, build_subgraph(domain, domains, services))
        builder.add_edge(domain.name, "reply")
    builder.add_node("reply", WaitingNode(Reply(services)), destinations=("router", END))
    builder.add_edge(START, "router")
    return GuardedGraph.around(builder.compile(threads.checkpointer, name="daykeeper"), threads)
