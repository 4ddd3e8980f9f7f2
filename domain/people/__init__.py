"""Users and their profiles, how they sign in, what they spend on models, and all their data as an archive."""
