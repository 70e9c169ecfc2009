import io

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.web.actions import HOSTILE, OFFLINE, button, choose, csv_rows, download, drop, paste

# Strokes, as points in a unit square.
SEVEN = [[(0.28, 0.22), (0.72, 0.22), (0.45, 0.82)]]
FOUR = [[(0.38, 0.18), (0.27, 0.55), (0.75, 0.55)], [(0.63, 0.18), (0.6, 0.85)]]
STAR = [[(0.2, 0.2), (0.8, 0.8)], [(0.8, 0.2), (0.2, 0.8)], [(0.1, 0.5), (0.9, 0.5)]]


def picture(strokes):
    image, output = Image.new("L", (100, 100), 255), io.BytesIO()
    for stroke in strokes:
        ImageDraw.Draw(image).line([(100 * x, 100 * y) for x, y in stroke], fill=0, width=6)
    image.save(output, "png")
    return output.getvalue()


def draw(page, strokes, pointer):
    box = page.locator("canvas:visible").bounding_box()
    send = page.context.new_cdp_session(page).send
    for stroke in strokes:
        points = [
            {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]} for x, y in stroke
        ]
        for point in points:
            first = point is points[0]
            if pointer == "touch":
                kind = "touchStart" if first else "touchMove"
                send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            else:
                held = {**point, "button": "left", "buttons": 1, "pointerType": pointer}
                kind = "mousePressed" if first else "mouseMoved"
                send("Input.dispatchMouseEvent", {**held, "type": kind})
        if pointer == "touch":
            send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            send("Input.dispatchMouseEvent", {**held, "type": "mouseReleased", "buttons": 0})


def outcome(page):
    return page.locator(".outcome:visible h2")


def test_a_mouse_a_pen_a_finger_and_a_camera_give_digits(visit, server, tmp_path):
    page = visit(server.url, "#digits", has_touch=True)
    draw(page, SEVEN, "mouse")
    expect(outcome(page)).to_have_text("Read as 7")
    expect(page.locator(".columns li")).to_have_count(10)
    expect(page.get_by_alt_text("A stored 7")).to_have_count(5)

    button(page, "Next digit").click()
    draw(page, STAR, "pen")
    expect(outcome(page)).to_have_text("Not sure")
    button(page, "Erase").click()
    draw(page, FOUR, "touch")
    expect(outcome(page)).to_have_text("Read as 4")

    rows = csv_rows(download(page, "Download results"))
    assert [(row["label"], row["uncertain"]) for row in rows] == [("7", "false"), ("4", "false")]

    (tmp_path / "photo.png").write_bytes(picture(SEVEN))
    choose(page, "Take a photo", tmp_path / "photo.png")
    expect(outcome(page)).to_have_text("Read as 7")


def test_a_bad_picture_spoils_no_other_and_names_stay_text(visit, server):
    page = visit(server.url, "#digits", expects=[422])
    files = {
        f"{HOSTILE}.png": picture(SEVEN),
        "broken.png": b"not a picture",
        "=1+1, four.png": picture(FOUR),
        "blank.png": picture([]),
    }
    drop(page, files)

    expect(page.locator(".outcome")).to_contain_text(HOSTILE)
    rows = csv_rows(download(page, "Download results"))
    assert [row["label"] for row in rows] == ["7", "", "4", ""]
    assert [bool(row["problem"]) for row in rows] == [False, True, False, False]
    assert rows[2]["file"] == "'=1+1, four.png"

    page.locator("#digits-tool").get_by_label("Only those to check").check()
    expect(page.locator(".tile:visible .fine")).to_have_text(["broken.png", "blank.png"])
    page.get_by_title("broken.png").click()
    expect(page.get_by_role("alert")).to_contain_text("broken.png")
    page.get_by_title("blank.png").click()
    expect(outcome(page)).to_have_text("No digit found")


def test_a_picture_is_no_ledger_but_can_be_read_instead(page):
    drop(page, {"screenshot.png": picture(SEVEN)})
    expect(page.get_by_role("alert")).to_contain_text("This is a picture")
    expect(button(page, "Try the example")).to_be_visible()
    button(page, "Read as handwritten digits").click()
    expect(outcome(page)).to_have_text("Read as 7")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_folder_of_pictures_is_read(page, tmp_path):
    (tmp_path / "more").mkdir()
    for name, strokes in {"2.png": SEVEN, "10.png": FOUR, "more/1.png": SEVEN}.items():
        (tmp_path / name).write_bytes(picture(strokes))
    (tmp_path / ".DS_Store").write_text("")
    (tmp_path / "labels.csv").write_text("file,label\n")
    dragged = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    send = page.context.new_cdp_session(page).send
    for step in ["dragEnter", "dragOver", "dragOver", "drop"]:
        send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": dragged})
    expect(page.locator(".tile b")).to_have_text(["7", "4", "7"])


def test_one_try_reads_all_that_failed_and_each_can_be_removed(visit, server):
    page = visit(server.url, "#digits", expects=[OFFLINE])
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    drop(page, {f"{n}.png": picture(SEVEN) for n in range(20)})
    expect(page.get_by_text("Not read")).to_have_count(20)
    page.context.set_offline(False)
    button(page, "Try again").click()
    expect(page.locator(".tile b")).to_have_text(["7"] * 20)
    button(page, "Remove 13.png").click()
    expect(page.locator(".tile")).to_have_count(19)


def test_a_number_is_read_and_read_again_as_what_it_should_be(visit, server):
    page = visit(server.url, "#numbers")
    button(page, "Draw one for me").click()
    expect(outcome(page)).to_have_text("Read as 42.5")
    expect(page.locator(".marked span")).to_have_count(4)
    (row,) = csv_rows(download(page, "Download results"))
    assert (row["text"], row["uncertain"]) == ("42.5", "false")

    page.get_by_label("At most").fill("10")
    page.keyboard.press("Tab")
    expect(outcome(page)).to_have_text("Not sure")


def test_the_empty_pad_offers_an_example_and_takes_a_pasted_picture(visit, server):
    page = visit(server.url, "#digits")
    button(page, "Draw one for me").press("Enter")
    expect(outcome(page)).to_have_text("Read as 3")
    button(page, "Clear").click()
    expect(button(page, "Draw one for me")).to_be_visible()

    paste(page, {"image.png": picture(STAR)})
    expect(outcome(page)).to_have_text("Not sure")
