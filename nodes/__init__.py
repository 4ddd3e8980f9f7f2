"""The graph's state, and what each node does: route, plan, act and reply."""
