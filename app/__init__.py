"""Ways in and out: the composition root, the command line, workers and the LangGraph server's hooks."""
