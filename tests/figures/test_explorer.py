"""The explorer page, driven in a real Chromium."""

import io
import shutil

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.colors import to_hex
from PIL import Image, ImageColor

from coalg import OrderedCRP
from coalg.cli.main import main
from coalg.figures import explore
from coalg.figures.style import colours, spindle_numbers
from coalg.sampling import continuum_scene, updown_scene

api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on the PATH")
TITLE = "</title><script>throw 1</script> a&b $x_1$ $data"


@pytest.fixture(scope="module")
def browser():
    with api.sync_playwright() as playwright:
        # Without its cache of whole pages, Back loads the page again and refills its controls.
        arguments = ["--disable-back-forward-cache"]
        with playwright.chromium.launch(executable_path=CHROMIUM, args=arguments) as chromium:
            yield chromium


@pytest.fixture
def visit(browser):
    """Open a page. At the end, it must have raised no error and fetched nothing."""
    trouble, pages = [], []

    def open_page(path, width=1200, height=900, touch=False):
        size = {"width": width, "height": height}
        page = browser.new_page(viewport=size, offline=True, has_touch=touch, is_mobile=touch)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def path(scene, tmp_path_factory):
    return explore(scene, tmp_path_factory.mktemp("explorer") / "scene.html")


def caption(scene, level):
    sizes = scene.skewer(level)
    return f"Level {level:g}: {sizes.sum()} customers at {len(sizes)} tables"


def naming(scene, level, place):
    return f"Table {place + 1} from the left: {scene.skewer(level)[place]} customer"


def blocks(page):
    found = page.eval_on_selector_all(
        "#blocks rect", "all => all.map(b => ['width', 'fill'].map(a => b.getAttribute(a)))"
    )
    widths = np.array([float(width) for width, _ in found])
    return widths / widths.sum(), [fill.lower() for _, fill in found]


def spot(page, selector, index=0, across=0.5):
    box = page.locator(selector).nth(index).bounding_box()
    return box["x"] + box["width"] * across, box["y"] + box["height"] / 2


def shows_no_table(page):
    return page.is_hidden("#ring") and page.inner_text("#tip").startswith("Drag in the picture")


def test_users_words_stay_text(visit, scene, tmp_path):
    page = visit(
        explore(scene, tmp_path / "a.html", title=TITLE, parameters={"<i>": TITLE}, description='"><b>')
    )
    assert page.title() == page.inner_text("h1") == TITLE
    assert page.inner_text("#parameters").startswith(f"<i> = {TITLE}; ")
    assert (
        page.inner_text("footer code") == page.get_attribute("meta[name=description]", "content") == '"><b>'
    )


def test_the_page_explains_itself_and_names_its_scene(visit, tmp_path):
    assert (
        main(
            ["explore", "continuum", "--start", "0.1,0.2", "--height", "1/4", "-o", str(tmp_path / "a.html")]
        )
        == 0
    )
    page = visit(tmp_path / "a.html")
    words = page.inner_text("header")
    assert all(word in words for word in ("continuum", "restaurant", "level", "scaffolding", "skewer"))
    assert all(value in words for value in ("alpha = 1/2", "cut-off = 0.00025", "seed = 13"))
    assert page.inner_text("#size-axis .name") == "mass"
    assert "'" not in page.inner_text("footer code")


@pytest.mark.parametrize("seed", ["13", "20"])
def test_the_galton_watson_page_opens_on_several_tables(seed, visit, tmp_path):
    assert main(["explore", "galton-watson", "--seed", seed, "-o", str(tmp_path / "a.html")]) == 0
    assert len(blocks(visit(tmp_path / "a.html"))[1]) > 2


