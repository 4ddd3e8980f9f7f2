"""The one factory of the four subgraphs: plan → tools → plan …, until the task has its result."""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from ..language.reader.reading import Domain
from ..nodes.act import Act
from ..nodes.asking import AskingNode, WaitingNode
from ..nodes.plan import Plan
from ..nodes.services import Services
from ..nodes.state import TaskInput, TaskOutput, TaskState
from ..tools.call import Context
from .branches import Branch


def build_subgraph(domain: Domain, services: Services) -> CompiledStateGraph[TaskState, Context, TaskInput, TaskOutput]:
    builder = StateGraph(TaskState, context_schema=Context, input_schema=TaskInput, output_schema=TaskOutput)
    builder.add_node("plan", AskingNode(Plan(services)))
    builder.add_node("tools", WaitingNode(Act(services)) if domain == "conversation" else Act(services))

    builder.add_edge(START, "plan")
    builder.add_conditional_edges("plan", Branch(_has_result), {True: END, False: "tools"})
    builder.add_conditional_edges("tools", Branch(_has_result), {True: END, False: "plan"})
    return builder.compile(name=domain)


def _has_result(state: TaskState) -> bool:
    return bool(state.get("results"))
