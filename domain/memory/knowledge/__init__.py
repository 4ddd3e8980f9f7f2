"""Knowledge bases: named collections of the user's documents, cut into passages to search."""
