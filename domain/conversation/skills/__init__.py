"""Skills in the SKILL.md format. They are rows, so a skill in use has no folder to reach out of."""
