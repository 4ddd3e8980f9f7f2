"""Every model call is held to a quota, counted and logged, and the settings can change while Daykeeper runs."""

import asyncio
import json

import pytest
from sqlalchemy import select

from daykeeper.domain.core.refusals import Refusal
from daykeeper.domain.people.models.choice import ModelChoice, save_choice
from daykeeper.domain.people.models.log import model_calls
from daykeeper.domain.people.models.quotas import set_default_quota, set_quota
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import ScriptedModel, calls, fails, says, sends, stalls
from daykeeper.tests.support.statements import noted_statements
from daykeeper.tools.runtime.call import Caller, Context

JOKE = "tell me a joke"


def logged(person):
    with person.keeper.database.transaction() as connection:
        mine = select(model_calls).where(model_calls.c.user_id == person.id).order_by(model_calls.c.id)
        return connection.execute(mine).all()


def change(keeper, setter, *values):
    with keeper.database.transaction() as connection:
        setter(connection, *values)


def routes(domain="conversation", goal="talk"):
    return calls("route", tasks=[{"domain": domain, "goal": goal}])


def write(person, words="hello"):
    caller = Caller(Context(user_id=person.id), person.keeper.clock(), "job-1")
    return person.keeper.models.write(caller, "draft", "Be brief.", words)


def test_the_log_holds_what_the_server_received_and_what_it_answered(eve, model):
    model.script(routes("ledger", "change"), calls("ledger_insert", amount="28", note="午饭"))
    eve.say("午饭 28")
    route, plan = logged(eve)
    sent = [{k: v for k, v in each.items() if not k.startswith("stream")} for each in model.requests]
    assert [route.request, plan.request] == sent
    assert (route.purpose, plan.purpose, route.trace_id) == ("plan", "plan", plan.trace_id)
    assert plan.answer["tool_calls"][0]["arguments"] == {"amount": "28", "note": "午饭"}
    assert eve.state["usage"]["input_tokens"] == route.input_tokens + plan.input_tokens
    assert not plan.estimated


def test_over_quota_everyday_messages_work_and_the_rest_says_why_until_midnight(with_model, model, clock):
    ann = with_model()
    model.respond = lambda request: routes() if "route" in json.dumps(request["tools"]) else says("Knock knock.")
    change(ann.keeper, set_quota, ann.id, 5)
    model.script(says("Hi."))
    write(ann, "a long enough question to use up five tokens")

    assert "today's 5 tokens" in ann.say(JOKE)
    reply = ann.say(f"lunch 28, and {JOKE}")
    assert ann.amounts() == ["28.00"] and "today's 5 tokens" in reply and "Nothing was changed" not in reply
    ann.do("update_user_profile", timezone="Asia/Tokyo")
    with pytest.raises(Refusal, match="over_quota"):
        write(ann)
    assert len(model.requests) == 1

    clock.advance(days=1)
    change(ann.keeper, set_quota, ann.id, 100_000)
    assert ann.say(JOKE) == "Knock knock."


def test_a_users_own_quota_ranks_above_the_default(with_model, model, new_database_url):
    ann = with_model(database_url=new_database_url())
    change(ann.keeper, set_default_quota, 0)
    assert "no tokens" in ann.say(JOKE)
    change(ann.keeper, set_quota, ann.id, None)
    model.script(says("Hi."))
    assert write(ann) == "Hi."


def test_tokens_are_estimated_where_none_are_reported_and_a_refusal_costs_none(eve, model):
    bare = {"choices": [{"message": {"role": "assistant", "content": "你好你好"}, "finish_reason": "stop"}]}
    model.script(sends(json.dumps(bare)), fails(401))
    write(eve, "x" * 400)
    with pytest.raises(Refusal, match="unauthorised"):
        write(eve)
    answered, refused = logged(eve)
    assert (answered.input_tokens, answered.output_tokens, answered.estimated) == (103, 4, True)
    assert (refused.input_tokens, refused.error.partition(":")[0]) == (0, "unauthorised")


