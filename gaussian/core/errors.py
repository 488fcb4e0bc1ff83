"""The one error that users meet."""


class GaussianError(ValueError):
    """Input that cannot give an answer. The message names the cause and the way out."""
