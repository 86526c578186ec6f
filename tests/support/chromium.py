import shutil

#: The headless shell comes first: it has no window to draw, and takes a quarter of the processor time.
CHROMIUM_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])
