"""Getting what is due to its user: into the inbox exactly once, and from there to each destination."""
