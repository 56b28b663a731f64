"""The methods of `Atlas` by area, as its base classes. Each delegates to `api.queries`."""
