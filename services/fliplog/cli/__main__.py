"""`python -m fliplog.cli`."""

from fliplog.cli.main import main

if __name__ == "__main__":
    main()
