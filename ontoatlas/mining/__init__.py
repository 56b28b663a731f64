"""The analyses: the model in, tables out."""
