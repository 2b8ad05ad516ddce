"""Signed-in clients and pages. Import the fixtures that a test file needs."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from fastapi.testclient import TestClient

from antiphon.accounts.roles import set_role
from antiphon.accounts.staff import add_staff, find_staff
from antiphon.accounts.tokens import issue_token
from antiphon.errors import NotFoundError
from antiphon.jobs.worker import run_pending
from antiphon.web.admin.access import cookie_name


def account(site, name="manager", study=None, role=None):
    """The site's manager or, under another name, a staff member with perhaps a role in a study."""
    try:
        staff = find_staff(site, name)
    except NotFoundError:
        if name != "manager":
            account(site)
        staff = add_staff(site, name, manages_site=name == "manager")
    if role:
        set_role(site, study.id, staff, role)
    return staff


def signed_in_client(client, site, staff):
    """A second client of the same app, with a browser's cookie and CSRF token."""
    token = issue_token(site, staff, "browser")
    return TestClient(
        client.app,
        base_url=str(client.base_url),
        cookies={cookie_name(site): token},
        headers={"X-CSRF-Token": site.sign("csrf", token)},
    )


def sign_in_page(page, site, server, staff=None):
    token = issue_token(site, staff or account(site), "browser")
    page.context.add_cookies([{"name": cookie_name(site), "value": token, "url": server}])
    return page


@pytest.fixture
def admin(client, site):
    return signed_in_client(client, site, account(site))


@pytest.fixture
def admin_page(page, site, server):
    return sign_in_page(page, site, server)


def finished(client, site, reply):
    """Run the job that a reply about a study names, and return its state."""
    assert reply.status_code == 200, reply.text
    run_pending(site)
    study_api = "/".join(reply.url.path.split("/")[:5])
    return client.get(f"{study_api}/jobs/{reply.json()['job']}").json()


def workbook(client, site, slug="test", **options):
    """The reply to a request for a workbook, which waits for a worker."""
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(
            client.get, f"/api/admin/studies/{slug}/export", params={"format": "xlsx", **options}
        )
        while wait([reply], 0.05).not_done:
            run_pending(site)
    return reply.result()
