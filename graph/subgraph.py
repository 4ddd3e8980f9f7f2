"""A domain's subgraph: plan → tools → plan …, until the task has its result."""

from collections.abc import Sequence

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from ..nodes.act import Act
from ..nodes.domain import BoundToolset, Domain
from ..nodes.models.asking import AskingNode, WaitingNode
from ..nodes.plan import Plan
from ..nodes.services import Services
from ..nodes.state import TaskInput, TaskOutput, TaskState
from ..tools.runtime.call import Context


def build_subgraph(
    domain: Domain, domains: Sequence[Domain], services: Services
) -> CompiledStateGraph[TaskState, Context, TaskInput, TaskOutput]:
    tools = BoundToolset(domain.name, services.executor)
    plan = Plan(services, tools, domain, domains)  # Takes the reader's calls, or asks a model with `tools`.
    act = Act(services, tools, domains)  # Checks each call, and has the executor run it and store what it changes.

    builder = StateGraph(TaskState, context_schema=Context, input_schema=TaskInput, output_schema=TaskOutput)
    builder.add_node("plan", AskingNode(plan), destinations=("tools", END))
    builder.add_node("tools", WaitingNode(act), destinations=("plan", END))
    builder.add_edge(START, "plan")
    return builder.compile(name=domain.name)
