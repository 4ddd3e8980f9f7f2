"""`python -m daykeeper` is the `daykeeper` command."""

from .app.cli import main

if __name__ == "__main__":
    main()
