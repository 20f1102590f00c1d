"""The studio's player in headless Chromium, without a GPU: scrubbing, panning and zooming."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import measure
import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

import clew

SIDE = 1024
WINDOW = {"width": 1440, "height": 900}
PATIENCE = 300_000  # Milliseconds.

# Reading a pixel back makes the browser finish the drawing that it would otherwise put off.
SCRUB = """async () => {
    const slider = document.querySelector("[type=range]"), times = [];
    const player = document.querySelector(".player"), last = Number(slider.max);
    const spread = [...Array(36).keys()].map((turn) => Math.ceil(last * ((turn + 1) * 0.618 % 1)));
    for (const step of [last, 1, last, 2, ...spread]) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        const began = performance.now();
        await new Promise((resolve) => {
            const observer = new MutationObserver(() => resolve(observer.disconnect()));
            observer.observe(player, { attributeFilter: ["data-step"] });
            slider.value = step;
            slider.dispatchEvent(new Event("input"));
        });
        if (player.dataset.step !== String(step)) throw new Error(`not at step ${step}`);
        player.getBoundingClientRect();
        document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
        times.push(performance.now() - began);
    }
    return [last, times];
}"""

# One move a frame: in to single cells, across the map, and out again.
TOUR = """async () => {
    const canvas = document.querySelector("canvas"), box = canvas.getBoundingClientRect();
    const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
    const zoom = (deltaY) => () => canvas.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY }));
    const pan = (key) => () =>
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: true }));
    const times = [];
    let before = await new Promise(requestAnimationFrame);
    const moves = [zoom(-20), pan("ArrowRight"), zoom(-30), pan("ArrowDown"), zoom(25), zoom(25)];
    for (const move of moves.flatMap((move) => Array(30).fill(move))) {
        move();
        const now = await new Promise(requestAnimationFrame);
        times.push(now - before);
        before = now;
    }
    return times;
}"""


@contextmanager
def visiting(source: object, density: float = 1) -> Iterator[Page]:
    command = [sys.executable, "-m", "clew", "studio", str(source), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                program = shutil.which("chromium")
                browser = playwright.chromium.launch(
                    executable_path=program, args=["--disable-gpu"]
                )
                page = browser.new_page(
                    viewport=WINDOW, device_scale_factor=density, reduced_motion="reduce"
                )
                page.set_default_timeout(PATIENCE)
                page.goto(server.stdout.readline().split()[4])
                expect(page.locator(".status")).not_to_be_empty(timeout=PATIENCE)
                yield page
        finally:
            server.terminate()


@contextmanager
def maps() -> Iterator[dict[str, Path]]:
    cells = np.where(np.random.default_rng(1).random((SIDE, SIDE)) < 0.2, "#", ".")
    cells[:3, :3] = cells[-3:, -3:] = "."
    cells[0, 0], cells[-1, -1] = "S", "G"
    with tempfile.TemporaryDirectory() as folder:
        scattered, maze = Path(folder, "scattered.txt"), Path(folder, "maze.txt")
        scattered.write_text("\n".join(map("".join, cells)))
        clew.save(clew.maze.generate(SIDE, SIDE, seed=1), maze)
        yield {"map": scattered, "maze": maze}


def watch(page: Page, aim: str, method: str) -> None:
    page.get_by_role("button", name="Watch the search").click()
    for label, value in (("Aim", aim), ("Method", method)):
        page.wait_for_selector(".watching:not([inert]) .player[data-step]")
        if (picker := page.get_by_label(label, exact=True)).input_value() != value:
            picker.select_option(value)
    page.wait_for_selector(".watching:not([inert]) .player[data-step]")


def carve(page: Page) -> None:
    for label in ("Rows", "Columns"):
        page.get_by_label(label).fill(str(SIDE))
    page.get_by_role("button", name="Watch a maze being carved").click()
    page.wait_for_selector(".player[data-step]")


def scrubbing(data: Path) -> None:
    def row(name: str, source: object, *choices: str) -> list[object]:
        with visiting(source) as page:
            watch(page, *choices) if choices else carve(page)
            events, times = page.evaluate(SCRUB)
        return [name, f"{events:,}", float(np.median(times)), float(max(times))]

    with maps() as files:
        traces = (
            ("Dijkstra on a map", files["map"], "shortest", "dijkstra"),
            ("The robot in a maze", files["maze"], "any", "backtrack"),
            ("Carving a maze", files["map"]),
            ("Placing 22 queens", "queens:22", "any", "dfs"),
        )
        header = ["Trace", "Events", "Median scrub (ms)", "Slowest of 40 (ms)"]
        measure.table(header, (row(*trace) for trace in traces))


def panning(data: Path) -> None:
    def row(name: str, source: Path, density: float) -> list[object]:
        with visiting(source, density) as page:
            times = page.evaluate(TOUR)
        return [name, f"{density}x", 1000 / float(np.mean(times)), float(np.percentile(times, 95))]

    with maps() as files:
        header = [f"{SIDE} x {SIDE}", "Density", "Frames a second", "95th percentile frame (ms)"]
        measure.table(header, (row(*each, density) for each in files.items() for density in (1, 2)))


if __name__ == "__main__":
    measure.main({"scrubbing": scrubbing, "panning": panning})
