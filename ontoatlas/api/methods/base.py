"""The state that every group of `Atlas` methods shares."""

import os

from ontoatlas.api.guard.limits import Sandbox
from ontoatlas.api.reading.reader import Reader

type PathLike = str | os.PathLike[str]


class AtlasState:
    _reader: Reader
    _cypher_sandbox: Sandbox
    _sparql_sandbox: Sandbox
