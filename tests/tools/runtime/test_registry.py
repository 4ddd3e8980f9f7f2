import json

import pytest

from daykeeper.graph import DOMAINS, tools_of
from daykeeper.language.wording import replies
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import to
from daykeeper.tools import Call, Context, Risk, Toolset, View, tool
from daykeeper.tools.runtime.registry import Registry
from daykeeper.tools.runtime.schema import described

BUILT_IN = tools_of(DOMAINS)
TOOLS = Registry(BUILT_IN).assemble(Context())

PLUGIN = """
from daykeeper.language.wording import replies
from daykeeper.tools import Call, Risk, Toolset, tool

@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Roll a die")
def roll(call: Call) -> int:
    return 4
"""


def test_toolsets_share_only_the_three_tools_that_touch_no_data():
    shared = {name for name, each in TOOLS.items() if sum(each.is_in(domain.name) for domain in DOMAINS) > 1}
    assert shared == {"now_time", "calculator", "ask_user_question"}


@pytest.mark.parametrize("name", TOOLS)
def test_a_tool_has_a_chinese_title_and_a_flat_schema_without_the_user(name):
    assert name in replies("zh")["titles"]
    if TOOLS[name].toolset != Toolset.DIRECT:
        schema = described(TOOLS[name])["function"]["parameters"]
        assert "user_id" not in schema["properties"]
        assert not any(word in json.dumps(schema["properties"]) for word in ("$ref", "anyOf", '"object"'))


def test_an_installed_package_adds_tools_and_a_broken_one_harms_no_other(tmp_path, monkeypatch, caplog):
    (tmp_path / "dice_tools.py").write_text(PLUGIN)
    (info := tmp_path / "dice-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: dice\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[daykeeper.tools]\nbroken = no_such_module\ndice = dice_tools\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert Registry(BUILT_IN).assemble(Context()).keys() - TOOLS.keys() == {"roll"}
    assert "plug-in broken" in caplog.text


def test_a_name_cannot_be_declared_twice():
    @tool(Toolset.LEDGER, risk=Risk.READ, title="Impostor")
    def ledger_insert(call: Call) -> None: ...

    with pytest.raises(ValueError, match="Two tools are named ledger_insert"):
        Registry([*BUILT_IN, ledger_insert])


@pytest.mark.parametrize(("name", "risk"), [("water_plants", Risk.WRITE), ("garden_update", Risk.READ)])
def test_the_reader_goes_by_a_tools_risk_and_not_by_its_name(with_model, model, name, risk):
    """After a change, "never mind" may take it back, so it gets no set reply."""

    def garden(call: Call) -> View:
        """The garden."""
        return View(None, "Watered.")

    ann = with_model(tools=[tool(Toolset.SCHEDULE, risk=risk, title="Garden", name=name)(garden)])
    model.script(to("schedule", "show" if risk == Risk.READ else "change"), calls(name))
    assert ann.say("the geraniums, as usual") == "Watered."
    model.respond = lambda _: says("All right.")
    ann.say("never mind")
    assert (ann.state["usage"]["model_calls"] > 0) == (risk == Risk.WRITE)
