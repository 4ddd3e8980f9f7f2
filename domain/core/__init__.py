"""What every domain stands on: the unit of work, the journal behind undo, records, and the executor's tables."""
