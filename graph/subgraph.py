"""The one factory of the four subgraphs: plan → tools → plan …, until the task has its result."""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from ..language.reader.reading import Domain
from ..nodes.act import Act
from ..nodes.models.asking import AskingNode, WaitingNode
from ..nodes.plan import Plan
from ..nodes.services import Services
from ..nodes.state import TaskInput, TaskOutput, TaskState
from ..tools.runtime.call import Context


def build_subgraph(domain: Domain, services: Services) -> CompiledStateGraph[TaskState, Context, TaskInput, TaskOutput]:
    act = Act(services)
    builder = StateGraph(TaskState, context_schema=Context, input_schema=TaskInput, output_schema=TaskOutput)
    builder.add_node("plan", AskingNode(Plan(services)), destinations=("tools", END))
    builder.add_node("tools", WaitingNode(act) if domain == "conversation" else act, destinations=("plan", END))
    builder.add_edge(START, "plan")
    return builder.compile(name=domain)
