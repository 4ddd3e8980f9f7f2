"""Pending messages go with their conversation and their user."""

from sqlalchemy import func, select

from daykeeper.domain.conversation.conversations import purge_deleted
from daykeeper.domain.conversation.pending import pending_messages

UNCLEAR = "paid 12 or 15 for grommets"


def kept(person):
    with person.keeper.database.transaction() as connection:
        return connection.scalar(select(func.count()).where(pending_messages.c.user_id == person.id))


def test_a_deleted_conversation_hides_its_pending_messages_and_takes_them_when_undo_lapses(ann, clock):
    ann.say(UNCLEAR)
    ann.say("paid 7 or 8 for sprockets", thread="other")
    ann.do("conversation_delete", conversation="1")
    assert [each["text"] for each in ann.do("pending_list")] == ["paid 7 or 8 for sprockets"]
    ann.do("undo", restore=True)
    assert len(ann.do("pending_list")) == 2
    ann.do("conversation_delete", conversation="1")
    clock.advance(days=8)
    with ann.keeper.database.transaction() as connection:
        purge_deleted(connection, clock())
    assert (kept(ann), len(ann.do("pending_list"))) == (1, 1)


def test_a_deleted_user_takes_their_pending_messages_and_no_others(ann, bob):
    for person in (ann, bob):
        person.say(UNCLEAR)
    ann.keeper.delete_user(ann.id)
    assert (kept(ann), kept(bob)) == (0, 1)
