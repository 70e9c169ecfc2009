"""Retake the README's picture of the page, from the example: `python -m scripts.screenshot`."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.servers import running_server
from tests.web.actions import bar, button
from tests.web.browser import chromium

PICTURE = Path(__file__).parents[1] / "docs/images/page.png"


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        running_server(folder, models=folder) as server,
        chromium() as browser,
    ):
        size = {"width": 1184, "height": 900}
        page = browser.new_page(viewport=size, device_scale_factor=1.5, reduced_motion="reduce")
        page.goto(server.url)
        button(page, "Try the example").click()
        bar(page, "Food Services").click()
        page.locator(".lines-total").wait_for()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        page.mouse.move(0, 0)
        picture = Image.open(io.BytesIO(page.screenshot()))
    PICTURE.parent.mkdir(exist_ok=True)
    picture.convert("RGB").quantize(256, dither=Image.Dither.NONE).save(PICTURE, optimize=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size // 1024} kB")


if __name__ == "__main__":
    main()
