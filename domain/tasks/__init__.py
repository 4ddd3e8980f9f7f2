"""Background tasks: calls that go on after the reply, with the steps that they have taken."""
