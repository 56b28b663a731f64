import importlib
import os
import pkgutil
from pathlib import Path

import pytest
from hypothesis import settings

import ontoatlas

pytest_plugins = ["tests.neo4j_server"]

# Hypothesis samples constants from the imported modules. Importing them all makes a seeded test's
# cases independent of the test order.
for module in pkgutil.walk_packages(ontoatlas.__path__, "ontoatlas."):
    importlib.import_module(module.name)

# The tests' JVMs are short-lived, and the optimising compiler would use most of their CPU time.
os.environ.setdefault("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The directory of public ontologies; its sibling `expected` has the reference results."""
    directory = os.environ.get("ONTOATLAS_DATA")
    if not directory:
        pytest.skip("needs the public data: set ONTOATLAS_DATA (see docs/development.md)")
    return Path(directory).resolve()


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"
