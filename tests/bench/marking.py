"""A class of 500, from choosing the course site's zip to the table of marks."""

import json
import random
import tempfile
from pathlib import Path

from bench.jobs import downloading, timed
from bench.session import as_csv, running_app, table
from unit.homework.course import Instructor, Student, shared
from unit.homework.test_marking import zipped

STUDENTS = 500
# What the students have, its rows, how it varies, and the model.
CLASSES = [
    ("the same data", 60, "none", "line"),
    ("their own data", 60, "residuals", "line"),
    ("a curve and their own data", 60, "residuals", "exponential"),
    ("their own data", 3000, "residuals", "line"),
    ("their own sample", 3000, "rows", "line"),
    ("a curve and their own data", 3000, "residuals", "exponential"),
]


def class_zip(data, variation, model):
    """Standard questions. Nearly every answer is wrong, which is the slowest to mark."""
    instructor = Instructor(data).do("model", value=model).add().vary(variation)
    ids = [question["id"] for question in instructor.assignment.questions]
    link, draw, files = shared(instructor, base=False), random.Random(data), {}
    for k in range(STUDENTS):
        student = Student(link, f"s{k}")
        answers = {id: str(draw.randrange(300) / 100) for id in ids}
        typed = {"student_name": f"Student {k}", "answers": answers}
        student.state = json.dumps(json.loads(student.state) | typed)
        files[f"Student {k}_{k}_assignsubmission_file_/work.txt"] = student.hand_in()
    return zipped(files)


def measure(seed):
    with running_app() as app, tempfile.TemporaryDirectory() as scratch:
        app.go("marking")
        chosen = Path(scratch) / "class.zip"

        def mark():
            app.root.get_by_label("Open submissions").set_input_files(chosen)
            app.root.locator(f"[data-stat=students][data-value='{STUDENTS}']").wait_for(
                timeout=120_000
            )

        for what, rows, variation, model in CLASSES:
            chosen.write_bytes(class_zip(as_csv(table(seed, rows)), variation, model))
            yield timed(f"Mark {STUDENTS} submissions on {what}, {rows:,} rows", mark, 10)
            for button in ("Download marks", "Download feedback"):
                yield timed(button, lambda button=button: downloading(app, button))
            app.click("New marking")
