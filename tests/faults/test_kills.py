"""kill -9 at chosen points of a turn and of an import. The client then asks the other server."""

import httpx
import pytest

from daykeeper.tests.faults.processes import Process, acknowledged
from daykeeper.tests.support.locked import stopped_at
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import to

pytestmark = pytest.mark.processes

ROWS = 300
STATEMENT = "Date,Description,Amount\n" + "".join(f"2026-06-01,SHOP {n},-{n}.00\n" for n in range(1, ROWS + 1))


@pytest.fixture(scope="module")
def survivor(postgres, keeper):
    with Process("serve", **postgres.settings) as process:
        yield process


@pytest.mark.parametrize(
    ("point", "at_commit", "written"),
    [
        pytest.param(("INSERT", "entries"), False, [], id="before the write is committed"),
        pytest.param(("INSERT", "entries"), True, ["28.00"], id="as it is committed"),
        pytest.param(("UPDATE", "turns", "NEW.reply IS NOT NULL"), False, ["28.00"], id="after it"),
    ],
)
def test_a_killed_turn_is_written_once(postgres, survivor, start, meanwhile, ann, point, at_commit, written):
    victim = start("serve")
    with stopped_at(postgres.url, *point, at_commit=at_commit) as reached:
        first = meanwhile(victim.send, ann, "lunch 28", "m1")
        reached()
        victim.kill()
    assert isinstance(first.exception(), httpx.TransportError)
    assert ann.amounts() == written

    reply = survivor.say(ann, "lunch 28", "m1")
    assert (reply[:11], ann.amounts()) == ("Recorded #1", ["28.00"])
    assert survivor.say(ann, "lunch 28", "m1") == reply
    survivor.say(ann, "undo", "m2")
    assert ann.amounts() == []


def test_a_turn_killed_between_a_models_steps_goes_on_from_its_plan(postgres, start, meanwhile, ann, model):
    victim, other = (start("serve", base_url=model.url, model="scripted", local_reader=False) for _ in range(2))
    tea, cake = (calls("ledger_insert", amount=amount, note=note) for note, amount in (("tea", "12"), ("cake", "30")))
    model.script(to("ledger"), tea, cake)
    with stopped_at(postgres.url, "INSERT", "steps", "NEW.number = 1") as reached:
        meanwhile(victim.send, ann, "tea 12 and cake 30", "m1")
        reached()
        victim.kill()
    assert ann.amounts() == ["12.00"]

    model.script(cake, says("Done."))
    assert other.say(ann, "tea 12 and cake 30", "m1").count("Recorded") == 2
    assert ann.amounts() == ["12.00", "30.00"]


@pytest.mark.parametrize("at_commit", [False, True], ids=["half way", "as it is committed"])
def test_a_killed_import_is_whole_or_absent_and_its_retry_is_whole(
    postgres, survivor, start, meanwhile, ann, at_commit
):
    def upload(server):
        return server.post(ann, "/imports", "file-1", params={"name": "bank.csv"}, content=STATEMENT)

    victim = start("serve")
    with stopped_at(postgres.url, "INSERT", "entries", f"NEW.amount = {ROWS // 2}", at_commit=at_commit) as reached:
        first = meanwhile(upload, victim)
        reached()
        victim.kill()
    assert isinstance(first.exception(), httpx.TransportError)
    assert len(ann.amounts()) == ROWS * at_commit

    assert f"{ROWS} " in acknowledged(lambda: upload(survivor))["receipt"]
    assert sorted(map(float, ann.amounts())) == list(range(1, ROWS + 1))
