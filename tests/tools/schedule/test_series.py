"""A series stays as it was arranged. It is 10:00 on Wednesday 9 June 2027, in Shanghai."""

import random
from dataclasses import dataclass, field, replace

import pytest

DAYS = range(10, 18)


def agenda(person, start="2027-06-10", end="2027-06-18"):
    return [(each["text"], each["start"][8:16]) for each in person.do("schedule_agenda", start=start, end=end)]


def firing(person):
    times = ((each["text"], at) for each in person.export()["reminders"] for at in each["upcoming"])
    return sorted(((text, at[8:16]) for text, at in times if at < "2027-06-18"), key=lambda each: each[1])


@dataclass(frozen=True)
class Arranged:
    """What a person would have written down about a daily series."""

    name: str = "gym"
    hour: int = 8
    paused: bool = False
    back_on: int = 0
    skipped: frozenset[int] = frozenset()
    moved: dict[int, int] = field(default_factory=dict)

    def days(self):
        return [] if self.paused else [day for day in DAYS if day >= self.back_on and day not in self.skipped]

    def times(self):
        return [(self.name, f"{day}T{self.moved.get(day, self.hour):02}:00") for day in self.days()]


def steps(now, chance):
    """Each thing that can be done next: a tool, its arguments, and the arrangement that should follow."""
    name, hour, back = f"gym {chance.randrange(10**6)}", chance.choice([6, 7, 9]), chance.choice(DAYS[:4])
    yield "schedule_update", {"text": name}, replace(now, name=name)
    yield "schedule_update", {"when": f"every day {hour}am"}, replace(now, hour=hour, paused=False)
    if now.paused or now.back_on:
        yield "schedule_resume", {}, replace(now, paused=False, back_on=0)
    if not now.paused:
        yield "schedule_pause", {}, replace(now, paused=True)
        yield "schedule_pause", {"until": f"2027-06-{back}"}, replace(now, back_on=max(back, now.back_on))
    if now.days():
        day, late = chance.choice(now.days()), chance.randrange(13, 20)
        for each, period in ((day, f"2027-06-{day}"), (now.days()[0], "")):
            moved = {key: value for key, value in now.moved.items() if key != each}
            yield "schedule_skip", {"period": period}, replace(now, skipped=now.skipped | {each}, moved=moved)
        arguments = {"period": f"2027-06-{day}", "when": f"2027-06-{day}T{late}:00"}
        yield from [("schedule_update", arguments, replace(now, moved=now.moved | {day: late}))] * 3
    if visible := sorted(day for day in now.skipped if day >= now.back_on):
        day = chance.choice(visible)
        yield "schedule_unskip", {"period": f"2027-06-{day}"}, replace(now, skipped=now.skipped - {day})


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_changes_leaves_what_a_person_would_have_written_down(ann, tmp_path, seed):
    chance, history = random.Random(seed), [Arranged()]
    ann.do("schedule_insert", text="gym", when="every day 8am")
    for _ in range(30):
        if len(history) > 1 and chance.random() < 0.2:
            step = "undo"
            ann.do("undo")
            history.pop()
        else:
            step = tool, arguments, arranged = chance.choice(list(steps(history[-1], chance)))
            ann.do(tool, match="gym", **arguments)
            history.append(arranged)
        assert agenda(ann) == history[-1].times(), step
        assert firing(ann) == history[-1].times(), step
    copy = ann.moved_to_new_user(tmp_path)
    assert agenda(copy) == history[-1].times()
    copy.do("schedule_delete", match="gym")
    assert copy.export()["reminders"] == []


@pytest.mark.parametrize(
    ("skip", "restore"), [("skip gym on Friday", "unskip Friday"), ("跳过周五的gym", "取消跳过周五的gym")]
)
def test_a_skip_is_restored_in_chat(ann, skip, restore):
    ann.do("schedule_insert", text="gym", when="every day 8am")
    ann.say(skip)
    if ann.awaiting:
        ann.say("yes")
    assert len(agenda(ann)) == 7
    ann.say(restore)
    if ann.awaiting:
        ann.say("yes")
    assert len(agenda(ann)) == 8
    assert ann.call("schedule_unskip", match="gym").code == "reminder.nothing_skipped"


@pytest.mark.parametrize("when", ["11am", "every wednesday 11am"])
def test_a_snoozed_reminder_is_on_the_agenda_where_it_was_put_and_overdue_only_from_then(ann, clock, when):
    ann.do("schedule_insert", text="call", when=when)
    clock.set("2027-06-09T11:05")
    ann.keeper.deliver_due()
    ann.do("schedule_snooze", until="tomorrow 9am")
    assert (agenda(ann, "2027-06-09", "2027-06-11"), ann.do("schedule_overdue")) == ([("call", "10T09:00")], [])
    clock.set("2027-06-10T09:00")
    ann.keeper.deliver_due()
    assert [each["state"] for each in ann.do("schedule_agenda")] == ["overdue"]
    assert len(ann.do("schedule_overdue")) == 1


def test_a_briefing_keeps_its_time_while_it_is_off(ann, tmp_path):
    ann.do("briefing_update", when="6:45")
    assert ann.call("briefing_delete").text.startswith("Turned off:")
    for person in (ann.moved_to_new_user(tmp_path), ann):
        assert person.do("briefing_show") == []
        assert person.call("briefing_update").text == "Turned on: morning briefing · every day at 06:45"
