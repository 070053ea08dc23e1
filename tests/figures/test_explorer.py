"""The explorer page, driven in a real Chromium."""

import shutil

import numpy as np
import pytest
from matplotlib.colors import to_hex

from coalg.figures import explore
from coalg.figures.style import colours, spindle_numbers
from coalg.models.ordered_restaurant import OrderedCRP
from coalg.sampling import continuum_scene, updown_scene

api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on the PATH")
TITLE = "</title><script>throw 1</script> a&b $x_1$ $data"


@pytest.fixture
def visit(tmp_path):
    """Open a scene's page. At the end, it must have raised no error and fetched nothing."""
    trouble = []
    with api.sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 900}, offline=True)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

        def open_page(scene, **words):
            page.goto(explore(scene, tmp_path / "scene.html", **words).as_uri())
            return page

        yield open_page
    assert trouble == []


def caption(scene, level):
    sizes = scene.skewer(level)
    return f"Level {level:g}: {sizes.sum()} customers at {len(sizes)} tables"


def blocks(page):
    found = page.eval_on_selector_all(
        "#skewer rect", "all => all.map(b => ['width', 'fill'].map(a => b.getAttribute(a)))"
    )
    widths = np.array([float(width) for width, _ in found])
    return widths / widths.sum(), [fill.lower() for _, fill in found]


def test_a_reader_slides_drags_hovers_and_plays(visit, scene):
    page = visit(scene, title=TITLE, description='"><b>')
    assert page.title() == page.inner_text("h1") == TITLE
    assert (
        page.inner_text("footer code") == page.get_attribute("meta[name=description]", "content") == '"><b>'
    )
    assert page.inner_text("#caption") == caption(scene, 4)

    page.fill("#level", "100")
    sizes, tables = scene.skewer(2), scene.alive(2)
    shares, fills = blocks(page)
    assert page.inner_text("#caption") == caption(scene, 2)
    assert np.allclose(shares, sizes / sizes.sum())
    assert fills == [to_hex(colour) for colour in colours(spindle_numbers(scene)[tables])]

    largest = int(sizes.argmax())
    cut = page.locator("#cuts line:not(.rim)").nth(largest).bounding_box()
    x, y = cut["x"] + cut["width"] * 0.3, cut["y"] + cut["height"] / 2
    page.mouse.move(x, y)
    tip = page.inner_text("#tip")
    assert tip.startswith(f"Table {tables[largest]}\n")
    assert tip.endswith(f"{sizes[largest]} customers at level 2")
    assert page.get_attribute("#skewer .picked", "fill").lower() == fills[largest]
    page.mouse.move(0, 0)
    assert page.is_hidden("#tip")
    page.locator("#skewer rect").nth(largest).hover()
    assert page.inner_text("#tip") == tip

    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, 5, steps=3)
    page.mouse.up()
    assert page.inner_text("#caption") == caption(scene, 8)

    page.click("#play")
    page.wait_for_function("slider.valueAsNumber > 3 && slider.valueAsNumber < 400")
    page.click("text=Pause")
    stopped = page.input_value("#level")
    page.wait_for_timeout(150)
    assert (page.input_value("#level"), page.inner_text("#play")) == (stopped, "Play")


def test_masses_and_empty_scenes(visit):
    model = OrderedCRP(alpha="1/2", theta=0)
    page = visit(continuum_scene(model, start=(0.75, 0.25), cutoff=0.01, rng=1))
    page.fill("#level", "0")
    assert page.inner_text("#caption") == "Level 0: mass 1 at 2 tables"
    assert np.allclose(blocks(page)[0], [0.75, 0.25])
    assert visit(updown_scene(model, height=2)).inner_text("#caption") == "Level 1: 0 customers at 0 tables"
