"""Work the data table through the engine, as its part of the page does."""

import json

from fitlens_app import engine
from unit.workbench.user import User, decoded


class TableUser(User):
    def ask(self, id, **details):
        query = json.dumps({"id": id, **details})
        return decoded(*engine.ask("workbench", self.state, query))["answer"]

    def page(self, held=()):
        return self.ask("grid", row=0, rows=1000, column=0, columns=100, held=held)

    @property
    def names(self):
        return [column["name"] for column in self.page()["columns"]]

    def position(self, name):
        return next(one["index"] for one in self.page()["columns"] if one["name"] == name)

    def texts(self, name, held=()):
        key = str(self.position(name))
        return [row["cells"][key] for row in self.page(held)["rows"]]

    def type(self, row, name, text):
        return self.do("rows", type="type", index=row, column=self.position(name), text=text)

    def paste(self, place, name, text):
        return self.do("paste", place=place, column=self.position(name), text=text, held=[])

    def transform(self, name, transform):
        return self.do("column", type="transform", column=self.position(name), transform=transform)

    def compute(self, name, formula):
        return self.do("column", type="compute", name=name, formula=formula)

    def keep(self, **filter):
        if "column" in filter:
            filter["column"] = self.position(filter["column"])
        return self.do("filter", place=len(self.page()["filters"]), **filter)

    def plot(self, x, y):
        return self.set("X variable", x).set("Y variable", y)

    @property
    def points(self):
        return next(mark for mark in self.marks("points") if mark.get("id") == "rows")
