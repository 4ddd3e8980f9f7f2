"""A morning agenda and spending digests, for users who ask for them. No model has a part in one."""
