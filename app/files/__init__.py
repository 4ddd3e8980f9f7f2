"""Files that users hand over: recognising each one's format, and reading it for the tool that imports it."""
