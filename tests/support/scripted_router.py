"""What a scripted router answers."""

from daykeeper.tests.support.scripted_model import calls


def to(domain, goal="change"):
    return split((domain, goal, ""))


def split(*tasks):
    """Each task is its domain, goal and text, and optionally whether it waits."""
    return calls("route", tasks=[dict(zip(("domain", "goal", "text", "waits"), task, strict=False)) for task in tasks])
