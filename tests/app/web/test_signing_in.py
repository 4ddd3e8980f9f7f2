def test_a_link_signs_in_once(server, ann):
    secret = {"secret": server.link(ann).rpartition("#")[2]}
    browser, other = server.stranger(), server.stranger()
    assert browser.get("/session").status_code == 401
    assert browser.post("/sign-in/link", json=secret).json()["id"] == ann.id
    assert browser.get("/session").json()["currency"] == "CNY"
    assert other.post("/sign-in/link", json=secret).json()["error"]["code"] == "link.gone"
    assert other.get("/session").status_code == 401
