"""The pages. Each is a function from an atlas and its URL's parameters to a `View`."""

from importlib import import_module
from pkgutil import iter_modules

from ontoatlas.web.view import Page

PAGES: dict[str, Page] = {
    page.name: page
    for module in iter_modules(__path__, f"{__name__}.")
    for page in vars(import_module(module.name)).values()
    if isinstance(page, Page)
}