def test_a_stopped_call_is_paid_for_and_holds_no_connection_while_it_waits(with_model, model):
    eve = with_model(local_reader=False, pool_size=1)
    model.script(stalls())

    async def stop_midway():
        turn = asyncio.create_task(eve.keeper.graph.ainvoke(**eve.message(JOKE)))
        while not model.requests:
            await asyncio.sleep(0.02)
        assert eve.amounts() == []
        turn.cancel()
        await asyncio.gather(turn, return_exceptions=True)

    asyncio.run(stop_midway())
    [call] = logged(eve)
    assert call.error == "stopped" and call.input_tokens > 0


def test_learning_is_counted_and_waits_for_tomorrows_quota(with_model, model, clock, new_database_url):
    eve = with_model(local_reader=False, database_url=new_database_url())
    model.script(routes(), says("Nice."), calls("remember", lessons=[]))
    eve.say("I have started to learn the cello")
    change(eve.keeper, set_quota, eve.id, 10)
    clock.advance(minutes=10)
    eve.keeper.run_jobs()
    assert [each.purpose for each in logged(eve)] == ["plan", "plan"]
    clock.advance(days=1)
    eve.keeper.run_jobs()
    assert logged(eve)[-1].purpose == "learn" and "cello" in json.dumps(logged(eve)[-1].request)


def test_words_go_with_their_conversation_or_after_a_week_and_figures_stay(with_model, model, clock, new_database_url):
    eve = with_model(local_reader=False, database_url=new_database_url())
    eve.do("memory_learning", on=False)
    model.script(routes(), says("One."), routes(), says("Two."))
    eve.say("a secret", thread="first")
    eve.say("small talk", thread="second")
    eve.do("conversation_delete", conversation="secret")
    assert [each.request is None for each in logged(eve)] == [True, True, False, False]
    clock.advance(days=8)
    eve.keeper.run_jobs()
    assert all(each.request is None and each.answer is None and each.input_tokens for each in logged(eve))


def test_a_secret_address_is_kept_out_of_the_log(eve, model):
    url = "nosuchservice://hunter2@example.org/topic"
    model.script(routes("schedule", "change"), calls("destination_insert", url=url), says("Which service is that?"))
    eve.say(f"send my reminders to {url}")
    assert len(logged(eve)) == 3 and "hunter2" not in json.dumps([(each.request, each.answer) for each in logged(eve)])


def test_every_process_follows_the_saved_settings_without_a_restart(new_keeper, new_database_url, model):
    url = new_database_url()
    console, ann = new_keeper(database_url=url), Person.new(new_keeper(database_url=url))
    model.respond = lambda request: routes() if "route" in json.dumps(request["tools"]) else says("Knock knock.")
    assert "can't chat" in ann.say(JOKE)
    change(console, save_choice, ModelChoice(base_url=model.url, model="chosen"))
    assert (ann.say(JOKE), model.requests[-1]["model"]) == ("Knock knock.", "chosen")
    change(console, save_choice, None)
    assert "can't chat" in ann.say(JOKE)


def test_the_environments_key_goes_only_to_the_environments_address(with_model, model, new_database_url):
    ann, keys = with_model(api_key="sk-environment", database_url=new_database_url()), []

    def noting_the_key(exchange):
        keys.append(exchange.headers["Authorization"])
        says("Hi.")(exchange)

    with ScriptedModel() as elsewhere:
        for server in (model, elsewhere):
            server.script(noting_the_key)
            change(ann.keeper, save_choice, ModelChoice(base_url=server.url, model="chosen"))
            write(ann)
    assert keys == ["Bearer sk-environment", "Bearer none"]


def test_an_everyday_turn_reads_no_model_settings(with_model):
    ann = with_model()
    with noted_statements() as statements:
        ann.say("lunch 28")
    assert statements and not [each for each in statements if "shared_settings" in each or "quotas" in each]
