"""The hosted site and the one-file page in Firefox and WebKit, which Selenium drives."""

import base64
import io
import os
import shutil
import subprocess

import openpyxl
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from e2e.driver import serving
from e2e.examples import AGE, CIVICS, HOURS, PRICE, SCORE, STUDY, STUDY_CSV, line
from e2e.screens import CUT_ON_A_PROJECTOR
from sitebuild.checks import find_geckodriver
from sitebuild.site import DIST, SITE


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(find_geckodriver())) as driver:
        yield driver


def webkit():
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(service=service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(params=[firefox, webkit])
def driver(request):
    yield from request.param()


@pytest.fixture(params=["hosted", "saved"])
def address(request):
    with serving(SITE) as hosted:
        yield hosted if request.param == "hosted" else (DIST / "fitlens.html").as_uri()


def wait_until(driver, condition):
    WebDriverWait(driver, 90, 0.1).until(lambda _: driver.execute_script(f"return {condition}"))


def expect_stats(driver, expected):
    value = "+document.querySelector('[data-stat={}]')?.dataset.value".format
    wait_until(driver, "document.querySelector('html[data-engine=ready]:not([data-busy])')")
    wait_until(driver, f"{value('n')} === {expected['n']}")
    shown = {name: driver.execute_script(f"return {value(name)}") for name in expected}
    assert shown == pytest.approx(expected, rel=1e-9)


def study_workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [("Hours", "Score"), *zip(HOURS, SCORE, strict=True)]:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def test_it_loads_follows_an_edit_and_opens_a_workbook(driver, address):
    driver.set_window_size(1280, 900)
    driver.get(f"{address}#/workbench")
    expect_stats(driver, CIVICS)
    # Python is in a worker, and has not had to fall back on a frame.
    assert driver.find_elements(By.TAG_NAME, "iframe") == []

    # Drag the oldest car upwards, read where it landed, then exclude it.
    canvas = driver.find_element(By.CSS_SELECTOR, "canvas[data-frame]")
    left, bottom, right, top, x0, y0, x1, y1 = map(
        float, canvas.get_attribute("data-frame").split()
    )
    across = left + (16 - x0) / (x1 - x0) * (right - left) - canvas.size["width"] / 2
    down = bottom + (2.7 - y0) / (y1 - y0) * (top - bottom) - canvas.size["height"] / 2
    pointer = ActionChains(driver).move_to_element_with_offset(canvas, round(across), round(down))
    pointer.click_and_hold().move_by_offset(0, -60).move_by_offset(0, -60).release().perform()
    slope = "+document.querySelector('[data-stat=slope]').dataset.value"
    wait_until(driver, f"{slope} > {CIVICS['slope'] + 0.1}")
    driver.find_element(By.XPATH, "//button[normalize-space()='Data']").click()
    price = "document.querySelector('[aria-label=\"Price, row 3\"]')?.value"
    wait_until(driver, f"{price} > 5")
    moved = float(driver.execute_script(f"return {price}"))
    expect_stats(driver, line(AGE, [*PRICE[:2], moved, *PRICE[3:]]))
    canvas.send_keys(Keys.DELETE)
    expect_stats(driver, line(AGE[:2] + AGE[3:], PRICE[:2] + PRICE[3:]))

    driver.execute_script(
        """const dataTransfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(arguments[0]), (letter) => letter.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], "study.xlsx"));
        const input = document.querySelector("input[type=file]");
        input.files = dataTransfer.files;
        input.dispatchEvent(new Event("change"));""",
        base64.b64encode(study_workbook()).decode(),
    )
    expect_stats(driver, STUDY)


def click(driver, name):
    button = f"//button[normalize-space()='{name}']"
    WebDriverWait(driver, 90, 0.1).until(lambda _: driver.find_elements(By.XPATH, button))
    driver.find_element(By.XPATH, button).click()


def test_typed_and_pasted_data_outlast_a_reload_and_travel_in_a_link(driver):
    def with_control(key):
        ActionChains(driver).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    typed = line([1, 2, 3], [10, 25, 30])
    driver.set_window_size(1280, 900)
    with serving(SITE) as site:
        driver.get(f"{site}#/workbench")
        expect_stats(driver, CIVICS)

        # Put the study's rows on the real clipboard, by way of the paste box.
        click(driver, "Paste or type")
        rows = STUDY_CSV.replace("\n", Keys.ENTER)
        driver.find_element(By.CSS_SELECTOR, "dialog textarea").send_keys(rows)
        with_control("a")
        with_control("x")
        click(driver, "Start an empty table")
        wait_until(driver, "document.activeElement.matches('table input')")
        keys = Keys.TAB.join(["1", "10", "2", "25", "3", "30"]) + Keys.ENTER
        ActionChains(driver).send_keys(keys).perform()
        expect_stats(driver, typed)
        typed_address = driver.current_url

        click(driver, "Paste or type")
        box = driver.find_element(By.CSS_SELECTOR, "dialog textarea")
        assert box.get_property("value") == ""
        box.click()
        with_control("v")
        click(driver, "Fit these data")
        expect_stats(driver, STUDY)
        driver.refresh()
        expect_stats(driver, STUDY)

        click(driver, "Share")
        offered = "document.querySelector('[aria-label=Link]')?.value"
        wait_until(driver, offered)
        link = driver.execute_script(f"return {offered}")
        driver.switch_to.new_window("tab")
        driver.get(typed_address)
        expect_stats(driver, typed)
        driver.get(link)
        expect_stats(driver, STUDY)
        click(driver, "Back to my work")
        expect_stats(driver, typed)


def test_a_projector_breaks_long_panels_into_whole_pages(driver):
    with serving(SITE) as site:
        driver.set_window_size(1280, 800)
        driver.get(f"{site}#/workbench")
        expect_stats(driver, CIVICS)
        driver.find_element(By.ID, "projector-button").click()
        menu = Select(driver.find_element(By.CSS_SELECTOR, "[aria-label=Panel]"))
        onward = "[aria-label='Next page'][aria-disabled=false]"
        for panel, last in (("diagnostics", ".table"), ("remedies", ".table"), ("r", ".code")):
            menu.select_by_value(panel)
            wait_until(driver, f"!!document.querySelector('[data-panel={panel}] {last}')")
            wait_until(driver, f'!!document.querySelector("{onward}")')
            while True:
                assert driver.execute_script(f"return ({CUT_ON_A_PROJECTOR})()") == [], panel
                if not driver.find_elements(By.CSS_SELECTOR, onward):
                    break
                ActionChains(driver).send_keys(Keys.PAGE_DOWN).perform()
