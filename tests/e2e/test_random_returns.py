"""Seeded wandering through tabs, reloads, links and mishaps, after which no entry may be lost.

For a longer walk: FITLENS_WALK=400 FITLENS_SEED=7.
"""

import os
import random
import re

from e2e.driver import App
from e2e.examples import as_text
from e2e.sharing import contents_of, link_of, share, text_in
from fitlens_app import routes

STEPS = int(os.environ.get("FITLENS_WALK", 30))
SEED = int(os.environ.get("FITLENS_SEED", 1))
# What the user enters: numbers that occur nowhere else, and the explanations that they open.
ENTRY = re.compile(r"\b7770\d{3}\b|explained\.[\w-]+")
LESSON = [route for route in routes.every_route() if "spread-of-x" in route]


class Walker:
    """Each public method is something that a person does. `entered` is what they must not lose."""

    def __init__(self, app, site):
        self.app, self.site, self.rng = app, site, random.Random(SEED)
        self.entered, self.addresses, self._numbers = set(), [], iter(range(7770000, 7771000))

    def _number(self):
        number = str(next(self._numbers))
        self.entered.add(number)
        return number

    def _table(self):
        return as_text(x=[1, 2, 3], y=[5, 3, self._number()])

    def _workbench(self):
        on_it = "#/workbench" in self.app.page.url
        return self.app if on_it else self.app.go("workbench")

    def _press(self, name):
        """With one click or two. The second may land on whatever takes the button's place."""
        self.app.button(name).click(click_count=self.rng.choice([1, 2]))
        self._close_dialogs()

    def _close_dialogs(self):
        while self.app.settle().root.locator("dialog[open]").count():
            self.app.page.keyboard.press("Escape")

    def _entries(self):
        """Those of the document on screen."""
        link = link_of(self.app)
        return set(ENTRY.findall(str(contents_of(link)))) if "s=" in link else set()

    def _type_a_row(self):
        self.app.root.locator("[data-panel=data] [data-cursor]").press("Control+End")
        keys = self.app.page.keyboard
        keys.press("ArrowDown")
        self.app.root.get_by_role("textbox", name=", new row").first.click()
        for key in [*str(self.rng.randrange(20)), "Tab", *self._number(), "Enter"]:
            keys.press(key)

    def open_a_file(self):
        self._workbench().open_file("data.csv", self._table())

    def paste(self):
        dialog = self._workbench().click("Paste or type").root.get_by_role("dialog")
        dialog.get_by_role("textbox").fill(self._table())
        self._press("Fit these data")

    def type_a_table(self):
        self._workbench().click("Paste or type")
        self._press("Start an empty table")
        self._type_a_row()

    def add_a_row(self):
        self._workbench().panel("Data table")
        self._type_a_row()

    def fail_to_open_a_file(self):
        self._workbench().open_file("bad.csv", self.rng.choice(["x\n1\n2\n", b"\0\1\2", ""]))

    def reset(self):
        self._workbench()
        self._press("Reset")

    def take_a_lesson_to_the_workbench(self):
        route = self.rng.choice(LESSON)
        if self.app.go(route).button("Show the explanation").count():
            self.app.click("Show the explanation")
            self.entered.add(f"explained.{route.split('/')[2]}")
        if self.app.button("Open in the workbench").count():
            self._press("Open in the workbench")
            self.app.root.locator("main.workbench").wait_for()

    def reload(self):
        self.app.reload()

    def use_another_tab(self):
        tabs = self.app.page.context.pages
        if len(tabs) == 1:
            self.app = self.app.new_tab(self.rng.choice([self.app.page.url, self.site]))
            return
        last, self.app = self.app.page, App(tabs[tabs[0] == self.app.page])
        if self.rng.random() < 0.3:
            last.close()

    def follow_a_link(self):
        dialog = share(self._workbench(), self.rng.choice(["Link", "Assignment"]))
        self.addresses.append(text_in(dialog, "Link"))
        self.app.click("Close").open(self.addresses[-1])

    def come_back(self):
        self.app.open(self.rng.choice(self.addresses))
        for name in self.rng.sample(["Start again", "Back to my work"], 1):
            if self.app.button(name).count():
                self._press(name)

    def delete_a_document(self):
        if not (count := len(self.app.recent_names())):
            return
        place = self.rng.randrange(count)
        self.entered -= self._entries_of(place)
        self.app.recent_work().nth(place).get_by_role("button", name="Delete").click()
        self.app.click("Yes, delete")

    def _entries_of(self, place):
        self.app.recent_work().nth(place).get_by_role("button").first.click()
        self.app.settle()
        return self._entries()

    def _reachable(self):
        return set().union(*map(self._entries_of, range(len(self.app.recent_names()))))


def test_all_that_was_entered_and_not_deleted_can_still_be_reached(workbench, site):
    walker = Walker(workbench, site)
    moves = [name for name in vars(Walker) if not name.startswith("_")] + ["add_a_row"] * 2
    # Every move is made once before any is made again.
    rounds = (walker.rng.sample(moves, len(moves)) for _ in range(STEPS // len(moves)))
    walk = [name for one_round in rounds for name in one_round]
    for name in walk:
        walker.addresses.append(walker.app.page.url)
        getattr(walker, name)()
        walker._close_dialogs()

    tabs = walker.app.page.context.pages
    walker.app = walker.app.new_tab(site)
    for tab in tabs:
        tab.close()
    assert walker.entered
    assert walker.entered - walker._reachable() == set(), walk
