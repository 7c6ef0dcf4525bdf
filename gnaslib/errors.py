"""The one error that users are meant to see."""

import click


class GnasError(click.ClickException):
    """A problem that the user can fix. Commands print its message alone and exit with 1."""
