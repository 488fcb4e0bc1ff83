"""Models in, pictures out.

A picture is plain plotly dicts, since a drag draws it a hundred times and ``go.Figure`` validates
every property. ``theme`` has the colours and text, ``marks`` the traces, ``layouts`` the axes and
``pairs`` the pair grid. ``plotly.graph_objects.Figure(picture.data)`` shows one in a notebook.
"""

from gaussian.figures.picture import Handle, Layout, Picture, Trace

__all__ = ["Handle", "Layout", "Picture", "Trace"]
