"""The templates of pages and reports."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from antiphon.resources import TEMPLATES

templates = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
