from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def tenant(ann):
    ann.do("ledger_recurring_insert", amount=3000, note="rent", when="monthly on the 31st")
    yield ann
    ann.call("ledger_recurring_delete")  # Later tests share the database, and move their own clocks.


def days(person):
    return [entry["date"] for entry in person.export()["ledger"] if entry["note"] == "rent"]


def test_it_posts_as_the_users_day_begins(tenant, clock):
    for moment, posted in (("2027-06-29T23:59", []), ("2027-06-30T00:00", ["2027-06-30"])):
        clock.set(moment)
        tenant.keeper.run_jobs()
        assert days(tenant) == posted


def test_downtime_is_made_up_once_however_many_try(tenant, new_keeper, clock):
    clock.set("2027-09-02T08:00")
    keepers = [tenant.keeper, new_keeper(), new_keeper()]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda keeper: keeper.deliver_due(), keepers * 2))
    assert days(tenant) == ["2027-06-30", "2027-07-31", "2027-08-31"]


def test_undo_still_means_the_users_own_last_change(tenant, clock):
    clock.set("2027-06-29T20:00")
    tenant.do("ledger_insert", amount=5, note="tea")
    clock.set("2027-06-30T08:00")
    tenant.keeper.deliver_due()
    tenant.do("undo")
    assert tenant.amounts() == ["3000.00"]


def test_undoing_a_change_to_the_rule_does_not_post_a_day_again(tenant, clock):
    clock.set("2027-06-29T20:00")
    tenant.do("ledger_recurring_update", amount=3200)
    clock.set("2027-06-30T08:00")
    tenant.keeper.deliver_due()
    tenant.do("undo")
    clock.advance(hours=1)
    tenant.keeper.deliver_due()
    assert tenant.amounts() == ["3200.00"]
    assert tenant.do("ledger_recurring_list")[0]["next_date"] == "2027-07-31"


def test_a_deleted_entry_stays_deleted(tenant, clock):
    clock.set("2027-06-30T08:00")
    tenant.keeper.deliver_due()
    tenant.do("ledger_delete", match="rent")
    clock.advance(hours=1)
    tenant.keeper.deliver_due()
    assert days(tenant) == []


@pytest.mark.parametrize("when", ["every 5 minutes", "tomorrow", "purple"])
def test_what_is_no_repetition_of_days_is_refused(ann, when):
    assert ann.call("ledger_recurring_insert", amount=5, when=when).code == "recurring.unreadable"


@pytest.mark.parametrize(
    ("tool", "change"), [("update", {"when": "monthly on the 15th"}), ("update", {"amount": 3200}), ("delete", {})]
)
def test_a_change_leaves_a_day_that_no_worker_has_posted_as_it_was(tenant, clock, tool, change):
    clock.set("2027-07-02T08:00")
    tenant.do(f"ledger_recurring_{tool}", **change)
    tenant.keeper.deliver_due()
    assert (days(tenant), tenant.amounts()) == (["2027-06-30"], ["3000.00"])
