"""What administrators read across all users: logs, traces and figures."""
