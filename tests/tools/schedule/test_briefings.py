from daykeeper.tests.support.person import NEW_YORK


def texts(person, clock, local, *zone):
    clock.set(local, *zone)
    for _ in range(2):
        person.keeper.deliver_due()
    return person.keeper.inbox(person.id)


def test_there_is_none_until_it_is_asked_for_or_after_it_is_turned_off(ann, clock):
    assert texts(ann, clock, "2027-06-10T08:00") == []
    ann.do("briefing_update")
    ann.do("briefing_delete")
    assert texts(ann, clock, "2027-06-11T08:00") == []


def test_the_morning_briefing_has_the_day_the_list_and_the_budget(ann, clock):
    ann.do("ledger_budget_save", amount="1000")
    ann.do("ledger_insert", amount="250", note="dinner")
    ann.do("schedule_insert", text="dentist", when="tomorrow 3pm")
    ann.do("todo_insert", text="milk")
    ann.do("briefing_update", when="7:30")
    [text] = texts(ann, clock, "2027-06-10T07:30")
    assert text.splitlines()[:3] == ["☀️ Thu, Jun 10", "15:00  dentist", "To do: milk"]
    assert "25% used, CN¥750.00 left" in text


def test_a_digest_compares_with_the_period_before(ann, clock):
    ann.do("ledger_insert", amount="40", note="lunch", when="2027-06-02")
    ann.do("ledger_insert", amount="30", note="taxi")
    ann.do("briefing_update", kind="weekly")
    ann.do("briefing_update", kind="monthly")
    [weekly] = texts(ann, clock, "2027-06-14T09:00")
    assert "Jun 7 – Jun 13\nSpent CN¥30.00 (the week before: CN¥40.00)" in weekly
    assert "June 2027\nSpent CN¥70.00" in texts(ann, clock, "2027-07-01T09:00")[-1]


def test_a_missed_morning_is_not_made_up_for_and_a_briefing_follows_its_user(ann, clock):
    ann.do("briefing_update")
    assert texts(ann, clock, "2027-06-15T06:00") == []
    ann.do("update_user_profile", timezone=NEW_YORK)
    assert texts(ann, clock, "2027-06-15T08:00") == []
    assert len(texts(ann, clock, "2027-06-15T08:00", NEW_YORK)) == 1
