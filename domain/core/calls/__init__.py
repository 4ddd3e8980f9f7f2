"""What the executor keeps about tool calls: switches, outcomes by key, proposals and the audit log."""
