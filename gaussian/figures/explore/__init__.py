"""The pictures of the Explore page: one variable, a pair, and all of them."""