def test_a_reader_slides_drags_hovers_and_plays(visit, path, scene):
    page = visit(path)
    page.fill("#level", "100")
    sizes, tables = scene.skewer(2), scene.alive(2)
    shares, fills = blocks(page)
    assert page.inner_text("#caption") == caption(scene, 2)
    assert np.allclose(shares, sizes / sizes.sum())
    assert fills == [to_hex(colour) for colour in colours(spindle_numbers(scene)[tables])]

    largest = int(sizes.argmax())
    x, y = spot(page, "#cuts line:not(.rim)", largest, 0.3)
    page.mouse.move(x, y)
    tip = page.inner_text("#tip")
    assert tip.startswith(naming(scene, 2, largest))
    assert page.get_attribute("#marker", "fill").lower() == fills[largest]
    page.mouse.move(0, 0)
    assert shows_no_table(page)
    page.mouse.move(*spot(page, "#blocks rect", largest))
    assert page.inner_text("#tip") == tip

    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, 5, steps=3)
    page.mouse.up()
    assert page.inner_text("#caption") == caption(scene, 8)

    page.clock.install()
    page.click("#play")
    page.clock.run_for(400)
    page.click("text=Pause")
    stopped = page.input_value("#level")
    page.clock.run_for(400)
    assert 3 < int(stopped) < 400
    assert (page.input_value("#level"), page.inner_text("#play")) == (stopped, "Play")


def test_the_scales_agree_with_the_bar_and_the_line(visit, path, scene):
    page = visit(path)
    page.fill("#level", "100")
    assert spot(page, "#level-axis .tick:text-is('2')")[1] == pytest.approx(spot(page, "#line")[1], abs=1)
    zero, fifty = (spot(page, f"#size-axis .tick:text-is('{n}')")[0] for n in (0, 50))
    end = spot(page, "#blocks rect", -1, 1)[0]
    assert 50 * (end - zero) / (fifty - zero) == pytest.approx(scene.skewer(2).sum(), abs=0.5)


def test_a_tap_keeps_a_table_and_a_swipe_moves_the_level(visit, path, scene):
    page = visit(path, 390, 844, touch=True)
    page.fill("#level", "100")
    second, first = np.argsort(scene.skewer(2))[-2:].tolist()
    page.touchscreen.tap(*spot(page, "#blocks rect", first))
    assert page.inner_text("#tip").startswith(naming(scene, 2, first))
    x, y = spot(page, "#cuts line:not(.rim)", second, 0.3)
    page.touchscreen.tap(x, y)
    assert page.inner_text("#tip").startswith(naming(scene, 2, second))
    assert page.is_visible("#ring")
    page.tap("#previous")
    assert page.inner_text("#tip").startswith(naming(scene, 2, (second - 1) % len(scene.skewer(2))))

    finger = page.context.new_cdp_session(page)
    for kind, heights in ("touchStart", [y]), ("touchMove", [y - 50]), ("touchMove", [5]), ("touchEnd", []):
        finger.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": h} for h in heights]}
        )
    api.expect(page.locator("#caption")).to_have_text(caption(scene, 8))
    corner = page.locator("#scene").bounding_box()
    page.touchscreen.tap(corner["x"] + 2, corner["y"] + corner["height"] * 0.9)
    assert shows_no_table(page)


def test_the_keyboard_picks_tables_and_moves_the_level_after_a_click(visit, path, scene):
    page = visit(path)
    page.fill("#level", "100")
    for key in "Tab", "Tab", "Tab", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    assert page.inner_text("#tip").startswith(naming(scene, 2, 1))
    page.keyboard.press("Escape")
    assert shows_no_table(page)
    page.mouse.click(*spot(page, "#line"))
    for key in "ArrowRight", "ArrowUp", "ArrowUp", "ArrowLeft":
        page.keyboard.press(key)
    assert page.inner_text("#caption") == caption(scene, 2.04)


def test_the_smallest_table_can_be_found_and_the_rest_is_dimmed(visit, path, scene):
    page = visit(path, 320, 568)
    page.fill("#level", "100")
    smallest = int(scene.skewer(2).argmin())
    for _ in range(smallest + 1):
        page.press("#bar", "ArrowRight")
    assert float(page.locator("#blocks rect").nth(smallest).get_attribute("width")) < 3
    assert page.locator("#marker").bounding_box()["width"] >= 10
    assert page.locator("#ring").bounding_box()["width"] >= 24
    assert spot(page, "#ring") == pytest.approx(spot(page, "#cuts .rim", smallest), abs=1)
    api.expect(page.locator("#scene img")).to_have_css("opacity", "0.3")


