"""Chat apps: whose chat is whose, and the messages on their way in and out."""
