"""A server on loopback that publishes a calendar."""

from daykeeper.tests.support.loopback import Loopback

SECRET = "s3cret-token"


def calendar(name="Team", **events):
    """Each event is named after its keyword, and starts at that hour (UTC) on 10 June 2027."""
    items = (
        f"BEGIN:VEVENT\nUID:{text}\nSUMMARY:{text}\nDTSTART:20270610T{hour:02}0000Z\nEND:VEVENT\n"
        for text, hour in events.items()
    )
    return f"BEGIN:VCALENDAR\nX-WR-CALNAME:{name}\n{''.join(items)}END:VCALENDAR\n".encode()


class CalendarHost(Loopback):
    def __init__(self):
        super().__init__()
        self.address = f"{self.url}/{SECRET}/team.ics"
        self.status, self.content, self.fetches = 200, calendar(standup=1, review=2), 0

    def answer(self, request):
        self.fetches += 1
        return self.status, self.content
