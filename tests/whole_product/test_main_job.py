import csv
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from lxml import etree
from playwright.sync_api import expect

from catalog_review.transfer.exchange.importing.intake import SAMPLE
from tests.browser import PHONE, assert_accessible
from tests.installation import PASSWORD, ROOT
from tests.programs import wait_until

# Fictional: the finding aid does not give her name.
HER_NAME = "Philippa Tailyour"
NOTE = "Reviewed by the fictional team for the language of slavery."
HEADING = "--Emancipation--Jamaica--History."


def accessible_at_both_widths(page):
    assert_accessible(page)
    wide = page.viewport_size
    page.set_viewport_size(PHONE)
    assert_accessible(page)
    page.set_viewport_size(wide)


def texts(document, path):
    return [" ".join(found.xpath("string()").split()) for found in document.iterfind(path)]


def test_a_project_from_the_first_start_to_the_download(install, blank_page, shared):
    installation, page = install(), blank_page
    installation.serve()
    main = page.get_by_role("main")
    tailyour = shared / "catalogues/ead2002/clements-tailyour.xml"

    def follow(name):
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()

    def press(name):
        """Each step's page is checked as it stands just before the step is taken."""
        button = page.get_by_role("button", name=name)
        expect(button).to_be_visible()
        accessible_at_both_widths(page)
        button.click()

    def settle():
        wait_until(installation.idle, what="the background jobs")

    page.goto(installation.first_link())
    page.get_by_label("Full name").fill("Fictional Archivist")
    page.get_by_label("Username").fill("archivist")
    for password in page.get_by_label("Password").all():
        password.fill(PASSWORD)
    press("Create account")

    follow("Upload a finding aid")
    untouched = shared / "catalogues/ead2002/atom-fraser-valley.xml"
    page.get_by_label("Files to import").set_input_files([tailyour, untouched])
    press("Upload and import")
    expect(main).to_contain_text("units of description were read", timeout=120_000)
    settle()

    # Choose the collection that has flags on slavery.
    follow("Catalogue")
    expect(page.locator("#found")).to_contain_text("2 collections")
    page.get_by_label("Topic").select_option("Slavery")
    press("Filter")
    expect(page.locator("#found")).to_contain_text("1 collection with flags on Slavery")
    follow("Open it")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Tailyour family papers")
    accessible_at_both_widths(page)
    collection = page.url

    # Revise its abstract with the suggested words and the house's reason.
    follow("“slaves”")
    page.keyboard.press("e")
    press("Save the revision")
    follow("See both versions")
    expect(page.locator("ins").first).to_have_text("enslaved people")
    expect(main).to_contain_text("Fictional Archivist")

    # Name a woman, wherever she is mentioned.
    settle()
    follow("People")
    follow("Tailyour, Mrs. H.")
    page.get_by_label("Fuller name").fill(HER_NAME)
    page.get_by_label("Source, or where you looked").fill("A fictional accession file")
    press("Record")
    follow("Preview this name in all mentions")
    expect(main).to_contain_text("8 descriptions can be changed")
    press("Save the ticked revisions")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()

    # Bring a heading up to date.
    settle()
    follow("Headings")
    follow(f"Slaves{HEADING}")
    press("Preview")
    press("Apply to those ticked")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()

    settle()
    page.goto(collection)
    follow("Sign off")
    page.get_by_label("Processing note").fill(NOTE)
    press("Sign off with")
    expect(main).to_contain_text("Signed off by Fictional Archivist")

    settle()
    follow("Dashboard")
    accessible_at_both_widths(page)
    expect(page.locator("#decided progress")).to_have_attribute("value", "10")
    expect(page.locator("#decided")).to_contain_text("2 collections, 1 signed off")
    follow("Progress report")
    accessible_at_both_widths(page)
    expect(page.locator(".totals li")).to_have_text(
        ["1 collection finished", "1 person named", "2 headings changed", "8 descriptions revised"]
    )
    expect(main).to_contain_text("We decided on 10 flags")
    for table, words in {
        "Collections finished": "Tailyour family papers",
        "People named": f"Tailyour, Mrs. H.{HER_NAME}",
        "Headings changed": f"Slaves{HEADING}Enslaved persons{HEADING}",
    }.items():
        expect(page.get_by_role("table", name=table)).to_contain_text(words)
    expect(page.get_by_label("Page 2")).to_contain_text("trading of enslaved people")

    follow("Import and export")
    accessible_at_both_widths(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Only the files that changed").click()
    with zipfile.ZipFile(download.value.path()) as files:
        assert files.namelist() == [tailyour.name]
        after = etree.fromstring(files.read(tailyour.name))
    before = etree.parse(tailyour)
    (abstract,) = texts(before, ".//abstract")
    assert texts(after, ".//abstract") == [abstract.replace("of slaves", "of enslaved people")]
    assert texts(after, ".//subject[@source='lcsh']") == [
        text.replace(f"Slaves{HEADING}", f"Enslaved persons{HEADING}")
        for text in texts(before, ".//subject[@source='lcsh']")
    ]
    titles = zip(texts(before, ".//unittitle"), texts(after, ".//unittitle"), strict=True)
    revised = [new for old, new in titles if old != new]
    assert len(revised) == 6
    assert all(HER_NAME in title and "Mrs. H." in title for title in revised)
    notes = " ".join(texts(after, ".//processinfo"))
    assert notes.count(NOTE) == 8
    assert "Title revised" not in notes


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
