import csv
import io
import zipfile

import openpyxl

from tests.studies.support import judged
from tests.web.admin.hostile import ANSWERS, ITEMS, hostile_study
from tests.web.admin.support import finished, workbook

EXPORT = "/api/admin/studies/test/export"


def cells(text):
    return [cell for row in csv.reader(io.StringIO(text.lstrip("\ufeff"))) for cell in row]


def is_formula(cell):
    try:
        float(cell)
    except ValueError:
        return cell.startswith(("=", "+", "-", "@"))
    return False


def test_no_spreadsheet_holds_a_formula(admin, client, site, tmp_path):
    hostile_study(site, client, tmp_path)
    book = openpyxl.load_workbook(io.BytesIO(workbook(admin, site).content))
    found = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell.value for cell in found if cell.data_type == "f" or cell.hyperlink]
    assert {cell.value for cell in found} >= {*ITEMS, *ANSWERS}

    written = cells(admin.get(EXPORT).text)
    for form in ("psych-ds", "pwcmp", "win-counts"):
        content = admin.get(EXPORT, params={"format": form}).raise_for_status().content
        if zipfile.is_zipfile(io.BytesIO(content)):
            archive = zipfile.ZipFile(io.BytesIO(content))
            tables = [archive.read(name) for name in archive.namelist() if name.endswith(".csv")]
        else:
            tables = [content]
        written += [cell for table in tables for cell in cells(table.decode())]
    assert not list(filter(is_formula, written))
    assert all(any(text in cell for cell in written) for text in (*ITEMS, *ANSWERS))


def test_ids_survive_an_export_and_an_import(admin, client, site, tmp_path):
    def answers(study):
        return sorted(judged(site, study).values[:, :5].tolist())

    original = answers(hostile_study(site, client, tmp_path))
    assert {item for row in original for item in row[2:4]} == set(ITEMS)
    for form in ("csv", "xlsx"):
        copy = hostile_study(site, client, tmp_path, form, people=0)
        exported = (workbook(admin, site) if form == "xlsx" else admin.get(EXPORT)).content
        reply = admin.post(f"/api/admin/studies/{form}/imports/upload?name=answers.{form}", content=exported)
        assert finished(admin, site, reply)["state"] == "done"
        assert answers(copy) == original
