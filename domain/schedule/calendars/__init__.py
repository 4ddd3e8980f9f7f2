"""iCalendar files, in and out. The libraries are slow to import, so each is loaded where it is first needed."""
