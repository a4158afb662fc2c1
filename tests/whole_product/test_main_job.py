import csv
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

from playwright.sync_api import expect

from catalog_review.transfer.exchange.importing.intake import SAMPLE
from tests.browser import assert_accessible
from tests.installation import PASSWORD, ROOT


def test_from_the_first_start_to_a_changed_dashboard(install, blank_page, shared):
    installation, page = install(), blank_page
    installation.serve()

    page.goto(installation.first_link())
    assert_accessible(page)
    page.get_by_label("Full name").fill("Fictional Archivist")
    page.get_by_label("Username").fill("archivist")
    for password in page.get_by_label("Password").all():
        password.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()

    page.get_by_role("link", name="Upload a finding aid").click()
    page.get_by_label("Files to import").set_input_files(
        shared / "catalogues/oai/edinburgh-oai_ead.xml"
    )
    page.get_by_role("button", name="Upload and import").click()
    expect(page.get_by_text("124 units of description were read")).to_be_visible(timeout=120_000)

    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator("#work-left")).to_contain_text(re.compile(r"\b0 flags decided"))

    page.get_by_role("link", name="Review", exact=True).click()
    page.get_by_role("link", name="Start reviewing").click()
    expect(page.locator("mark").first).to_be_visible()
    page.keyboard.press("r")
    wording = page.get_by_label("New wording")
    before = wording.input_value()
    wording.fill("A wholly new wording.")
    page.get_by_label("Reason", exact=True).fill("The name was found in the accession file")
    page.get_by_role("button", name="Save the revision").click()

    page.get_by_role("link", name="See both versions").click()
    history = page.get_by_role("main")
    for words in (
        before.split("\n")[0],
        "A wholly new wording.",
        "Fictional Archivist",
        "accession",
    ):
        expect(history).to_contain_text(words)
    expect(page.locator("ins").first).to_be_visible()

    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator("#work-left")).to_contain_text(re.compile(r"\b[1-9]\d* flags? decided"))


def test_a_wheel_runs_the_main_job_outside_the_checkout(install, tmp_path):
    def run(*command):
        subprocess.run(command, check=True, cwd=tmp_path, stdout=subprocess.DEVNULL)

    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    python = tmp_path / "venv/bin/python"
    wheel = next(tmp_path.glob("*.whl"))
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel
    )
    # The libraries are borrowed from this environment; the product must come from the wheel.
    site = next(Path(tmp_path, "venv/lib").glob("*/site-packages"))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    installation = install(program=[python.with_name("catalog-review")])

    installation.run("import_catalog", SAMPLE)
    installation.run("export_flags", "--out", "flags.csv")
    installation.serve()

    with (installation.folder / "flags.csv").open(encoding="utf-8-sig") as flags:
        assert {"Omission", "Stereotype"} <= {row["code"] for row in csv.DictReader(flags)}
    session = installation.first_account()
    assert "Pellowe" in session.get("/").text
    assert "Omission" in session.get("/guide/pages/omission/").text
    assert "--accent" in session.get("/static/css/app.css").text
    where = installation.run("shell", "-c", "import classifiers; print(classifiers.__file__)")
    assert str(site) in where.stdout