def test_back_returns_to_one_level_everywhere(visit, path, scene):
    page = visit(path)
    page.fill("#level", "100")
    line = spot(page, "#line")
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("#level"), page.inner_text("#caption")) == ("100", caption(scene, 2))
    assert spot(page, "#line") == line
    page.mouse.move(*spot(page, "#blocks rect", largest := int(scene.skewer(2).argmax())))
    assert page.inner_text("#tip").startswith(naming(scene, 2, largest))


def test_while_it_plays_the_words_follow_the_block_under_a_still_mouse(visit, path, scene):
    page = visit(path)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.fill("#level", "0")
    x, y = spot(page, "#blocks rect", 0, 0.7625)  # at 30.5 of its 40 customers
    page.mouse.move(x, y)
    page.press("#play", "Enter")
    tables = set()
    for level in range(1, 8):
        page.clock.run_for(50 * 40)
        place = int(np.searchsorted(np.cumsum(scene.skewer(level)), 30.5))
        assert page.inner_text("#tip").startswith(naming(scene, level, place))
        tables.add(scene.alive(level)[place])
    assert len(tables) > 1


@pytest.mark.parametrize(
    ("width", "height", "share"),
    [
        (1920, 1080, 0.65),
        (1280, 600, 0.45),
        (844, 390, 0.45),
        (568, 320, 0.3),
        (390, 844, 0.3),
        (320, 568, 0.4),
    ],
)
def test_the_picture_fits_the_window_keeps_still_and_has_legible_labels(width, height, share, visit, path):
    page = visit(path, width, height, touch=width < 900)
    box = page.locator("#scene").bounding_box()
    assert box["width"] * box["height"] > share * width * height
    assert page.locator("main").bounding_box()["height"] <= height
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    fonts = page.eval_on_selector_all(".tick, .name", "all => all.map(e => getComputedStyle(e).fontSize)")
    assert min(float(font.removesuffix("px")) for font in fonts) >= 12
    for row in "0", "133", "400":
        page.fill("#level", row)
        page.click("#next")
        assert page.locator("#scene").bounding_box() == box
        tip = page.locator("#tip").bounding_box()
        assert tip["y"] + tip["height"] <= page.locator("#bar").bounding_box()["y"]


def test_turning_a_phone_folds_the_explanation_and_moves_the_marks(visit, path):
    page = visit(path, 390, 844, touch=True)
    page.fill("#level", "100")
    assert page.is_visible("#parameters")
    page.set_viewport_size({"width": 844, "height": 390})
    api.expect(page.locator("#parameters")).to_be_hidden()
    page.wait_for_function("Math.abs(byId('line').y1.baseVal.value - 0.75 * scene.clientHeight) < 1")
    assert page.locator("main").bounding_box()["height"] <= 390


def test_the_marks_lie_on_their_spindles_whatever_the_users_settings(visit, scene, tmp_path):
    settings = {"savefig.bbox": "tight", "savefig.pad_inches": 1, "figure.constrained_layout.use": True}
    with rc_context(settings):
        page = visit(explore(scene, tmp_path / "a.html"))
    page.fill("#level", "100")
    largest = int(scene.skewer(2).argmax())
    x, y = spot(page, "#cuts line:not(.rim)", largest, 0.35)
    fill = np.array(ImageColor.getrgb(blocks(page)[1][largest]))
    page.add_style_tag(content="#overlay { display: none }")
    pixel = Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel((x, y))
    assert pixel == pytest.approx(0.82 * fill + 0.18 * 255, abs=6)


def test_masses_and_empty_scenes(visit, tmp_path):
    model = OrderedCRP(alpha="1/2", theta=0)
    page = visit(explore(continuum_scene(model, start=(0.75, 0.25), cutoff=0.01, rng=1), tmp_path / "a.html"))
    page.fill("#level", "0")
    assert page.inner_text("#caption") == "Level 0: mass 1 at 2 tables above the cut-off 0.01"
    assert np.allclose(blocks(page)[0], [0.75, 0.25])
    page = visit(explore(updown_scene(model, height=2), tmp_path / "b.html"))
    page.fill("#level", "200")
    page.click("#next")
    assert page.inner_text("#caption") == "Level 1: 0 customers at 0 tables"
    assert shows_no_table(page)
