"""The three screens that a lesson must fit, and what is wrong with how it fits one."""

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}

# Notes each piece of text on a canvas that is shortened, or runs over the canvas's edge.
WATCH_CANVASES = """{
    const { fillRect, fillText } = CanvasRenderingContext2D.prototype;
    Object.assign(CanvasRenderingContext2D.prototype, {
        fillRect(...area) {
            this.canvas.clipped = [];
            fillRect.apply(this, area);
        },
        fillText(text, x, y) {
            const ink = this.measureText(text), { width, height } = this.canvas;
            const isOut = [-ink.actualBoundingBoxLeft, ink.actualBoundingBoxRight]
                .map((end) => this.getTransform().transformPoint({ x: x + end, y }))
                .some((end) => end.x < -1 || end.y < -1 || end.x > width + 1 || end.y > height + 1);
            if (isOut || text.endsWith("…")) this.canvas.clipped.push(text);
            fillText.call(this, text, x, y);
        },
    });
}"""

FAULTS = """async () => {
    const all = (selector) =>
        [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
    const box = (element) => element.getBoundingClientRect();
    // Plots and columns learn of a new size only in the browser's next frame.
    const isDrawn = (canvas) =>
        Math.abs(parseFloat(canvas.style.width) - canvas.parentNode.clientWidth) <= 1 &&
        Math.abs(parseFloat(canvas.style.height) - canvas.parentNode.clientHeight) <= 1;
    const isRoomy = (canvas) => canvas.parentNode.clientHeight > 40;
    do await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    while (!all(".plot canvas").filter(isRoomy).every(isDrawn) || all("[data-gliding]").length);

    const faults = [], isPhone = all(".stacked").length > 0;
    const whole = "html, .words, .stage, .stats, .table, .masthead, .point-tools";
    for (const part of all(isPhone ? whole : `${whole}, dialog, .aside-words, dialog math`)) {
        const across = part.scrollWidth - part.clientWidth;
        const down = part.matches(".stacked > .words, .point-tools, .stats, .masthead, math")
            ? 0 : part.scrollHeight - part.clientHeight;
        // A wide table scrolls sideways on a phone, by itself.
        if ((across > 1 && !(isPhone && part.matches(".table"))) || down > 1)
            faults.push(`${part.className || part.localName} overflows by ${across} × ${down}`);
    }
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    for (const canvas of all(".plot canvas")) {
        const { left, top, right, bottom } = box(canvas);
        if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight)
            faults.push("a plot is out of view");
        const [x0, y0, x1, y1] = (canvas.dataset.frame ?? "").split(" ");
        if (!(x1 - x0 >= 60 && y0 - y1 >= 30))
            faults.push(`a plot's axes are only ${Math.round(x1 - x0)} × ${Math.round(y0 - y1)}`);
        faults.push(...(canvas.clipped ?? []).map((text) => `“${text}” is clipped`));
    }
    for (const cover of all(".point-tools, .projector-bar, .stacked > .words"))
        for (const under of all("canvas, .stage .stats, .controls, h1, .steps a"))
            if (!cover.contains(under) && meet(box(cover), box(under)))
                if (!(isPhone && under.matches(".controls")))
                    faults.push(`${cover.className} covers ${under.className || under.localName}`);
    if (isPhone && box(all("main")[0]).top > 48) faults.push("the chrome is more than one row");
    const least = document.documentElement.dataset.mode === "projector" ? 14 : 11.5;
    for (const text of all(".prose, table")) {
        const size = parseFloat(getComputedStyle(text).fontSize);
        if (size < least) faults.push(`${text.className || "a table"} is set in only ${size}px`);
    }
    return faults;
}"""


def on_each_screen(page):
    """Show the page as it stands on a laptop, a projector and a phone, and give each one's name."""
    yield "laptop"
    page.locator("#projector-button").dispatch_event("click")
    yield "projector"
    page.get_by_label("Leave projector mode").dispatch_event("click")
    page.set_viewport_size(PHONE)
    page.locator(".stacked").wait_for()
    yield "phone"
    page.set_viewport_size(LAPTOP)
    page.locator(".side-by-side").wait_for()


# What scrolls, and each text, plot or control that is not wholly on the screen or on another page.
CUT_ON_A_PROJECTOR = """async () => {
    await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    const faults = [], front = document.querySelector("dialog[open]") ?? document.body;
    const name = (part) => `${part.className || part.localName} “${part.textContent.slice(0, 30)}”`;
    const isInside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 &&
        a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    for (const part of [document.documentElement, front, ...front.querySelectorAll("*")]) {
        if (!part.checkVisibility({ opacityProperty: true })) continue;
        if (part.closest(".visually-hidden, .plot-keys, svg")) continue;
        const spills = part.scrollHeight > part.clientHeight + 1 ||
            (part.scrollWidth > part.clientWidth + 1 && !part.matches(".pages"));
        if (spills && (!part.parentElement || getComputedStyle(part).overflow !== "visible"))
            faults.push(`${name(part)} scrolls or is clipped`);
        const isWhole = part.matches("canvas, input, select, button");
        const boxes = isWhole ? [...part.getClientRects()] : [];
        for (const text of [...part.childNodes].filter((node) => node.data?.trim())) {
            const range = new Range();
            range.selectNode(text);
            boxes.push(...range.getClientRects());
        }
        const pages = part.closest(".pages")?.getBoundingClientRect();
        const isPaged = front.contains(part.closest(".pages"));
        const isSeen = (box) => !isPaged ? isInside(box, screen) : isInside(box, pages) ||
            box.left >= pages.right - 1 || box.right <= pages.left + 1;
        if (!boxes.every(isSeen)) faults.push(`${name(part)} is cut`);
    }
    return faults;
}"""
