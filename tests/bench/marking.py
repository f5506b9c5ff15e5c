"""A class of 500, from choosing the course site's zip to the table of marks."""

import json
import random

from bench.jobs import downloading, timed
from bench.session import as_csv, running_app, table
from unit.homework.course import Instructor, Student, shared
from unit.homework.test_marking import zipped

STUDENTS = 500


def class_zip(seed, variation, model="line"):
    """Standard questions on 60 rows. Nearly every answer is wrong, which is the slowest to mark."""
    instructor = Instructor(as_csv(table(seed, 60))).do("model", value=model).add().vary(variation)
    ids = [question["id"] for question in instructor.assignment.questions]
    link, draw, files = shared(instructor, base=False), random.Random(seed), {}
    for k in range(STUDENTS):
        student = Student(link, f"s{k}")
        answers = {id: str(draw.randrange(300) / 100) for id in ids}
        typed = {"student_name": f"Student {k}", "answers": answers}
        student.state = json.dumps(json.loads(student.state) | typed)
        files[f"Student {k}_{k}_assignsubmission_file_/work.txt"] = student.hand_in()
    return {"name": "class.zip", "mimeType": "application/zip", "buffer": zipped(files)}


def measure(seed):
    classes = {"the same": class_zip(seed, "none"), "their own": class_zip(seed, "residuals")}
    classes["a curve and their own"] = class_zip(seed, "residuals", "exponential")
    with running_app() as app:
        app.go("marking")
        for data, chosen in classes.items():

            def mark(chosen=chosen):
                app.root.get_by_label("Open submissions").set_input_files(chosen)
                app.root.locator(f"[data-stat=students][data-value='{STUDENTS}']").wait_for(
                    timeout=120_000
                )

            yield timed(f"Mark {STUDENTS} submissions on {data} data", mark, 10)
            for button in ("Download marks", "Download feedback"):
                yield timed(button, lambda button=button: downloading(app, button))
            app.click("New marking")
