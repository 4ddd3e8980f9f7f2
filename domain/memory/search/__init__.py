"""Finding texts by their words and their meaning. Memories and knowledge bases share it."""
