"""Who may come in: passwords, sessions, tokens, links and invitations. None of it is journalled or exported."""
