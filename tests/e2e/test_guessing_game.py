"""Play guess-the-correlation to its end."""

import pytest
from playwright.sync_api import expect

from e2e.driver import App


def test_a_cautious_player_is_shown_their_bias(new_page, site):
    app = App(new_page()).open(f"{site}#/lessons/correlation/game")
    page, truths = app.page, []
    slider = page.get_by_label("Your guess", exact=True)

    slider.fill("0.4")
    app.click("Check my guess")
    first = app.stat("r")
    assert app.stat("miss") == pytest.approx(abs(0.4 - first))
    app.click("Undo")
    assert (app.stat("r"), app.stat("miss")) == (None, None)

    # The focus passes to the button that is not idle, so Enter alone plays on, guessing zero.
    slider.fill("0")
    app.button("Check my guess").focus()
    for number in range(1, 11):
        expect(app.button("Check my guess")).to_be_focused()
        assert (app.stat("round"), app.stat("r")) == (number, None)
        expect(slider).to_have_value("0")
        page.keyboard.press("Enter")
        expect(app.button("Next plot" if number < 10 else "Play again")).to_be_focused()
        truths.append(app.stat("r"))
        if number < 10:
            page.keyboard.press("Enter")

    size = sum(map(abs, truths)) / 10
    assert truths[0] == first
    app.expect_stats(miss=size, bias=-size)
    expect(page.get_by_text(f"weaker than they are, by {size:.2f}")).to_be_visible()

    app.button("Play again").dblclick()
    assert (app.stat("round"), app.stat("bias")) == (1, None)
    app.button("Check my guess").dblclick(delay=100)
    assert app.stat("round") == 1 and app.stat("r") not in (first, None)
    app.button("Next plot").dblclick(delay=100)
    assert (app.stat("round"), app.stat("r")) == (2, None)
