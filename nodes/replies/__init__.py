"""From the results of a turn's tasks to the cards of its reply."""
