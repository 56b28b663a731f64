import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from ontoatlas import Atlas
from tests.services import skip_or_fail
from tests.web.crawler import create_client, write_markup_ontologies

DISABLED_FEATURES = (
    # The option replaces Playwright's, so these repeat its list.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,"
    "SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning,"
    "AvoidCorsURLLoaderRestartOnRedirect,TcpPortRandomizationWin,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,"
    # These start extra renderers for each window or navigation: a third of the CPU time.
    "InitialWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup,"
    "RenderDocument,SpareRendererForSitePerProcess"
)
CHROMIUM_ARGUMENTS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking"),
    *("--disable-site-isolation-trials", f"--disable-features={DISABLED_FEATURES}"),
]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    names = ["chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        skip_or_fail("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_ARGUMENTS)


@pytest.fixture(scope="session")
def example_atlas(examples, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("explored") / "atlas") as atlas:
        atlas.build(examples)
        yield atlas


@pytest.fixture(scope="session")
def hostile_atlas(tmp_path_factory):
    directory = tmp_path_factory.mktemp("hostile")
    with Atlas(directory / "atlas") as atlas:
        atlas.build(write_markup_ontologies(directory))
        yield atlas


@pytest.fixture(scope="session")
def explorer(example_atlas):
    with create_client(example_atlas) as client:
        yield client
